"""Chooses the likeliest postcode, town, region and country from the words beside a street."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.phrases import MAX_RUNS_TO_POSTCODE, LocalityPhrase, Tail
from extractors.addresses.locality.scoring import Choice, has_large_town, has_place
from extractors.addresses.rules import CountryRules, country_of
from extractors.addresses.street.scoring import Street
from gazetteer.lookup import Lookup, Postcode, Town

MAX_STRAY_RUNS = 6
MAX_STRAY_AFTER_BARE_NAME = 2
# Alternative names of a town that are this short are airport codes and the like.
MAX_CODE_LENGTH = 3
MIN_POPULATION_FOR_INITIALS = 8_000_000  # NYC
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
    """This is the gazetteer's spelling, without a case ending or a district."""
    by_country: dict[str | None, list[Town]]


class _ScoredChoice(NamedTuple):
    score: float
    choice: Choice
    clues: list[Clue]


class LocalityReader:
    """Reads the localities of one page, and caches the gazetteer's answers."""

    def __init__(self, lookup: Lookup, site_country: str | None = None) -> None:
        self.lookup, self._site_country = lookup, site_country
        self.towns: Callable[[str], Namesakes] = cache(self._towns)
        self._areas = cache(self._areas_by_country)

    def read(self, tail: Tail, street: Street) -> Locality:
        """Returns the best-scoring locality in the words, or an empty one if none is possible."""
        scored = []
        for choice in self._choices(tail, street):
            if choice.is_possible():
                clues = choice.clues(self._site_country)
                scored.append(_ScoredChoice(evidence.total(clues), choice, clues))
        if not scored:
            return Locality()
        winner = max(scored, key=lambda each: (each.score, _population(each.choice)))
        best = winner.choice
        country, postcode, city = best.country, None, None
        if best.code:
            postcode = _normalised(best.code.text)
        elif _ties_with_namesake(winner, scored):
            # The rest of the page or the user's position must decide which Cambridge it is.
            country = rules.ANY_COUNTRY
        if best.name:
            city = self.towns(best.name.text).name
        start = min(tail.words[part.first].start for part in best.parts)
        end = max(tail.words[part.last].end for part in best.parts)
        return Locality(country, postcode, city, best.region_code, start, end, tuple(winner.clues))

    def _choices(self, tail: Tail, street: Street) -> Iterator[Choice]:
        max_stray = MAX_STRAY_RUNS
        if street.is_bare:
            max_stray = MAX_STRAY_AFTER_BARE_NAME
        for code, shaped in tail.postcodes:
            if tail.strays_before(code) > max_stray + MAX_RUNS_TO_POSTCODE:
                break
            names = [name for name in tail.place_names if tail.is_near(name, code)]
            beyond = []
            for name in names:
                beyond += self._beyond_district(tail, code, name)
            known = list(self._known_towns(tail, street, code, names + beyond))
            yield from known
            if any(choice.postcode_matches and choice.is_possible() for choice in known):
                return
            yield from self._unknown_towns(tail, street, code, names, shaped)
        in_regions = _countries_of(tail.regions)
        for name in tail.place_names:
            if tail.strays_before(name) <= max_stray:
                towns = self.towns(name.text).by_country
                for country in dict.fromkeys([*towns, *in_regions]):
                    yield Choice(tail, street, country_of(country), name, towns.get(country, []))

    def _beyond_district(
        self, tail: Tail, code: LocalityPhrase, name: LocalityPhrase
    ) -> list[LocalityPhrase]:
        """Returns the names after `name`, if that is no known town and so may be a district."""
        names = tail.after_district(code, name)
        if names and self.towns(name.text).by_country:
            return []
        return names

    def _known_towns(
        self, tail: Tail, street: Street, code: LocalityPhrase, names: Sequence[LocalityPhrase]
    ) -> Iterator[Choice]:
        for name in names:
            areas, towns = self._areas(code.text), self.towns(name.text).by_country
            by_place = [country for country, own in areas.items() if has_place(own, name)]
            for key in dict.fromkeys([*by_place, *towns]):
                country = country_of(key)
                if country.postcode.fullmatch(code.text):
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
        """Yields the choices that rest on a country's address format, without a known town."""
        stated = []
        for country_code in _countries_of([*tail.regions, *tail.countries]):
            country = country_of(country_code)
            if country.postcode.fullmatch(code.text):
                stated.append(country)
        prefix = tail.prefix_of(code)
        likely = [country for country in shaped if self._is_likely(country, street, prefix)]
        countries = stated + likely
        if not countries and code.text.isdigit() and len(code.text) > MAX_CODE_LENGTH:
            countries = [rules.ANY_COUNTRY]
        for country in dict.fromkeys(countries):
            areas = []
            if country.code:
                areas = self._areas(code.text).get(country.code, [])
            for name in names:
                if name.whole and (stated or not self._is_large_town(name.text)):
                    yield Choice(tail, street, country, name, [], code, areas)
            yield Choice(tail, street, country, None, [], code, areas)

    def _is_large_town(self, name: str) -> bool:
        return any(has_large_town(towns) for towns in self.towns(name).by_country.values())

    def _is_likely(self, country: CountryRules, street: Street, prefix: str | None) -> bool:
        languages = street.languages - rules.INTERNATIONAL
        return bool(country.code) and (
            country.distinctive
            or prefix in country.prefixes
            or country.code == self._site_country
            or not languages.isdisjoint(country.languages)
        )

    def _towns(self, name: str) -> Namesakes:
        """Returns the towns of that name, by country.

        A simpler spelling is used if it means the same town, or if the name as written means none.
        """
        towns = self._towns_called(name)
        for spelling in _simpler_spellings(name):
            simpler = self._towns_called(spelling)
            if simpler and (not towns or towns[0] == simpler[0]):
                name, towns = spelling, simpler
                break
        by_country: dict[str | None, list[Town]] = {}
        for town in towns:
            by_country.setdefault(town.country_code, []).append(town)
        return Namesakes(name, by_country)

    def _towns_called(self, name: str) -> Sequence[Town]:
        towns = self.lookup.towns(name)
        if len(name) > MAX_CODE_LENGTH:
            return towns
        found = []
        for town in towns:
            is_initials = name.isupper() and town.population >= MIN_POPULATION_FOR_INITIALS
            if is_initials or rules.key_of(town.name) == rules.key_of(name):
                found.append(town)
        return found

    def _areas_by_country(self, code: str) -> dict[str | None, list[Postcode]]:
        areas: dict[str | None, list[Postcode]] = {}
        for area in self.lookup.postcodes(_normalised(code)):
            areas.setdefault(area.country_code, []).append(area)
        return areas


def postal_district(text: str, street: Street) -> Locality | None:
    """Returns the town that a district's code after the street stands for."""
    if not (street.type and street.number_first):
        return None
    for country, town, shape in rules.POSTAL_DISTRICTS:
        code = shape.match(text, street.end)
        if code:
            return Locality(
                country, code[1], town, None, *code.span(1), (evidence.POSTAL_DISTRICT,)
            )
    return None


def _ties_with_namesake(winner: _ScoredChoice, scored: Sequence[_ScoredChoice]) -> bool:
    """Returns whether the same town name scores as much in another country."""
    best = winner.choice
    for score, other, _ in scored:
        if score == winner.score and other.name is best.name and other.country != best.country:
            return True
    return False


def _countries_of(phrases: Sequence[LocalityPhrase]) -> list[str]:
    codes: set[str] = set()
    for phrase in phrases:
        codes.update(phrase.countries)
    return sorted(codes)


def _population(choice: Choice) -> int:
    return max([town.population for town in choice.towns], default=0)


def _simpler_spellings(name: str) -> Iterator[str]:
    for ending, plain in rules.TOWN_CASES.items():
        if name.endswith(ending):
            yield name.removesuffix(ending) + plain
    if "-" in name:
        yield name.partition("-")[0]  # Berlin-Mitte


def _normalised(postcode: str) -> str:
    return _THOUSANDS_MARK.sub("", postcode.upper().replace("\n", " ").replace("–", "-"))
