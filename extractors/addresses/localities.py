"""What follows a street: postcode, town, region and country, weighed against the gazetteer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.numbers import YEARS
from extractors.addresses.rules import Country, country_of
from extractors.addresses.streets import Street
from extractors.addresses.tails import MAX_RUNS_TO_POSTCODE, Phrase, Tail
from gazetteer.lookup import FICTIONAL_COUNTRY, Lookup, Postcode, Town

# Of the gazetteer's smaller places, too many are also everyday words: Home, Price, Welcome.
MIN_TOWN_POPULATION = 10_000
MAX_STRAY_AFTER_BARE_NAME = 2
LONE_POSTCODE_LENGTH = 5
POSTCODE_REACH_M = 30_000
MAX_STRAY_RUNS = 6
_POSTCODE_DIGITS = re.compile(r"(?<=^\d\d)[ .](?=\d{3}$)")


@dataclass(frozen=True, slots=True)
class Locality:
    country: Country = rules.ANY_COUNTRY
    postcode: str | None = None
    city: str | None = None
    region: str | None = None
    start: int = 0
    end: int = 0
    clues: tuple[Clue, ...] = ()
    population: int = 0


def _merit(locality: Locality) -> tuple[float, int]:
    return evidence.total(locality.clues), locality.population


class LocalityReader:
    """Tries each postcode, town and country that the words allow, and keeps the likeliest set."""

    def __init__(self, lookup: Lookup, site_country: str | None = None) -> None:
        self._lookup = lookup
        self._site_country = site_country
        self._towns: dict[str, tuple[str, dict[str, list[Town]]]] = {}

    def read(self, tail: Tail, street: Street) -> Locality:
        readings = self._readings(tail, street)
        return max(readings, key=_merit, default=Locality())

    def towns(self, name: str) -> tuple[str, dict[str, list[Town]]]:
        """The name without any case ending, and the towns so named by country."""
        if name not in self._towns:
            plain, by_country = name, dict[str, list[Town]]()
            for spelling in _spellings(name):
                for town in self._lookup.towns(spelling):
                    # Short second names are airport codes and the like.
                    if len(spelling) > 3 or rules.key_of(town.name) == rules.key_of(spelling):
                        by_country.setdefault(town.country_code, []).append(town)
                if by_country:
                    plain = spelling
                    break
            self._towns[name] = plain, by_country
        return self._towns[name]

    def _readings(self, tail: Tail, street: Street) -> Iterator[Locality]:
        is_settled = False
        most_stray = MAX_STRAY_RUNS if street.is_sure else MAX_STRAY_AFTER_BARE_NAME
        for code, countries in tail.postcodes:
            if tail.runs_before(code) > most_stray + MAX_RUNS_TO_POSTCODE:
                break
            likely = [c for c in countries if self._is_likely(c, street, tail.prefix_of(code))]
            for country, name, areas in self._choices(tail, code, likely or [rules.ANY_COUNTRY]):
                if found := self._weigh(tail, street, country, name, code, areas):
                    is_settled = is_settled or evidence.POSTCODE_IN_TOWN in found.clues
                    yield found
            if is_settled:
                return
        in_regions = sorted({country for region in tail.regions for country in region.countries})
        for name in tail.place_names:
            if tail.runs_before(name) <= most_stray:
                for code_of_country in dict.fromkeys([*self.towns(name.text)[1], *in_regions]):
                    country = country_of(code_of_country)
                    if found := self._weigh(tail, street, country, name, None, []):
                        yield found

    def _is_likely(self, country: Country, street: Street, prefix: str | None) -> bool:
        """Whether something tells the country of a postcode whose town is not known."""
        languages = street.type.languages - rules.INTERNATIONAL if street.type else frozenset()
        return bool(country.code) and (
            country.distinctive
            or prefix in country.prefixes
            or country.code == self._site_country
            or not languages.isdisjoint(country.languages)
        )

    def _choices(
        self, tail: Tail, code: Phrase, likely: Sequence[Country]
    ) -> Iterator[tuple[Country, Phrase | None, Sequence[Postcode]]]:
        """The pairs of country and town that are worth weighing with a postcode."""
        areas: dict[str | None, list[Postcode]] = {}
        for area in self._lookup.postcodes(_tidy(code.text)):
            areas.setdefault(area.country_code, []).append(area)
        names = [name for name in tail.place_names if tail.is_near(name, code)]
        stated = {c for phrase in (*tail.regions, *tail.countries) for c in phrase.countries}
        confirmed = False
        for name in names:
            by_place = {c for c, own in areas.items() if c and _has_place(own, name)}
            for country in map(country_of, sorted(by_place.union(self.towns(name.text)[1]))):
                if country.postcode.fullmatch(code.text):
                    confirmed = confirmed or country.code in by_place
                    yield country, name, areas.get(country.code, [])
        others = [c for c in map(country_of, sorted(stated)) if c.postcode.fullmatch(code.text)]
        for country in [] if confirmed else others or likely:
            for guess in (*(name for name in names if name.whole), None):
                yield country, guess, areas.get(country.code, [])

    def _weigh(
        self,
        tail: Tail,
        street: Street,
        country: Country,
        name: Phrase | None,
        code: Phrase | None,
        areas: Sequence[Postcode],
    ) -> Locality | None:
        city, by_country = self.towns(name.text) if name else (None, {})
        towns = by_country.get(country.code or "", [])
        agrees = name is not None and _agree(name, towns, areas)
        if name and name.key in rules.NOT_NAMES and not agrees:
            return None
        if name and not (towns or agrees or tail.is_whole_name(name, country, code)):
            return None
        parts = [part for part in (name, code) if part]
        region = tail.region_beside(parts, country, name)
        parts += [region] if region else []
        nation = tail.country_beside(parts, country)
        parts += [nation] if nation else []
        region_code = rules.REGIONS[region.key][country.code or ""] if region else None

        clues = _postcode_clues(tail, country, name, code, region, bool(areas)) if code else []
        if agrees:
            clues.append(evidence.POSTCODE_IN_TOWN)
        elif areas and towns:
            clues.append(evidence.POSTCODE_ELSEWHERE)
        if name and (towns or agrees):
            confirmed = bool(region or nation or agrees or (code and _is_telling(code, country)))
            clues += _town_clues(name, towns, region_code, confirmed)
        clues += [evidence.REGION] if region else []
        clues += [evidence.COUNTRY] if nation else []
        if not clues or not _suffices(tail, street, country, name, code, clues):
            return None
        clues += self._language_clues(street, country, nation is not None or agrees)
        stray = tail.runs_before(min(parts, key=lambda part: part.first))
        # An address that is written out to its country often names its districts too.
        in_full = bool(name and nation and nation.first > name.last)
        clues += [evidence.STRAY_WORDS] * (min(stray, 1) if in_full else stray)
        if street.is_bare and not (code or in_full or evidence.BARE_NAME in clues):
            clues.append(evidence.UNCONFIRMED_NAME)
        start = min(tail.words[part.first].start for part in parts)
        end = max(tail.words[part.last].end for part in parts)
        postcode = _tidy(code.text) if code else None
        population = max([town.population for town in towns], default=0)
        return Locality(country, postcode, city, region_code, start, end, tuple(clues), population)

    def _language_clues(self, street: Street, country: Country, certain: bool) -> list[Clue]:
        clues = (
            [evidence.SITE_COUNTRY] if country.code and country.code == self._site_country else []
        )
        if street.type is None:
            usual = rules.NUMBER_FIRST if street.number_first else rules.NUMBER_LAST
            if country.languages and country.languages[0] not in usual:
                clues.append(evidence.UNUSUAL_ORDER)
            return clues + [evidence.BARE_NAME] * (
                not rules.BARE_NAMES.isdisjoint(country.languages)
            )
        if (
            not street.type.languages.isdisjoint(country.languages)
            or country.code == FICTIONAL_COUNTRY
        ):
            return [*clues, evidence.LOCAL_LANGUAGE]
        certain = certain or not street.is_sure
        usable = not country.languages and street.type.languages & (rules.INTERNATIONAL | {"other"})
        return (
            clues if certain or usable or not country.code else [*clues, evidence.FOREIGN_LANGUAGE]
        )


_IDENTIFYING = frozenset(
    {
        evidence.DISTINCTIVE_POSTCODE,
        evidence.POSTCODE_PREFIX,
        evidence.KNOWN_TOWN,
        evidence.SMALL_TOWN,
        evidence.REGION,
        evidence.COUNTRY,
    }
)


def _is_telling(code: Phrase, country: Country) -> bool:
    """Whether it has a particular country's shape, and is no year."""
    return bool(country.languages) and not _is_year(code)


def _is_year(code: Phrase) -> bool:
    return len(code.text) == 4 and code.text.isdigit() and int(code.text) in YEARS


def _suffices(
    tail: Tail,
    street: Street,
    country: Country,
    name: Phrase | None,
    code: Phrase | None,
    clues: Sequence[Clue],
) -> bool:
    """A lone number is no postcode, and a bare name must not be the first word of the town's."""
    if code and not name and _IDENTIFYING.isdisjoint(clues):
        return street.is_sure and len(code.text) >= LONE_POSTCODE_LENGTH and tail.is_alone(code)
    if code and not street.is_sure and not _is_telling(code, country):
        whole_town = name and name.whole and evidence.KNOWN_TOWN in clues
        is_next = code.first == 0 and not _is_year(code) and not street.number_first
        if not (whole_town or is_next) and {evidence.REGION, evidence.COUNTRY}.isdisjoint(clues):
            return False
    runs_into_tail = tail.words[0].joined and not tail.words[0].numeric and not tail.has_unit
    if runs_into_tail and not street.is_sure and evidence.KNOWN_STREET not in street.clues:
        return bool(code) and (evidence.KNOWN_TOWN in clues or street.type is not None)
    return True


def _postcode_clues(
    tail: Tail,
    country: Country,
    name: Phrase | None,
    code: Phrase,
    region: Phrase | None,
    known: bool,
) -> list[Clue]:
    distinctive = country.distinctive and (country.town_first or name is not None)
    clues = [evidence.DISTINCTIVE_POSTCODE if distinctive else evidence.POSTCODE]
    if known:
        clues.append(evidence.KNOWN_POSTCODE)
    if tail.prefix_of(code) in country.prefixes:
        clues.append(evidence.POSTCODE_PREFIX)
    if name and tail.is_in_place(name, country, code, region):
        clues.append(evidence.POSTCODE_BESIDE_TOWN)
    return clues


def _town_clues(
    name: Phrase, towns: Sequence[Town], region: str | None, confirmed: bool
) -> list[Clue]:
    large = any(
        town.population >= MIN_TOWN_POPULATION or town.country_code == FICTIONAL_COUNTRY
        for town in towns
    )
    clues = [evidence.KNOWN_TOWN if large or confirmed else evidence.SMALL_TOWN]
    if region and any(town.region == region for town in towns):
        clues.append(evidence.TOWN_IN_REGION)
    if not name.whole:
        clues += [evidence.CUT_NAME] * (1 if confirmed else 3)
    return clues


def _has_place(areas: Sequence[Postcode], name: Phrase) -> bool:
    return name.key in [rules.key_of(area.place) for area in areas]


def _agree(name: Phrase, towns: Sequence[Town], areas: Sequence[Postcode]) -> bool:
    return _has_place(areas, name) or any(
        town.point.distance_to(area.point) < POSTCODE_REACH_M
        for area in areas[:1]
        for town in towns
    )


def _spellings(name: str) -> Iterator[str]:
    yield name
    for ending, plain in rules.TOWN_CASES.items():
        if name.endswith(ending):
            yield name.removesuffix(ending) + plain
    if "-" in name:
        yield name.partition("-")[0]  # Berlin-Mitte


def _tidy(postcode: str) -> str:
    return _POSTCODE_DIGITS.sub("", postcode.upper().replace("\n", " ").replace("–", "-"))
