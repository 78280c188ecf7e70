"""How well one choice of country, town and postcode explains the words after a street."""

from collections.abc import Sequence
from dataclasses import dataclass

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.phrases import LocalityPhrase, Tail
from extractors.addresses.rules import CountryRules
from extractors.addresses.street.numbers import is_year
from extractors.addresses.street.scoring import Street
from gazetteer.lookup import FICTIONAL_COUNTRY, Postcode, Town

# Of the gazetteer's smaller places, too many are also everyday words: Home, Price, Welcome.
MIN_TOWN_POPULATION = 10_000
POSTCODE_REACH_M = 30_000
LONE_POSTCODE_LENGTH = 5
MAX_LINES_TO_PLAIN_POSTCODE = 3


def is_large(town: Town) -> bool:
    return town.population >= MIN_TOWN_POPULATION or town.country_code == FICTIONAL_COUNTRY


def has_place(areas: Sequence[Postcode], name: LocalityPhrase) -> bool:
    return name.key in [rules.key_of(area.place) for area in areas]


@dataclass(slots=True)
class Choice:
    tail: Tail
    street: Street
    country: CountryRules
    name: LocalityPhrase | None
    towns: Sequence[Town]
    """Those of that name in the country."""
    code: LocalityPhrase | None = None
    areas: Sequence[Postcode] = ()
    """Those with that postcode in the country."""
    region: LocalityPhrase | None = None
    nation: LocalityPhrase | None = None
    agrees: bool = False
    """Whether the postcode is the town's."""

    def __post_init__(self) -> None:
        self.region = self.tail.region_beside(self.parts, self.country, self.name)
        self.nation = self.tail.country_beside(self.parts, self.country)
        if self.name and self.areas:
            centre = self.areas[0].point
            self.agrees = has_place(self.areas, self.name) or any(
                town.point.distance_to(centre) < POSTCODE_REACH_M for town in self.towns
            )

    @property
    def parts(self) -> list[LocalityPhrase]:
        return [part for part in (self.name, self.code, self.region, self.nation) if part]

    @property
    def region_code(self) -> str | None:
        return rules.REGIONS[self.region.key][self.country.code or ""] if self.region else None

    @property
    def _is_known(self) -> bool:
        return bool(self.towns) or self.agrees

    @property
    def _is_stated(self) -> bool:
        """Whether a region or a country bears the town out."""
        return bool(self.region) or self._is_in_full

    @property
    def _is_in_full(self) -> bool:
        return self.nation is not None and (not self.name or self.nation.first > self.name.last)

    @property
    def _has_telling_code(self) -> bool:
        """Whether the postcode has a particular country's shape, and is no year."""
        return bool(self.code and self.country.languages and not is_year(self.code.text))

    def is_possible(self) -> bool:
        name, tail = self.name, self.tail
        if name and not self._is_known and not tail.is_whole_name(name, self.country, self.code):
            return False
        if name and name.key in rules.NOT_NAMES:
            return False
        if not self.street.is_sure and not self._carries_doubtful_street():
            return False
        if not self.code and self._reads_as_prose():
            return False
        if self.code and not (self._has_telling_code or self._is_stated or self.agrees):
            most_lines = MAX_LINES_TO_PLAIN_POSTCODE if len(self.code.text) > 3 else 1
            if tail.lines_before(self.code) > most_lines:
                return False
        if self.code:
            return bool(name or self._is_stated) or self._postcode_stands_alone(self.code)
        return name is not None and (self._is_stated or self._town_stands_alone(name))

    def _reads_as_prose(self) -> bool:
        """As "5 Blocks From Main Street, Salem" and "2024 Wall Street Journal, New York" do."""
        if evidence.COUNTED in self.street.clues and self.street.name.count(" ") > 1:
            return True
        if not (self.street.number and self.street.number.may_be_year):
            return False
        is_joined = self.name is not None and self.name.first == 0 and self.tail.words[0].joined
        return not self.street.number_first or (is_joined and not self._is_known)

    def _postcode_stands_alone(self, code: LocalityPhrase) -> bool:
        if self.country.distinctive and self.country.town_first:
            return True
        is_long = len(code.text) >= LONE_POSTCODE_LENGTH
        return self.street.is_sure and is_long and self.tail.is_alone(code)

    def _town_stands_alone(self, name: LocalityPhrase) -> bool:
        """With nothing to bear it out, a town's name may be the next heading or a link's text."""
        tail, large = self.tail, any(map(is_large, self.towns))
        if tail.lines_before(name):
            return large and name.whole and tail.fills_part(name) and not tail.runs_before(name)
        if not name.whole:
            return large and not tail.runs_before(name)
        return large or (tail.fills_part(name) and not tail.runs_before(name))

    def _carries_doubtful_street(self) -> bool:
        """A name without a sure type needs a town that is beyond doubt, and apart from it."""
        tail, code, first = self.tail, self.code, self.tail.words[0]
        if evidence.KNOWN_STREET in self.street.clues:
            return True
        if self.street.is_bare and not self._carries_bare_name():
            return False
        if first.joined and not first.numeric and not tail.has_unit:
            is_town = self._is_known and self.name is not None and self.name.first == 0
            if not (code and (is_town or self.street.type)):
                return False
        if code is None:
            return True
        if self.street.is_bare and tail.has_box_before(code) and tail.runs_before(code) > 1:
            return False
        follows_number = code.first == 0 and not self.street.number_first and not is_year(code.text)
        in_town = self.name is not None and self.name.whole and any(map(is_large, self.towns))
        return self._has_telling_code or self._is_stated or self.agrees or in_town or follows_number

    def _carries_bare_name(self) -> bool:
        street, first = self.street, self.tail.words[0]
        if evidence.COUNTED in street.clues:
            return False
        if first.joined and first.numeric and not (self._is_known or self._is_stated):
            return False  # Ryzen 5 7640HS
        if not self.region and self.code and self.tail.has_region_before(self.code):
            return False  # The San Francisco before "CA 94133" is not the one in the Philippines.
        if not self.country.typed_streets or street.number is None:
            return True
        digits = len(street.number.text)
        if not street.number_first or (street.after_word and digits <= 2):
            return False
        return " " not in street.name or not (digits == 1 or street.number.may_be_year)

    def clues(self, site_country: str | None) -> list[Clue]:
        clues = [*self._postcode_clues(), *self._town_clues(), *self._language_clues()]
        clues += [evidence.REGION] * bool(self.region) + [evidence.COUNTRY] * bool(self.nation)
        if site_country and self.country.code == site_country:
            clues.append(evidence.SITE_COUNTRY)
        first = min(self.parts, key=lambda part: part.first)
        stray = self.tail.runs_before(first)
        # An address that is written out to its country often names its districts too.
        stray = min(stray, 1) if self._is_in_full else stray * (1 + self.street.is_bare)
        clues += [evidence.STRAY_WORDS] * stray
        if not self.code and self.street.number_first and self.tail.goes_on_before(first):
            clues.append(evidence.NAME_GOES_ON)
        if not self.code and not self.street.is_sure:
            if self.street.is_bare and not (self._is_in_full or evidence.BARE_NAME in clues):
                clues.append(evidence.UNCONFIRMED_NAME)
            if self.tail.lines_before(first):
                clues.append(evidence.LINE_APART)
        return clues

    def _postcode_clues(self) -> list[Clue]:
        code, name, country = self.code, self.name, self.country
        if code is None:
            return []
        distinctive = country.distinctive and (country.town_first or name is not None)
        clues = [evidence.DISTINCTIVE_POSTCODE if distinctive else evidence.POSTCODE]
        if self.areas:
            clues.append(evidence.KNOWN_POSTCODE)
        if self.areas and self._is_known:
            clues.append(evidence.POSTCODE_IN_TOWN if self.agrees else evidence.POSTCODE_ELSEWHERE)
        if self.tail.prefix_of(code) in country.prefixes:
            clues.append(evidence.POSTCODE_PREFIX)
        if name and self.tail.is_in_place(name, country, code, self.region):
            clues.append(evidence.POSTCODE_BESIDE_TOWN)
        return clues

    def _town_clues(self) -> list[Clue]:
        if not self.name or not self._is_known:
            return []
        confirmed = self._is_stated or self.agrees or self._has_telling_code
        large = confirmed or any(map(is_large, self.towns))
        clues = [evidence.KNOWN_TOWN if large else evidence.SMALL_TOWN]
        clues += [evidence.LONG_TOWN] * (self.name.last - self.name.first)
        if self.region and any(town.region == self.region_code for town in self.towns):
            clues.append(evidence.TOWN_IN_REGION)
        return clues + [evidence.CUT_NAME] * (0 if self.name.whole else 1 if confirmed else 2)

    def _language_clues(self) -> list[Clue]:
        street, languages = self.street, self.country.languages
        if street.type is None:
            usual = rules.NUMBER_FIRST if street.number_first else rules.NUMBER_LAST
            if languages and languages[0] not in usual:
                return [evidence.UNUSUAL_ORDER]
            return [] if rules.BARE_NAMES.isdisjoint(languages) else [evidence.BARE_NAME]
        if not street.type.languages.isdisjoint(languages):
            return [evidence.LOCAL_LANGUAGE]
        may_be_local = not languages and not street.type.languages.isdisjoint(rules.INTERNATIONAL)
        is_certain = self.nation or self.agrees or not self.country.code or not street.is_sure
        return [] if may_be_local or is_certain else [evidence.FOREIGN_LANGUAGE]
