"""The postcode, town, region and country of a street: the likeliest that its words allow."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.phrases import MAX_RUNS_TO_POSTCODE, LocalityPhrase, Tail
from extractors.addresses.locality.scoring import Choice, has_place, is_large
from extractors.addresses.rules import CountryRules, country_of
from extractors.addresses.street.scoring import Street
from gazetteer.lookup import Lookup, Postcode, Town

MAX_STRAY_RUNS = 6
MAX_STRAY_AFTER_BARE_NAME = 2
# A town's other names that are this short are airport codes and the like.
MAX_CODE_LENGTH = 3
KNOWN_BY_INITIALS_POPULATION = 8_000_000  # NYC
_THOUSANDS_MARK = re.compile(r"(?<=^\d\d)[ .](?=\d{3}$)")


@dataclass(frozen=True, slots=True)
class Locality:
    country: CountryRules = rules.ANY_COUNTRY
    postcode: str | None = None
    city: str | None = None
    region: str | None = None
    start: int = 0
    end: int = 0
    clues: tuple[Clue, ...] = ()


class Namesakes(NamedTuple):
    name: str
    """As the gazetteer knows it: without a case ending or a district."""
    by_country: dict[str | None, list[Town]]


class LocalityReader:
    """Serves one page, and remembers what the gazetteer said about its words."""

    def __init__(self, lookup: Lookup, site_country: str | None = None) -> None:
        self.lookup, self._site_country = lookup, site_country
        self.towns: Callable[[str], Namesakes] = cache(self._towns)
        self._areas = cache(self._areas_by_country)

    def read(self, tail: Tail, street: Street) -> Locality:
        weighed = [
            (evidence.total(clues := choice.clues(self._site_country)), choice, clues)
            for choice in self._choices(tail, street)
            if choice.is_possible()
        ]
        if not weighed:
            return Locality()
        score, best, clues = max(weighed, key=lambda each: (each[0], _population(each[1])))
        # Between Cambridge and Cambridge, the rest of the page or the user's position must decide.
        is_open = not best.code and any(
            other.name is best.name and other.country != best.country and points == score
            for points, other, _ in weighed
        )
        return Locality(
            rules.ANY_COUNTRY if is_open else best.country,
            _tidy(best.code.text) if best.code else None,
            self.towns(best.name.text).name if best.name else None,
            best.region_code,
            min(tail.words[part.first].start for part in best.parts),
            max(tail.words[part.last].end for part in best.parts),
            tuple(clues),
        )

    def _choices(self, tail: Tail, street: Street) -> Iterator[Choice]:
        most_stray = MAX_STRAY_AFTER_BARE_NAME if street.is_bare else MAX_STRAY_RUNS
        for code, shaped in tail.postcodes:
            if tail.runs_before(code) > most_stray + MAX_RUNS_TO_POSTCODE:
                break
            names = [name for name in tail.place_names if tail.is_near(name, code)]
            beyond = [town for name in names for town in self._beyond_district(tail, code, name)]
            known = list(self._known_towns(tail, street, code, names + beyond))
            yield from known
            if any(choice.agrees and choice.is_possible() for choice in known):
                return
            yield from self._unknown_towns(tail, street, code, names, shaped)
        in_regions = sorted({country for region in tail.regions for country in region.countries})
        for name in tail.place_names:
            if tail.runs_before(name) <= most_stray:
                towns = self.towns(name.text).by_country
                for country in dict.fromkeys([*towns, *in_regions]):
                    yield Choice(tail, street, country_of(country), name, towns.get(country, []))

    def _beyond_district(
        self, tail: Tail, code: LocalityPhrase, name: LocalityPhrase
    ) -> list[LocalityPhrase]:
        names = tail.after_district(code, name)
        return [] if not names or self.towns(name.text).by_country else names

    def _known_towns(
        self, tail: Tail, street: Street, code: LocalityPhrase, names: Sequence[LocalityPhrase]
    ) -> Iterator[Choice]:
        for name in names:
            areas, towns = self._areas(code.text), self.towns(name.text).by_country
            by_place = [country for country, own in areas.items() if has_place(own, name)]
            for key in dict.fromkeys([*by_place, *towns]):
                if (country := country_of(key)).postcode.fullmatch(code.text):
                    own = towns.get(key, [])
                    yield Choice(tail, street, country, name, own, code, areas.get(key, []))

    def _unknown_towns(
        self,
        tail: Tail,
        street: Street,
        code: LocalityPhrase,
        names: Sequence[LocalityPhrase],
        shaped: Sequence[CountryRules],
    ) -> Iterator[Choice]:
        """The country's address shape carries a town that the gazetteer lacks, or none at all."""
        named = sorted({c for phrase in (*tail.regions, *tail.countries) for c in phrase.countries})
        stated = [c for c in map(country_of, named) if c.postcode.fullmatch(code.text)]
        likely = [c for c in shaped if self._is_likely(c, street, tail.prefix_of(code))]
        plain = code.text.isdigit() and len(code.text) > MAX_CODE_LENGTH
        for country in dict.fromkeys(stated + likely or [rules.ANY_COUNTRY] * plain):
            areas = self._areas(code.text).get(country.code, []) if country.code else []
            for name in names:
                elsewhere = [t for ts in self.towns(name.text).by_country.values() for t in ts]
                if name.whole and (stated or not any(map(is_large, elsewhere))):
                    yield Choice(tail, street, country, name, [], code, areas)
            yield Choice(tail, street, country, None, [], code, areas)

    def _is_likely(self, country: CountryRules, street: Street, prefix: str | None) -> bool:
        languages = street.type.languages - rules.INTERNATIONAL if street.type else frozenset()
        return bool(country.code) and (
            country.distinctive
            or prefix in country.prefixes
            or country.code == self._site_country
            or not languages.isdisjoint(country.languages)
        )

    def _towns(self, name: str) -> Namesakes:
        """A plainer spelling is preferred if it means the same town, or the name means none."""
        towns = self._towns_called(name)
        for spelling in _plainer_spellings(name):
            plainer = self._towns_called(spelling)
            if plainer and (not towns or towns[0] == plainer[0]):
                name, towns = spelling, plainer
                break
        by_country: dict[str | None, list[Town]] = {}
        for town in towns:
            by_country.setdefault(town.country_code, []).append(town)
        return Namesakes(name, by_country)

    def _towns_called(self, name: str) -> Sequence[Town]:
        towns = self.lookup.towns(name)
        if len(name) > MAX_CODE_LENGTH:
            return towns
        return [
            town
            for town in towns
            if rules.key_of(town.name) == rules.key_of(name)
            or (name.isupper() and town.population >= KNOWN_BY_INITIALS_POPULATION)
        ]

    def _areas_by_country(self, code: str) -> dict[str | None, list[Postcode]]:
        areas: dict[str | None, list[Postcode]] = {}
        for area in self.lookup.postcodes(_tidy(code)):
            areas.setdefault(area.country_code, []).append(area)
        return areas


def postal_district(text: str, street: Street) -> Locality | None:
    """The town that a short postcode alone stands for."""
    for country, town, shape in (
        rules.POSTAL_DISTRICTS if street.type and street.number_first else ()
    ):
        if code := shape.match(text, street.end):
            return Locality(
                country, code[1], town, None, *code.span(1), (evidence.POSTAL_DISTRICT,)
            )
    return None


def _population(choice: Choice) -> int:
    return max([town.population for town in choice.towns], default=0)


def _plainer_spellings(name: str) -> Iterator[str]:
    for ending, plain in rules.TOWN_CASES.items():
        if name.endswith(ending):
            yield name.removesuffix(ending) + plain
    if "-" in name:
        yield name.partition("-")[0]  # Berlin-Mitte


def _tidy(postcode: str) -> str:
    return _THOUSANDS_MARK.sub("", postcode.upper().replace("\n", " ").replace("–", "-"))
