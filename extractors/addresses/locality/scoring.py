"""Scores how well one choice of country, town and postcode explains the words after a street."""

from collections.abc import Sequence
from dataclasses import dataclass

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.phrases import LocalityPhrase, Tail
from extractors.addresses.rules import CountryRules
from extractors.addresses.street.numbers import is_year
from extractors.addresses.street.scoring import Street
from gazetteer.geometry import Point
from gazetteer.lookup import FICTIONAL_COUNTRY, Postcode, Town

# Of the gazetteer's smaller places, too many are also everyday words: Home, Price, Welcome.
MIN_TOWN_POPULATION = 10_000
MAX_POSTCODE_TO_TOWN_M = 30_000
MIN_LONE_POSTCODE_LENGTH = 5
MAX_LINES_TO_PLAIN_POSTCODE = 3


def has_large_town(towns: Sequence[Town]) -> bool:
    for town in towns:
        if town.population >= MIN_TOWN_POPULATION or town.country_code == FICTIONAL_COUNTRY:
            return True
    return False


def has_place(areas: Sequence[Postcode], name: LocalityPhrase) -> bool:
    """Returns whether one of the postcode areas has that place name."""
    return any(rules.key_of(area.place) == name.key for area in areas)


def _has_town_near(towns: Sequence[Town], point: Point) -> bool:
    return any(town.point.distance_to(point) < MAX_POSTCODE_TO_TOWN_M for town in towns)


@dataclass(slots=True)
class Choice:
    """One way to read the words after a street as a country, a town and a postcode."""

    tail: Tail
    street: Street
    country: CountryRules
    name: LocalityPhrase | None
    towns: Sequence[Town]
    """These are the country's towns of that name."""
    code: LocalityPhrase | None = None
    areas: Sequence[Postcode] = ()
    """These are the country's areas with that postcode."""
    region: LocalityPhrase | None = None
    country_phrase: LocalityPhrase | None = None
    postcode_matches: bool = False
    """This is true if the postcode belongs to the town."""

    def __post_init__(self) -> None:
        self.region = self.tail.region_beside(self.parts, self.country, self.name)
        self.country_phrase = self.tail.country_beside(self.parts, self.country)
        if self.name and self.areas:
            centre = self.areas[0].point
            is_in_town = has_place(self.areas, self.name)
            self.postcode_matches = is_in_town or _has_town_near(self.towns, centre)

    @property
    def parts(self) -> list[LocalityPhrase]:
        return [part for part in (self.name, self.code, self.region, self.country_phrase) if part]

    @property
    def region_code(self) -> str | None:
        if not self.region:
            return None
        return rules.REGIONS[self.region.key][self.country.code or ""]

    @property
    def _is_known(self) -> bool:
        return bool(self.towns) or self.postcode_matches

    @property
    def _has_region_or_country(self) -> bool:
        """Returns whether a region or a country is written beside the town."""
        return bool(self.region) or self._ends_with_country

    @property
    def _ends_with_country(self) -> bool:
        return self.country_phrase is not None and (
            not self.name or self.country_phrase.first > self.name.last
        )

    @property
    def _has_national_postcode(self) -> bool:
        """Returns whether the postcode has a particular country's shape, and is not a year."""
        return bool(self.code and self.country.languages and not is_year(self.code.text))

    def is_possible(self) -> bool:
        """Returns whether the choice is plausible enough to be scored."""
        name, tail = self.name, self.tail
        if name and not self._is_known and not tail.is_whole_name(name, self.country, self.code):
            return False
        if name and name.key in rules.NOT_NAMES:
            return False
        if not self.street.is_sure and not self._confirms_doubtful_street():
            return False
        if not self.code and self._reads_as_prose():
            return False
        if self.code and not (
            self._has_national_postcode or self._has_region_or_country or self.postcode_matches
        ):
            max_lines = MAX_LINES_TO_PLAIN_POSTCODE if len(self.code.text) > 3 else 1
            if tail.lines_before(self.code) > max_lines:
                return False
        if self.code:
            return bool(name or self._has_region_or_country) or self._postcode_stands_alone(
                self.code
            )
        return name is not None and (self._has_region_or_country or self._town_stands_alone(name))

    def _reads_as_prose(self) -> bool:
        """Returns whether the text is prose, as "5 Blocks From Main Street, Salem" is.

        So is a year before a longer name: "2024 Wall Street Journal, New York".
        """
        if evidence.COUNTED in self.street.clues and self.street.name.count(" ") > 1:
            return True
        if not (self.street.number and self.street.number.may_be_year):
            return False
        is_joined = self.name is not None and self.name.first == 0 and self.tail.words[0].joined
        return not self.street.number_first or (is_joined and not self._is_known)

    def _postcode_stands_alone(self, code: LocalityPhrase) -> bool:
        if self.country.distinctive and self.country.town_first:
            return True
        is_long = len(code.text) >= MIN_LONE_POSTCODE_LENGTH
        return self.street.is_sure and is_long and self.tail.is_alone(code)

    def _town_stands_alone(self, name: LocalityPhrase) -> bool:
        """Returns whether a name is the town, though no postcode, region or country confirms it.

        It could also be the next heading, or the text of a link.
        """
        tail, large = self.tail, has_large_town(self.towns)
        if tail.lines_before(name):
            return large and name.whole and tail.fills_part(name) and not tail.strays_before(name)
        if not name.whole:
            return large and not tail.strays_before(name)
        return large or (tail.fills_part(name) and not tail.strays_before(name))

    def _confirms_doubtful_street(self) -> bool:
        """Returns whether the locality confirms a street that has no sure street type.

        The town must be certain, and separate from the street's name.
        """
        tail, code, first = self.tail, self.code, self.tail.words[0]
        if evidence.KNOWN_STREET in self.street.clues:
            return True
        if self.street.is_bare and not self._confirms_bare_name():
            return False
        if first.joined and not first.numeric and not tail.has_unit:
            is_town = self._is_known and self.name is not None and self.name.first == 0
            if not (code and (is_town or self.street.type)):
                return False
        if code is None:
            return True
        if self.street.is_bare and tail.has_box_before(code) and tail.strays_before(code) > 1:
            return False
        follows_number = code.first == 0 and not self.street.number_first and not is_year(code.text)
        in_town = self.name is not None and self.name.whole and has_large_town(self.towns)
        return (
            self._has_national_postcode
            or self._has_region_or_country
            or self.postcode_matches
            or in_town
            or follows_number
        )

    def _confirms_bare_name(self) -> bool:
        street, first = self.street, self.tail.words[0]
        if evidence.COUNTED in street.clues:
            return False
        if first.joined and first.numeric and not (self._is_known or self._has_region_or_country):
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
        if self.region:
            clues.append(evidence.REGION)
        if self.country_phrase:
            clues.append(evidence.COUNTRY)
        if site_country and self.country.code == site_country:
            clues.append(evidence.SITE_COUNTRY)
        first = min(self.parts, key=lambda part: part.first)
        stray = self.tail.strays_before(first)
        # An address that is written out to its country often names its districts too.
        if self._ends_with_country:
            stray = min(stray, 1)
        elif self.street.is_bare:
            stray *= 2
        clues += [evidence.STRAY_WORDS] * stray
        if not self.code and self.street.number_first and self.tail.name_continues_before(first):
            clues.append(evidence.NAME_GOES_ON)
        if not self.code and not self.street.is_sure:
            if self.street.is_bare and not (self._ends_with_country or evidence.BARE_NAME in clues):
                clues.append(evidence.UNCONFIRMED_NAME)
            if self.tail.lines_before(first):
                clues.append(evidence.LINE_APART)
        return clues

    def _postcode_clues(self) -> list[Clue]:
        code, name, country = self.code, self.name, self.country
        if code is None:
            return []
        clues = [evidence.POSTCODE]
        if country.distinctive and (country.town_first or name is not None):
            clues = [evidence.DISTINCTIVE_POSTCODE]
        if self.areas:
            clues.append(evidence.KNOWN_POSTCODE)
        if self.areas and self._is_known:
            if self.postcode_matches:
                clues.append(evidence.POSTCODE_IN_TOWN)
            else:
                clues.append(evidence.POSTCODE_ELSEWHERE)
        if self.tail.prefix_of(code) in country.prefixes:
            clues.append(evidence.POSTCODE_PREFIX)
        if name and self.tail.is_in_place(name, country, code, self.region):
            clues.append(evidence.POSTCODE_BESIDE_TOWN)
        return clues

    def _town_clues(self) -> list[Clue]:
        if not self.name or not self._is_known:
            return []
        confirmed = (
            self._has_region_or_country or self.postcode_matches or self._has_national_postcode
        )
        clues = [evidence.SMALL_TOWN]
        if confirmed or has_large_town(self.towns):
            clues = [evidence.KNOWN_TOWN]
        clues += [evidence.LONG_TOWN] * (self.name.last - self.name.first)
        if self.region and any(town.region == self.region_code for town in self.towns):
            clues.append(evidence.TOWN_IN_REGION)
        if not self.name.whole:
            clues.append(evidence.CUT_NAME)
            if not confirmed:  # The penalty is doubled.
                clues.append(evidence.CUT_NAME)
        return clues

    def _language_clues(self) -> list[Clue]:
        street, languages = self.street, self.country.languages
        if street.type is None:
            if languages and languages[0] not in rules.languages_with_order(street.number_first):
                return [evidence.UNUSUAL_ORDER]
            if rules.BARE_NAMES.isdisjoint(languages):
                return []
            return [evidence.BARE_NAME]
        if not street.type.languages.isdisjoint(languages):
            return [evidence.LOCAL_LANGUAGE]
        may_be_local = not languages and not street.type.languages.isdisjoint(rules.INTERNATIONAL)
        is_certain = (
            self.country_phrase
            or self.postcode_matches
            or not self.country.code
            or not street.is_sure
        )
        if may_be_local or is_certain:
            return []
        return [evidence.FOREIGN_LANGUAGE]
