"""What follows a street: postcode, town, region and country, weighed against the gazetteer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.numbers import YEARS
from extractors.addresses.rules import Country, country_of
from extractors.addresses.streets import Street
from extractors.addresses.tails import Phrase, Tail
from gazetteer.lookup import FICTIONAL_COUNTRY, Lookup, Postcode, Town

# Of the gazetteer's smaller places, too many are also everyday words: Home, Price, Welcome.
MIN_TOWN_POPULATION = 10_000
MAX_STRAY_AFTER_BARE_NAME = 2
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


class LocalityReader:
    """Tries each postcode, town and country that the words allow, and keeps the likeliest set."""

    def __init__(self, lookup: Lookup, site_country: str | None = None) -> None:
        self._lookup = lookup
        self._site_country = site_country
        self._towns: dict[str, tuple[str, dict[str, list[Town]]]] = {}

    def read(self, tail: Tail, street: Street) -> Locality:
        readings = self._readings(tail, street)
        return max(readings, key=lambda found: evidence.total(found.clues), default=Locality())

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
        names = tail.place_names
        for code, countries in tail.postcodes:
            areas = self._lookup.postcodes(_tidy(code.text))
            near = [name for name in names if tail.is_near(name, code)]
            named = {name for phrase in tail.countries for name in phrase.countries}
            named.update(*[self.towns(name.text)[1] for name in near])
            others = [country_of(name) for name in sorted(named - {c.code for c in countries})]
            fitting = countries + [c for c in others if c.postcode.fullmatch(code.text)]
            for country, name in product(fitting, [*near, None]):
                local = [area for area in areas if area.country_code == country.code]
                if found := self._weigh(tail, street, country, name, code, local):
                    yield found
        for name in names:
            if tail.runs_before(name) <= MAX_STRAY_RUNS:
                named = {country for region in tail.regions for country in region.countries}
                for country_code in dict.fromkeys([*self.towns(name.text)[1], *sorted(named)]):
                    if found := self._weigh(tail, street, country_of(country_code), name, None, []):
                        yield found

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
        identified = not _IDENTIFYING.isdisjoint(clues)
        clues += self._language_clues(street, country, nation is not None or agrees)
        stray = tail.runs_before(min(parts, key=lambda part: part.first))
        if not street.is_sure and stray > MAX_STRAY_AFTER_BARE_NAME:
            return None
        # An address that is written out to its country often names its districts too.
        in_full = bool(name and nation and nation.first > name.last)
        clues += [evidence.STRAY_WORDS] * (min(stray, 1) if in_full else stray)
        if street.is_bare and not (code or in_full or evidence.BARE_NAME in clues):
            clues.append(evidence.UNCONFIRMED_NAME)
        if not identified and not _is_implied(street, country, clues):
            country = rules.ANY_COUNTRY
        start = min(tail.words[part.first].start for part in parts)
        end = max(tail.words[part.last].end for part in parts)
        postcode = _tidy(code.text) if code else None
        return Locality(country, postcode, city, region_code, start, end, tuple(clues))

    def _language_clues(self, street: Street, country: Country, certain: bool) -> list[Clue]:
        clues = [evidence.SITE_COUNTRY] if country.code and country.code == self._site_country else []
        if street.type is None:
            usual = rules.NUMBER_FIRST if street.number_first else rules.NUMBER_LAST
            if country.languages and country.languages[0] not in usual:
                clues.append(evidence.UNUSUAL_ORDER)
            return clues + [evidence.BARE_NAME] * (not rules.BARE_NAMES.isdisjoint(country.languages))
        if not street.type.languages.isdisjoint(country.languages) or country.code == FICTIONAL_COUNTRY:
            return [*clues, evidence.LOCAL_LANGUAGE]
        usable = not country.languages and street.type.languages & (rules.INTERNATIONAL | {"other"})
        return clues if certain or usable or not country.code else [*clues, evidence.FOREIGN_LANGUAGE]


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


def _is_implied(street: Street, country: Country, clues: Sequence[Clue]) -> bool:
    """Whether the site or the street's language tells the country, where the words don't."""
    local = street.type.languages.intersection(country.languages) if street.type else frozenset()
    return evidence.SITE_COUNTRY in clues or bool(local - rules.INTERNATIONAL)


def _is_telling(code: Phrase, country: Country) -> bool:
    """Whether it has a particular country's shape, and is no year."""
    is_year = len(code.text) == 4 and code.text.isdigit() and int(code.text) in YEARS
    return bool(country.languages) and not is_year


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
        return street.is_sure and _is_telling(code, country) and tail.is_alone(code)
    if code and not street.is_sure and not _is_telling(code, country):
        whole_town = name and name.whole and evidence.KNOWN_TOWN in clues
        if not whole_town and {evidence.REGION, evidence.COUNTRY}.isdisjoint(clues):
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


def _agree(name: Phrase, towns: Sequence[Town], areas: Sequence[Postcode]) -> bool:
    return any(rules.key_of(area.place) == name.key for area in areas) or any(
        town.point.distance_to(area.point) < POSTCODE_REACH_M for area in areas[:1] for town in towns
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
