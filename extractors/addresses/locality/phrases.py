"""The words after a street, sorted into units, postcodes, regions, countries and place names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from extractors.addresses import rules
from extractors.addresses.rules import CountryRules
from extractors.addresses.words import AddressWord, words_between, written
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
_SMALL_WORDS = rules.CONNECTORS | rules.PREPOSITIONS | rules.UNITS | rules.BOXES | rules.FLOORS
_POSTCODE_START = re.compile(r"\d{3}|\d\d[ .-]\d{3}|[A-Za-z]{1,2}\d")
_ENDING_MARKS = frozenset("@©+!?$€£")
_ODD_SEPARATORS = ("@ ", " + ", " ? ")
_REMARK_ENDS = frozenset(")\n")
_GOES_ON = re.compile(r" [^\W\d]|:")
_LAST_WORD = re.compile(r"(\w+) \Z")
_FIELD_NAME_ENDING = languages.any_as_written("address.field_name_endings")
_AFTER_FIELD_NAME = re.compile(rf" ?[:/\n]| [A-Z]*\d| {_FIELD_NAME_ENDING}")
_SHAPES = [
    (shape, [c for c in (*rules.COUNTRIES.values(), rules.ANY_COUNTRY) if c.postcode == shape])
    for shape in dict.fromkeys(c.postcode for c in (*rules.COUNTRIES.values(), rules.ANY_COUNTRY))
]
_FIRST_WORDS = frozenset(name.partition(" ")[0] for name in (*rules.REGIONS, *rules.COUNTRY_NAMES))


@dataclass(frozen=True, slots=True)
class LocalityPhrase:
    text: str
    key: str
    first: int
    last: int
    """The indexes of its first and last word."""
    whole: bool = True
    """False for a part of a longer run of capitalised words."""
    countries: Collection[str] = ()


class Tail:
    def __init__(self, text: str, start: int, stop: int, any_case: bool = False) -> None:
        """`stop` is where another address begins. `any_case` is for a street in lower case."""
        self._text = text
        self._any_case = any_case
        self.words = list(self._collect(start, min(stop, start + MAX_CHARACTERS)))
        self.regions = list(self._named(rules.REGIONS))
        self.countries = list(self._named(_COUNTRY_CODES))
        self._units = set(self._unit_words())
        self.has_unit = any(self.words[i].key in rules.UNITS for i in self._units & {0, 1})
        self.postcodes = list(self._postcodes())[:MAX_POSTCODES]
        self._runs = list(self._name_runs())
        self.place_names = list(self._place_names())
        self._strays = list(accumulate(self._stray_marks(), initial=0))

    def _collect(self, start: int, stop: int) -> Iterator[AddressWord]:
        lines, lower_case, in_brackets = 0, 0.0, False
        for count, word in enumerate(words_between(self._text, start, stop)):
            lines += "\n" in word.gap
            in_brackets = "(" in word.gap or (in_brackets and _REMARK_ENDS.isdisjoint(word.gap))
            is_prose = word.text.islower() and not word.numeric and word.key not in _SMALL_WORDS
            if is_prose and in_brackets and count and not self._any_case:
                continue
            # The line under a street often tells the way: "across from the post office".
            lower_case += is_prose * (0.4 if lines == 1 else 1)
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
        """The "City" of "City: Salem" or "Zip Code 97301", but not that of "Kansas City"."""
        after_field = _LAST_WORD.search(self._text, max(0, word.start - 20), word.start)
        starts = not word.joined or (
            after_field and rules.key_of(after_field[1]) in rules.FIELD_NAMES
        )
        return bool(starts and _AFTER_FIELD_NAME.match(self._text, word.end))

    def _phrase(self, first: int, last: int, whole: bool = True) -> LocalityPhrase:
        words = self.words[first : last + 1]
        return LocalityPhrase(
            written(words), " ".join([word.key for word in words]), first, last, whole
        )

    def _named(self, names: Mapping[str, Collection[str]]) -> Iterator[LocalityPhrase]:
        for first, word in enumerate(self.words):
            if word.key not in _FIRST_WORDS or not self._may_be_code(first):
                continue
            for last in reversed(range(first, min(first + MAX_NAME_WORDS, len(self.words)))):
                key = " ".join([part.key for part in self.words[first : last + 1]])
                if key in names:
                    yield LocalityPhrase(word.text, key, first, last, True, names[key])
                    break

    def _may_be_code(self, index: int) -> bool:
        """In capitals, "OR" is Oregon; otherwise only where a state would stand."""
        word, following = self.words[index], self.words[index + 1 : index + 2]
        if word.text.isupper() or (word.capitalised and len(word.key) > 2):
            return True
        return any(after.numeric and len(after.text) >= 4 for after in following) or (
            word.capitalised and word.gap == ", " and not any(after.joined for after in following)
        )

    def _unit_words(self) -> Iterator[int]:
        """The numbers of "Suite 200", "3rd Floor", "#4186" and "PO Box 61" are no postcodes."""
        words, regions = self.words, {region.first for region in self.regions}
        for index, word in enumerate(words):
            following = words[index + 1] if index + 1 < len(words) else None
            leads = following and "\n" not in following.gap and "," not in following.gap
            if "#" in word.gap:
                yield index
            elif word.key in rules.UNITS or word.key in rules.BOXES:
                counted = index > 0 and word.joined and words[index - 1].numeric
                digits = following.text if following and leads and following.text.isdigit() else ""
                if counted and (not digits or len(digits) >= 4):
                    yield from (index - 1, index)
                elif index in regions or (index + 1 in regions and word.joined):  # Green Bay WI
                    continue
                elif following and leads and (following.numeric or len(following.text) <= 2):
                    yield from (index, index + 1)
                elif word.key in rules.UNITS and (word.text.islower() or "(" in word.gap):
                    yield index

    def _postcodes(self) -> Iterator[tuple[LocalityPhrase, list[CountryRules]]]:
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
            for shape, countries in _SHAPES:
                if match := shape.match(self._text, word.start):
                    fits.setdefault(match.end(), []).extend(countries)
            for end, countries in sorted(fits.items(), key=lambda fit: -fit[0]):
                last = max(i for i, inner in enumerate(self.words) if inner.start < end)
                code = self._text[word.start : end]
                covered = max(covered, last)
                yield LocalityPhrase(code, code, first, last), countries

    @staticmethod
    def _continues_code(word: AddressWord, before: AddressWord) -> bool:
        """As the last digits of "SKU12345" and "13-6572" do."""
        return before.key not in _CODE_LEADS if not word.gap else word.gap == "-" and before.numeric

    def _name_runs(self) -> Iterator[range]:
        """Stretches of capitalised words. A region's or country's code parts them."""
        taken = set(self._units)
        for code, _ in self.postcodes:
            taken.update(range(code.first, code.last + 1))
            if self.prefix_of(code):
                taken.add(code.first - 1)
        taken.update(p.first for p in (*self.regions, *self.countries) if len(p.key) <= 3)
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
        """Each run, its beginnings and its ends, the longest first."""
        after_names = {phrase.first for phrase in (*self.regions, *self.countries)}
        limit = (
            self.postcodes[-1][0].last + MAX_WORDS_AFTER_POSTCODE if self.postcodes else MAX_WORDS
        )
        for run in self._runs:
            stops = [stop for stop in run[1:] if stop in after_names] + [run.stop]
            spans = {(first, stop): first == run.start for stop in stops for first in run}
            # What follows a town is often its district's letter: København K.
            spans = {(run.start, i): len(self.words[i].text) <= 2 for i in run[1:]} | spans
            for (first, stop), whole in sorted(spans.items(), key=lambda s: s[0][0] - s[0][1]):
                if 0 < stop - first <= MAX_NAME_WORDS and first <= limit:
                    yield self._phrase(first, stop - 1, whole)

    def prefix_of(self, code: LocalityPhrase) -> str | None:
        """The "D" of "D-10115"."""
        if code.first == 0 or self.words[code.first].gap not in ("-", "–", " - ", "- ", " ", ""):
            return None
        before = self.words[code.first - 1]
        return before.key if before.key in _PREFIXES and before.text.isupper() else None

    def is_alone(self, code: LocalityPhrase) -> bool:
        """Whether a postcode follows the street directly, and nothing follows the postcode."""
        after = self.words[code.last + 1 : code.last + 2]
        return (
            code.first == 0 and "\n" not in self.words[0].gap and not any(w.joined for w in after)
        )

    def goes_on_before(self, phrase: LocalityPhrase) -> bool:
        """Whether the street's name runs into other words: "Wall Street Journal, New York"."""
        word = self.words[0]
        is_expected = word.key in _SMALL_WORDS or word.key in rules.DIRECTIONS or word.numeric
        return phrase.first > 0 and word.gap == " " and not is_expected

    def runs_before(self, phrase: LocalityPhrase) -> int:
        """How many other names, lines and stray words stand between the street and the phrase."""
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
        return "\n" not in self.words[code.first].gap and any(
            r.stop == code.first for r in self._runs
        )

    def lines_before(self, phrase: LocalityPhrase) -> int:
        """A line that ends in a comma goes on, and is not counted."""
        gaps = [word.gap for word in self.words[: phrase.first + 1]]
        return sum(["\n" in gap and "," not in gap for gap in gaps])

    def fills_part(self, name: LocalityPhrase) -> bool:
        """Whether nothing but a district's number or letter follows it before a separator."""
        after = self.words[name.last + 1 : name.last + 2]
        return not any(word.joined and len(word.text) > 3 for word in after) and not (
            not after and _GOES_ON.match(self._text, self.words[name.last].end)
        )

    def has_region_before(self, code: LocalityPhrase) -> bool:
        return any(region.last == code.first - 1 for region in self.regions)

    def has_box_before(self, phrase: LocalityPhrase) -> bool:
        return any(word.key in rules.BOXES for word in self.words[: phrase.first])

    def is_near(self, name: LocalityPhrase, code: LocalityPhrase) -> bool:
        if name.first > code.last:
            ends_line = "\n" in self.words[name.first].gap and self._has_name_before(code)
            return name.first == code.last + 1 and not (ends_line and code.text.isdigit())
        between = self._between(name, code)
        runs = sum(run.start in between for run in self._runs)
        return runs <= MAX_RUNS_TO_POSTCODE and not any(
            self.words[i].numeric and len(self.words[i].text) > 2 for i in between
        )

    def after_district(
        self, code: LocalityPhrase, district: LocalityPhrase
    ) -> list[LocalityPhrase]:
        """The town in "80130, Kanervala, Joensuu"."""
        return [
            name
            for name in self.place_names
            if (district.first, name.first) == (code.last + 1, district.last + 1)
            and name.whole
            and self.words[name.first].gap == ", "
        ]

    def is_in_place(
        self,
        name: LocalityPhrase,
        country: CountryRules,
        code: LocalityPhrase,
        region: LocalityPhrase | None,
    ) -> bool:
        """Whether the name stands where this country writes the town."""
        if name.first > code.last:
            return not country.town_first and name.first == code.last + 1
        between = self._between(name, code)
        if region and region.first in between:
            return region.first == between.start
        return not between and (country.town_first or not country.languages)

    def is_whole_name(
        self, name: LocalityPhrase, country: CountryRules, code: LocalityPhrase | None
    ) -> bool:
        """Whether a name that the gazetteer lacks may be taken for the town by its place alone."""
        region = self.region_beside([name], country, name)
        if not name.whole or any(name.key == p.key for p in (*self.regions, *self.countries)):
            return False
        if len(name.text) <= MAX_CODE_LETTERS and name.text.isupper() and not region:
            return False
        if code is None:
            return region is not None and region.first > name.last
        line_apart = "\n" in self.words[max(name.first, code.first)].gap and not region
        digits_apart = line_apart and not country.distinctive
        return self.is_in_place(name, country, code, region) and not digits_apart

    def region_beside(
        self, parts: Iterable[LocalityPhrase], country: CountryRules, name: LocalityPhrase | None
    ) -> LocalityPhrase | None:
        regions = [r for r in self.regions if r.first not in self._units]
        others = [r for r in regions if not name or r.last < name.first or r.first > name.last]
        return self._beside(others, list(parts), country)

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
            if country.code in phrase.countries and any(
                not self._between(phrase, part) for part in parts
            ):
                return phrase
        return None


_COUNTRY_CODES = {name: (code,) for name, code in rules.COUNTRY_NAMES.items()}
_PREFIXES = frozenset().union(*[country.prefixes for country in rules.COUNTRIES.values()])
_CODE_LEADS = _PREFIXES.union(rules.REGIONS)
