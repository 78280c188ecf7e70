"""Sorts the words after a street into units, postcodes, regions, countries and place names."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from extractors.addresses import rules
from extractors.addresses.rules import CountryRules
from extractors.addresses.words import AddressWord, keys_of, words_between, written
from gazetteer.locales import languages

MAX_CHARACTERS = 200
MAX_WORDS = 26
MAX_LINES = 6
MAX_PROSE_WORDS = 2
MAX_NAME_WORDS = 5
MAX_POSTCODES = 3
MAX_CODE_LETTERS = 3
MAX_WORDS_AFTER_POSTCODE = 9
# A county or two may stand between a British town and its postcode.
MAX_RUNS_TO_POSTCODE = 2
# The line under a street often gives directions: "across from the post office".
SECOND_LINE_PROSE_WEIGHT = 0.4
_SMALL_WORDS = rules.CONNECTORS | rules.PREPOSITIONS | rules.UNITS | rules.BOXES | rules.FLOORS
_POSTCODE_START = re.compile(r"\d{3}|\d\d[ .-]\d{3}|[A-Za-z]{1,2}\d")
_ENDING_MARKS = frozenset("@©+!?$€£")
_ODD_SEPARATORS = ("@ ", " + ", " ? ")
_REMARK_ENDS = frozenset(")\n")
_GOES_ON = re.compile(r" [^\W\d]|:")
_LAST_WORD = re.compile(r"(\w+) \Z")
_FIELD_NAME_ENDING = languages.any_as_written("address.field_name_endings")
_AFTER_FIELD_NAME = re.compile(rf" ?[:/\n]| [A-Z]*\d| {_FIELD_NAME_ENDING}")
_FIRST_WORDS = frozenset(name.partition(" ")[0] for name in (*rules.REGIONS, *rules.COUNTRY_NAMES))
_COUNTRY_CODES = {name: (code,) for name, code in rules.COUNTRY_NAMES.items()}
_PREFIXES = frozenset().union(*[country.prefixes for country in rules.COUNTRIES.values()])
_CODE_LEADS = _PREFIXES.union(rules.REGIONS)


def _countries_by_postcode_shape() -> dict[re.Pattern[str], list[CountryRules]]:
    by_shape: dict[re.Pattern[str], list[CountryRules]] = {}
    for country in (*rules.COUNTRIES.values(), rules.ANY_COUNTRY):
        by_shape.setdefault(country.postcode, []).append(country)
    return by_shape


_SHAPES = _countries_by_postcode_shape()


@dataclass(frozen=True, slots=True)
class LocalityPhrase:
    text: str
    key: str
    first: int
    last: int
    """`first` and `last` are indexes into `Tail.words`."""
    whole: bool = True
    """This is false for a part of a longer run of capitalised words."""
    countries: Collection[str] = ()


class Tail:
    """The words after a street, which may hold its postcode, town, region and country."""

    def __init__(self, text: str, start: int, stop: int, any_case: bool = False) -> None:
        """Reads up to `stop`, where the next address begins.

        With `any_case`, which is for a street written in lower case, place names need no capitals.
        """
        self._text = text
        self._any_case = any_case
        self.words = list(self._collect(start, min(stop, start + MAX_CHARACTERS)))
        self.regions = list(self._named(rules.REGIONS))
        self.countries = list(self._named(_COUNTRY_CODES))
        self._units = set(self._unit_words())
        self.has_unit = False
        for index in self._units & {0, 1}:
            if self.words[index].key in rules.UNITS:
                self.has_unit = True
        self.postcodes = list(self._postcodes())[:MAX_POSTCODES]
        self._runs = list(self._name_runs())
        self.place_names = list(self._place_names())
        self._strays = list(accumulate(self._stray_marks(), initial=0))

    def _collect(self, start: int, stop: int) -> Iterator[AddressWord]:
        """Yields words until a limit is reached, or prose or contact details begin."""
        lines, lower_case, in_brackets = 0, 0.0, False
        for count, word in enumerate(words_between(self._text, start, stop)):
            lines += "\n" in word.gap
            in_brackets = "(" in word.gap or (in_brackets and _REMARK_ENDS.isdisjoint(word.gap))
            is_prose = word.text.islower() and not word.numeric and word.key not in _SMALL_WORDS
            if is_prose and in_brackets and count and not self._any_case:
                continue
            if is_prose:
                lower_case += SECOND_LINE_PROSE_WEIGHT if lines == 1 else 1
            if (
                count == MAX_WORDS
                or lines > MAX_LINES
                or (lower_case > MAX_PROSE_WORDS and not self._any_case)
                or word.key in rules.CONTACTS
                or not (_ENDING_MARKS.isdisjoint(word.gap) or word.gap.endswith(_ODD_SEPARATORS))
            ):
                return
            if word.key not in rules.FIELD_NAMES or not self._is_field_name(word):
                yield word

    def _is_field_name(self, word: AddressWord) -> bool:
        """Returns whether the word is a label, as in "City: Salem" but not in "Kansas City"."""
        after_field = _LAST_WORD.search(self._text, max(0, word.start - 20), word.start)
        starts = not word.joined or (
            after_field and rules.key_of(after_field[1]) in rules.FIELD_NAMES
        )
        return bool(starts and _AFTER_FIELD_NAME.match(self._text, word.end))

    def _phrase(self, first: int, last: int, whole: bool = True) -> LocalityPhrase:
        words = self.words[first : last + 1]
        return LocalityPhrase(written(words), " ".join(keys_of(words)), first, last, whole)

    def _named(self, names: Mapping[str, Collection[str]]) -> Iterator[LocalityPhrase]:
        """Yields the longest phrase at each word that is one of the names."""
        for first, word in enumerate(self.words):
            if word.key not in _FIRST_WORDS or not self._may_be_code(first):
                continue
            for last in reversed(range(first, min(first + MAX_NAME_WORDS, len(self.words)))):
                key = " ".join(keys_of(self.words[first : last + 1]))
                if key in names:
                    yield LocalityPhrase(word.text, key, first, last, True, names[key])
                    break

    def _may_be_code(self, index: int) -> bool:
        """Returns whether the word may name a region or a country.

        In capitals, "OR" is Oregon anywhere. Otherwise it must stand where a state would.
        """
        word = self.words[index]
        if word.text.isupper() or (word.capitalised and len(word.key) > 2):
            return True
        following = self._word_after(index)
        if following and following.numeric and len(following.text) >= 4:
            return True
        return word.capitalised and word.gap == ", " and not (following and following.joined)

    def _word_after(self, index: int) -> AddressWord | None:
        if index + 1 < len(self.words):
            return self.words[index + 1]
        return None

    def _unit_words(self) -> Iterator[int]:
        """Yields the indexes of the words in "Suite 200", "3rd Floor", "#4186" and "PO Box 61"."""
        words = self.words
        regions = {region.first for region in self.regions}
        for index, word in enumerate(words):
            if "#" in word.gap:
                yield index
            elif word.key in rules.UNITS or word.key in rules.BOXES:
                following = self._word_after(index)
                if following and ("\n" in following.gap or "," in following.gap):
                    following = None
                follows_number = index > 0 and word.joined and words[index - 1].numeric
                has_own_number = following and following.text.isdigit() and len(following.text) < 4
                if follows_number and not has_own_number:
                    yield from (index - 1, index)
                elif index in regions or (index + 1 in regions and word.joined):  # Green Bay WI
                    continue
                elif following and (following.numeric or len(following.text) <= 2):
                    yield from (index, index + 1)
                elif word.key in rules.UNITS and (word.text.islower() or "(" in word.gap):
                    yield index

    def _postcodes(self) -> Iterator[tuple[LocalityPhrase, list[CountryRules]]]:
        """Yields each possible postcode, with the countries whose postcodes have its shape."""
        covered = -1
        for first, word in enumerate(self.words):
            glued = first + 1 < len(self.words) and not self.words[first + 1].gap
            if first and self._continues_code(word, self.words[first - 1]):
                continue
            if first in self._units or first <= covered or not (word.numeric or glued):
                continue
            if not _POSTCODE_START.match(self._text, word.start):
                continue
            fits: dict[int, list[CountryRules]] = {}
            for shape, countries in _SHAPES.items():
                match = shape.match(self._text, word.start)
                if match:
                    fits.setdefault(match.end(), []).extend(countries)
            for end, countries in sorted(fits.items(), key=lambda fit: -fit[0]):
                last = bisect_left(self.words, end, key=lambda word: word.start) - 1
                code = self._text[word.start : end]
                covered = max(covered, last)
                yield LocalityPhrase(code, code, first, last), countries

    @staticmethod
    def _continues_code(word: AddressWord, before: AddressWord) -> bool:
        """Returns whether the word is the end of another code, as in "SKU12345" and "13-6572"."""
        if not word.gap:
            return before.key not in _CODE_LEADS
        return word.gap == "-" and before.numeric

    def _name_runs(self) -> Iterator[range]:
        """Yields the runs of capitalised words. A region's or country's code ends a run."""
        taken = set(self._units)
        for code, _ in self.postcodes:
            taken.update(range(code.first, code.last + 1))
            if self.prefix_of(code):
                taken.add(code.first - 1)
        for phrase in (*self.regions, *self.countries):
            if len(phrase.key) <= MAX_CODE_LETTERS:
                taken.add(phrase.first)
        run: list[int] = []
        for index, word in enumerate(self.words):
            usable = index not in taken and (
                word.name_like or (self._any_case and not word.numeric)
            )
            if run and not (usable and word.joined):
                yield from self._trimmed(run)
                run = []
            if usable:
                run.append(index)
        yield from self._trimmed(run)

    def _trimmed(self, run: Sequence[int]) -> Iterator[range]:
        words = self.words
        kept = [i for i in run if self._any_case or words[i].capitalised]
        if kept and words[kept[-1]].end - words[kept[0]].start > 1:
            yield range(kept[0], kept[-1] + 1)

    def _place_names(self) -> Iterator[LocalityPhrase]:
        """Yields each run of capitalised words, its beginnings and its ends, longest first."""
        region_starts = {phrase.first for phrase in (*self.regions, *self.countries)}
        limit = MAX_WORDS
        if self.postcodes:
            last_code, _ = self.postcodes[-1]
            limit = last_code.last + MAX_WORDS_AFTER_POSTCODE
        for run in self._runs:
            is_whole = self._spans_of(run, region_starts)
            for first, stop in sorted(is_whole, key=lambda span: span[0] - span[1]):
                if 0 < stop - first <= MAX_NAME_WORDS and first <= limit:
                    yield self._phrase(first, stop - 1, is_whole[first, stop])

    def _spans_of(self, run: range, region_starts: set[int]) -> dict[tuple[int, int], bool]:
        """Returns the spans of the run that may be a town, and whether each is a whole name."""
        is_whole = {}
        stops = []
        for stop in run[1:]:
            # A town is often followed by its district's letter: København K.
            is_whole[run.start, stop] = len(self.words[stop].text) <= 2
            if stop in region_starts:
                stops.append(stop)
        for stop in (*stops, run.stop):
            for first in run:
                is_whole[first, stop] = first == run.start
        return is_whole

    def prefix_of(self, code: LocalityPhrase) -> str | None:
        """Returns the country prefix of a postcode, such as the "d" of "D-10115"."""
        if code.first == 0 or self.words[code.first].gap not in ("-", "–", " - ", "- ", " ", ""):
            return None
        before = self.words[code.first - 1]
        if before.key in _PREFIXES and before.text.isupper():
            return before.key
        return None

    def is_alone(self, code: LocalityPhrase) -> bool:
        """Returns whether the postcode directly follows the street, and nothing follows it."""
        if code.first != 0 or "\n" in self.words[0].gap:
            return False
        following = self._word_after(code.last)
        return not (following and following.joined)

    def name_continues_before(self, phrase: LocalityPhrase) -> bool:
        """Returns whether the street runs into other words: "Wall Street Journal, New York"."""
        word = self.words[0]
        is_expected = word.key in _SMALL_WORDS or word.key in rules.DIRECTIONS or word.numeric
        return phrase.first > 0 and word.gap == " " and not is_expected

    def strays_before(self, phrase: LocalityPhrase) -> int:
        """Counts the other names and stray words between the street and the phrase."""
        return self._strays[phrase.first]

    def _stray_marks(self) -> Iterator[bool]:
        starts = {run.start for run in self._runs}
        for index, word in enumerate(self.words):
            is_flat = index <= 1 and word.numeric and len(word.text) <= 3 and "\n" not in word.gap
            expected = index in self._units or word.key in _SMALL_WORDS or is_flat
            yield index in starts or not (word.name_like or expected)

    def _between(self, one: LocalityPhrase, other: LocalityPhrase) -> range:
        return range(min(one.last, other.last) + 1, max(one.first, other.first))

    def _has_name_before(self, code: LocalityPhrase) -> bool:
        if "\n" in self.words[code.first].gap:
            return False
        return any(run.stop == code.first for run in self._runs)

    def lines_before(self, phrase: LocalityPhrase) -> int:
        """Counts the line breaks before the phrase, except those after a comma."""
        count = 0
        for word in self.words[: phrase.first + 1]:
            if "\n" in word.gap and "," not in word.gap:
                count += 1
        return count

    def fills_part(self, name: LocalityPhrase) -> bool:
        """Returns whether at most a district's number or letter follows before a separator."""
        following = self._word_after(name.last)
        if following is None:
            return not _GOES_ON.match(self._text, self.words[name.last].end)
        return not (following.joined and len(following.text) > 3)

    def has_region_before(self, code: LocalityPhrase) -> bool:
        return any(region.last == code.first - 1 for region in self.regions)

    def has_box_before(self, phrase: LocalityPhrase) -> bool:
        return not rules.BOXES.isdisjoint(keys_of(self.words[: phrase.first]))

    def is_near(self, name: LocalityPhrase, code: LocalityPhrase) -> bool:
        """Returns whether the name is close enough to the postcode to be its town."""
        if name.first > code.last:
            ends_line = "\n" in self.words[name.first].gap and self._has_name_before(code)
            return name.first == code.last + 1 and not (ends_line and code.text.isdigit())
        between = self._between(name, code)
        for index in between:
            if self.words[index].numeric and len(self.words[index].text) > 2:
                return False
        return sum(run.start in between for run in self._runs) <= MAX_RUNS_TO_POSTCODE

    def after_district(
        self, code: LocalityPhrase, district: LocalityPhrase
    ) -> list[LocalityPhrase]:
        """Returns the names after a postcode and a district, as in "80130, Kanervala, Joensuu"."""
        if district.first != code.last + 1:
            return []
        names = []
        for name in self.place_names:
            is_next = name.first == district.last + 1
            if is_next and name.whole and self.words[name.first].gap == ", ":
                names.append(name)
        return names

    def is_in_place(
        self,
        name: LocalityPhrase,
        country: CountryRules,
        code: LocalityPhrase,
        region: LocalityPhrase | None,
    ) -> bool:
        """Returns whether the name stands where this country writes the town."""
        if name.first > code.last:
            return not country.town_first and name.first == code.last + 1
        between = self._between(name, code)
        if region and region.first in between:
            return region.first == between.start
        return not between and (country.town_first or not country.languages)

    def is_whole_name(
        self, name: LocalityPhrase, country: CountryRules, code: LocalityPhrase | None
    ) -> bool:
        """Returns whether a name that the gazetteer lacks can be the town by its position alone."""
        region = self.region_beside([name], country, name)
        if not name.whole or self._is_region_or_country(name):
            return False
        if len(name.text) <= MAX_CODE_LETTERS and name.text.isupper() and not region:
            return False
        if code is None:
            return region is not None and region.first > name.last
        line_apart = "\n" in self.words[max(name.first, code.first)].gap and not region
        digits_apart = line_apart and not country.distinctive
        return self.is_in_place(name, country, code, region) and not digits_apart

    def _is_region_or_country(self, name: LocalityPhrase) -> bool:
        return any(name.key == phrase.key for phrase in (*self.regions, *self.countries))

    def region_beside(
        self, parts: Iterable[LocalityPhrase], country: CountryRules, name: LocalityPhrase | None
    ) -> LocalityPhrase | None:
        """Returns the country's region that stands next to one of the parts, outside the name."""
        regions = []
        for region in self.regions:
            overlaps_name = name and region.last >= name.first and region.first <= name.last
            if region.first not in self._units and not overlaps_name:
                regions.append(region)
        return self._beside(regions, list(parts), country)

    def country_beside(
        self, parts: Sequence[LocalityPhrase], country: CountryRules
    ) -> LocalityPhrase | None:
        return self._beside(self.countries, parts, country)

    def _beside(
        self,
        phrases: Sequence[LocalityPhrase],
        parts: Sequence[LocalityPhrase],
        country: CountryRules,
    ) -> LocalityPhrase | None:
        for phrase in phrases:
            if country.code not in phrase.countries:
                continue
            for part in parts:
                if not self._between(phrase, part):
                    return phrase
        return None
