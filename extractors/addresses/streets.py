"""The ways to read the words beside a number as a street's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.numbers import HouseNumber
from extractors.addresses.rules import StreetType
from extractors.addresses.words import Word, written
from gazetteer.lookup import Lookup

MAX_NAME_WORDS = 7
MAX_BARE_NAME_WORDS = 4
MIN_COMPOUND_STEM = 3
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th|d|e|er|re|eme)")
_ENDING = re.compile(rf".{{{MIN_COMPOUND_STEM},}}?({'|'.join(map(re.escape, rules.TYPE_ENDINGS))})")
_STREET_CASES = tuple(rules.STREET_CASES)


@dataclass(frozen=True, slots=True)
class Street:
    name: str
    number: HouseNumber | None
    start: int
    end: int
    """Of the name and the number together."""
    type: StreetType | None
    clues: tuple[Clue, ...]

    @property
    def is_sure(self) -> bool:
        return self.type is not None and self.type.sure

    @property
    def number_first(self) -> bool:
        return self.number is not None and self.number.start == self.start

    def with_clue(self, clue: Clue) -> "Street":
        return replace(self, clues=(*self.clues, clue))

    @property
    def is_bare(self) -> bool:
        """Nothing in the name says that it is a street's."""
        return self.type is None and evidence.KNOWN_STREET not in self.clues


@lru_cache(maxsize=4096)
def compound_type(key: str) -> StreetType | None:
    match = _ENDING.fullmatch(key)
    return rules.TYPE_ENDINGS[match[1]] if match else None


def uninflected(word: Word) -> Word:
    """ "Torikadulla" as "Torikatu"."""
    lower = word.text.lower()
    if not lower.endswith(_STREET_CASES):
        return word
    ending = next(ending for ending in _STREET_CASES if lower.endswith(ending))
    text = word.text[: -len(ending)] + rules.STREET_CASES[ending]
    text = text.upper() if word.text.isupper() else word.text[0] + text[1:]
    return Word(text, rules.key_of(text), word.start, word.end, word.gap, word.joined)


def type_of(name: Sequence[Word]) -> tuple[StreetType | None, Clue | None]:
    """The surest street type in its proper place in the name."""
    core = _without_suffixes(name)
    compound = compound_type(core[-1].key)
    if compound and compound.sure:
        return compound, evidence.COMPOUND_TYPE
    found = [compound]
    if len(core) > 1:
        found.append(rules.TYPES_AFTER.get(core[-1].key))
    if len(name) > 1:
        lead = name[1] if len(name) > 2 and _may_precede_type(name[0]) else name[0]
        found += [rules.TYPES_BEFORE.get(word.key) for word in (name[0], lead)]
    types = [kind for kind in found if kind]
    if not types:
        return None, None
    sure = [kind for kind in types if kind.sure]
    languages = frozenset().union(*[kind.languages for kind in sure or types])
    return StreetType(languages, bool(sure)), evidence.SURE_TYPE if sure else evidence.WEAK_TYPE


def _may_precede_type(word: Word) -> bool:
    return word.key in rules.DIRECTIONS or word.numeric


def _without_suffixes(name: Sequence[Word]) -> Sequence[Word]:
    """Without a direction or a route number after the type: "Hwy 30 W"."""
    if len(name) > 2 and name[-1].key in rules.DIRECTIONS:
        name = name[:-1]
    if len(name) > 2 and name[-1].numeric and name[-2].key in rules.ROUTES:
        name = name[:-1]
    return name


def street(name: Sequence[Word], number: HouseNumber | None, clues: Sequence[Clue]) -> Street:
    """Weighs one choice of name."""
    kind, type_clue = type_of(name)
    found = [*clues, type_clue] if type_clue else [*clues]
    if not _has_capitals(name):
        found.append(evidence.LOWER_CASE)
    if number is None:
        found.append(evidence.NO_NUMBER)
        return Street(written(name), None, name[0].start, name[-1].end, kind, tuple(found))
    number_first = number.start < name[0].start
    if kind and not kind.languages & (rules.NUMBER_FIRST if number_first else rules.NUMBER_LAST):
        found.append(evidence.UNUSUAL_ORDER)
    if number.may_be_year and not (number_first and kind and kind.sure):
        found.append(evidence.YEAR)
    start, end = min(number.start, name[0].start), max(number.end, name[-1].end)
    return Street(written(name), number, start, end, kind, tuple(found))


def _has_capitals(name: Sequence[Word]) -> bool:
    """Whether it is written as a name: "rue de la Paix" is, "ways to Main Street" is not."""
    return any(word.capitalised for word in name) and all(
        word.name_like or word.numeric or _is_type(word) for word in name
    )


def _is_type(word: Word) -> bool:
    return word.key in rules.TYPES_AFTER or word.key in rules.TYPES_BEFORE


def names_after(
    number: HouseNumber, words: Sequence[Word], lookup: Lookup, clues: Sequence[Clue]
) -> Iterator[Street]:
    """Each place where the name after a number could end. The town often follows unseparated."""
    name = _leading_name(words)
    if not name:
        return
    known = {stop for start, stop in lookup.street_spans([w.text for w in name]) if start == 0}
    stops = [stop for stop in range(len(name), 0, -1) if name[stop - 1].key not in _NEVER_LAST]
    typed = [stop for stop in stops if _ends_in_type(name[:stop])]
    if not any(type_of(name[:stop])[1] is evidence.SURE_TYPE for stop in typed):
        longest = MAX_NAME_WORDS if _is_type(name[0]) else MAX_BARE_NAME_WORDS
        typed += [stop for stop in stops if stop <= longest]
    for stop in sorted(known.union(typed), reverse=True):
        found = [*clues, evidence.KNOWN_STREET] if stop in known else [*clues]
        if stop == len(name):
            found.append(evidence.WHOLE_NAME)
        yield street(name[:stop], number, found)


_NEVER_LAST = rules.CONNECTORS - rules.DIRECTIONS - rules.TYPES_AFTER.keys()


def _ends_in_type(name: Sequence[Word]) -> bool:
    core = _without_suffixes(name)
    return len(core) > 1 and core[-1].key in rules.TYPES_AFTER


def _leading_name(words: Sequence[Word]) -> Sequence[Word]:
    """As many of the first words as could belong to one name."""
    for index, word in enumerate(words[:MAX_NAME_WORDS]):
        after_type = index > 0 and words[index - 1].key in rules.TYPES_AFTER
        if index and not word.joined and not (after_type and _is_quadrant(word)):
            return words[:index]
        if word.numeric and not _is_number_in_name(words, index):
            return words[:index]
        if index and _starts_unit(words, index):
            return words[:index]
    return words[:MAX_NAME_WORDS]


def _is_quadrant(word: Word) -> bool:
    """ "3rd St., SW"."""
    return word.key in rules.DIRECTIONS and len(word.key) == 2 and "\n" not in word.gap


def _is_number_in_name(words: Sequence[Word], index: int) -> bool:
    """ "9th Street", "West 116 Street", "Highway 30", "rue du 8 Mai 1945"."""
    word, following = words[index], words[index + 1 : index + 2]
    if _ORDINAL.fullmatch(word.key):
        return not any(after.key in rules.UNITS for after in following)
    before = words[index - 1].key if index else ""
    if before in rules.ROUTES:
        return len(word.text) <= 4 and not any(after.key in rules.UNITS for after in following)
    if not word.text.isdigit() or len(word.text) > 4:
        return False
    if index > 2 and words[index - 2].numeric and words[0].key in rules.TYPES_BEFORE:
        return True
    return any(
        after.joined
        and (
            (index <= 1 and (after.key in rules.TYPES_AFTER or after.key in rules.DIRECTIONS))
            and (index == 0 or before in rules.DIRECTIONS)
            or (before in rules.CONNECTORS and not after.numeric)
        )
        for after in following
    )


def _starts_unit(words: Sequence[Word], index: int) -> bool:
    """ "Suite 200" does; the second word of "Birch Bay Drive" does not."""
    if words[index].key in rules.BOXES | {"po"}:
        return not any(_is_type(word) for word in words[index + 1 : index + 3])
    following = words[index + 1 : index + 2]
    return words[index].key in rules.UNITS and all(
        word.numeric or len(word.text) == 1 or not word.joined for word in following
    )


def names_before(
    number: HouseNumber, run: Sequence[Word], lookup: Lookup, clues: Sequence[Clue]
) -> Iterator[Street]:
    """The name that ends before a number. A firm's name often stands unseparated before it."""
    words = [*run[-MAX_NAME_WORDS:-1], uninflected(run[-1])]
    spans = lookup.street_spans([word.text for word in words])
    known = min((start for start, stop in spans if stop == len(words)), default=None)
    start = _name_start(words)
    if known is not None and (start is None or known <= start or not _is_type(words[start])):
        yield street(words[known:], number, [*clues, evidence.KNOWN_STREET])
    elif start is not None:
        whole = [] if words[start].joined else [evidence.WHOLE_NAME]
        yield street(words[start:], number, [*clues, *whole])


def _name_start(words: Sequence[Word]) -> int | None:
    last = len(words) - 1
    if (start := _leading_type(words)) is not None:
        return start
    if words[last].numeric:
        return None
    whole = _capitalised_start(words)
    kind = rules.TYPES_AFTER.get(words[last].key)
    if kind and last > 0 and not words[last - 1].numeric:
        one_word = words[last - 1].key.endswith(rules.ONE_WORD_NAMES) or "-" in words[last - 1].key
        if not one_word and whole < last and not words[whole].joined:
            return whole
        return _qualified_start(words, last - 1)
    compound = compound_type(words[last].key)
    if compound and compound.sure and not compound.languages <= rules.LONG_COMPOUNDS:
        return _qualified_start(words, last)
    if whole <= last and not words[whole].joined:
        return whole
    return _qualified_start(words, last) if words[last].capitalised or compound else None


def _leading_type(words: Sequence[Word]) -> int | None:
    """Where "Via Roma" or "An der Alster" begins: at a sure type, or else a capitalised one."""
    starts = [
        (kind.sure, index)
        for index, word in enumerate(words[:-1])
        if (kind := rules.TYPES_BEFORE.get(word.key))
        and (kind.sure or (word.capitalised and _has_capitals(words[index + 1 :])))
        and not any(_ends_address(words, later) for later in range(index + 1, len(words)))
    ]
    if not starts:
        return None
    sure, start = min(starts, key=lambda found: (not found[0], found[1]))
    compound = compound_type(words[-1].key)
    if compound and compound.sure and not sure and (words[start].joined or start < len(words) - 3):
        return None
    return start - 1 if start and _is_type(words[start - 1]) else start


def _ends_address(words: Sequence[Word], index: int) -> bool:
    """Numbers inside a name are dates and ordinals: "Via 20 Settembre", "Straße des 17. Juni"."""
    word = words[index]
    leads = word.numeric and (_is_type(words[index - 1]) or words[index - 1].key in rules.CONNECTORS)
    return word.numeric and (not leads or index == len(words) - 1)


def _capitalised_start(words: Sequence[Word]) -> int:
    start = len(words)
    while start > max(0, len(words) - MAX_BARE_NAME_WORDS) and words[start - 1].name_like:
        start -= 1
    while start < len(words) and not words[start].capitalised:
        start += 1
    return start


def _qualified_start(words: Sequence[Word], start: int) -> int:
    """Takes in "Große" and initials, which belong to the name wherever they stand."""
    while start and (words[start - 1].key in rules.QUALIFIERS or _is_initial(words[start - 1])):
        start -= 1
    return start


def _is_initial(word: Word) -> bool:
    return word.text.isupper() and (len(word.text) == 1 or "." in word.text)
