"""Finds where a street's name ends after its house number, or begins before it."""

import re
from collections.abc import Iterator, Sequence

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.street.numbers import HouseNumber
from extractors.addresses.street.scoring import (
    MAX_NAME_WORDS,
    Street,
    compound_type,
    has_capitals,
    is_false_street,
    is_type,
    known_start,
    scored_street,
    type_of,
    uninflected,
    without_suffixes,
)
from extractors.addresses.words import AddressWord, keys_of
from gazetteer.locales import languages
from gazetteer.lookup import Lookup

MAX_BARE_NAME_WORDS = 4
MAX_USUAL_NAME_WORDS = 3
MAX_ROUTE_DIGITS = 4
_ORDINAL = re.compile(
    rf"\d+(?:{languages.any_of('text.ordinal_suffixes')}"
    rf"|{languages.any_of('address.ordinal_suffixes')})"
)
_NEVER_LAST = (rules.CONNECTORS | rules.PREPOSITIONS) - rules.DIRECTIONS - rules.TYPES_AFTER.keys()


def names_after(
    number: HouseNumber, words: Sequence[AddressWord], lookup: Lookup, clues: Sequence[Clue]
) -> Iterator[Street]:
    """Yields a street for each word at which the name after a number could end.

    There may be several, since the town often follows without a separator.
    """
    name = _leading_name(words)
    if not name:
        return
    stops, typed = [], []
    for stop in range(len(name), 0, -1):
        if _ends_well(name[:stop]):
            stops.append(stop)
            if _ends_in_type(name[:stop]):
                typed.append(stop)
    # A known King Street is no reason to cut King Street West short.
    known = _known_stops(name, lookup, min_words=max(typed, default=0))
    if not any(_is_surely_typed(name[:stop]) for stop in typed):
        max_words = MAX_NAME_WORDS if is_type(name[0]) else MAX_BARE_NAME_WORDS
        typed += [stop for stop in stops if stop <= max_words]
    for stop in sorted(known.union(typed), reverse=True):
        found = list(clues)
        if stop in known:
            found.append(evidence.KNOWN_STREET)
        elif is_false_street(name[:stop]):
            continue
        if stop == len(name):
            found.append(evidence.WHOLE_NAME)
        yield scored_street(name[:stop], number, found)


def _known_stops(name: Sequence[AddressWord], lookup: Lookup, min_words: int) -> set[int]:
    """Returns the lengths in words of the known streets that the name begins with."""
    spans = lookup.street_spans([word.text for word in name])
    return {stop for start, stop in spans if start == 0 and stop >= min_words}


def _ends_well(name: Sequence[AddressWord]) -> bool:
    is_lettered = _is_initial(name[-1]) and name[0].key in rules.ROUTES  # Avenue A
    return name[-1].key not in _NEVER_LAST or is_lettered


def _ends_in_type(name: Sequence[AddressWord]) -> bool:
    core = without_suffixes(name)
    if len(core) > 1:
        return core[-1].key in rules.TYPES_AFTER
    return core[-1].key in rules.WHOLE_NAMES


def _is_surely_typed(name: Sequence[AddressWord]) -> bool:
    """Returns whether the name has a sure street type that cannot be a region's code.

    The CT of "Westheimer Hartford CT" may be a state as well as a court.
    """
    may_be_region = name[-1].text.isupper() and name[-1].key in rules.REGIONS
    return type_of(name)[1] is evidence.SURE_TYPE and not may_be_region


def _leading_name(words: Sequence[AddressWord]) -> Sequence[AddressWord]:
    """Returns as many of the first words as could belong to one street name."""
    for index, word in enumerate(words[:MAX_NAME_WORDS]):
        after_type = index > 0 and words[index - 1].key in rules.TYPES_AFTER
        if index and not word.joined and not (after_type and _is_quadrant(word)):
            return words[:index]
        if word.numeric and not _is_number_in_name(words, index):
            return words[:index]
        if index and _starts_unit(words, index):
            return words[:index]
    return words[:MAX_NAME_WORDS]


def _is_quadrant(word: AddressWord) -> bool:
    """Returns whether the word is a city's quadrant, as in "3rd St., SW"."""
    return word.key in rules.DIRECTIONS and len(word.key) == 2 and "\n" not in word.gap


def _is_number_in_name(words: Sequence[AddressWord], index: int) -> bool:
    """Returns whether the number at `index` is part of the street's name.

    It is in "9th Street", "West 116 Street", "Highway 30" and "rue du 8 Mai 1945".
    """
    word = words[index]
    before = after = ""
    if index:
        before = words[index - 1].key
    if index + 1 < len(words) and words[index + 1].joined:
        after = words[index + 1].key
    is_route = word.gap == "-" or (before in rules.ROUTES and before not in rules.FINAL_TYPES)
    if after in rules.UNITS and after not in rules.TYPES_AFTER and not is_route:
        return False
    if _ORDINAL.fullmatch(word.key):
        return True
    if len(word.text) > MAX_ROUTE_DIGITS:
        return False
    if before in rules.ROUTES or word.gap == "-":
        return True
    if words[0].key in rules.TYPES_BEFORE and index > 1:
        return words[index - 2].numeric or (before in rules.CONNECTORS and after.isalpha())
    if index == 1 and before in rules.DIRECTIONS:
        return after.isalpha()
    is_milestone = after in rules.MEASURES and any(map(is_type, words[2:3]))  # 23 Mile Road
    return index == 0 and (after in rules.TYPES_AFTER or after in rules.DIRECTIONS or is_milestone)


def _starts_unit(words: Sequence[AddressWord], index: int) -> bool:
    """Returns whether a unit begins at `index`, as in "Suite 200" but not "Birch Bay Drive"."""
    if words[index].key in rules.BOXES:
        return not any(is_type(word) for word in words[index + 1 : index + 3])
    if words[index].key not in rules.UNITS:
        return False
    if index + 1 == len(words):
        return True
    following = words[index + 1]
    return following.numeric or len(following.text) == 1 or not following.joined


def names_before(
    number: HouseNumber, run: Sequence[AddressWord], lookup: Lookup, has_full_stop: bool
) -> Street | None:
    """Returns the street that ends before a number, without a firm's name that runs into it."""
    words = [*run[-MAX_NAME_WORDS:-1], uninflected(run[-1])]
    known = known_start([word.text for word in words], lookup, has_full_stop)
    start = _name_start(words)
    if known is not None and (start is None or known <= start or not _leads_name(words[start])):
        start = known
    if start is None or (start != known and is_false_street(words[start:])):
        return None
    clues = []
    if start == known:
        clues.append(evidence.KNOWN_STREET)
    if not words[start].joined:
        clues.append(evidence.WHOLE_NAME)
    return scored_street(words[start:], number, clues)


def _leads_name(word: AddressWord) -> bool:
    """Returns whether the word makes it another street: Alte Poststraße is not Poststraße."""
    return word.key in rules.QUALIFIERS or word.key in rules.SURE_TYPES_BEFORE


def _name_start(words: Sequence[AddressWord]) -> int | None:
    """Returns the index at which the street name that ends the words begins."""
    last = len(words) - 1
    start = _leading_type(words)
    if start is not None:
        return start
    if words[last].numeric:
        return None
    compound = compound_type(words[last].key)
    if words[last].key in rules.TYPES_AFTER and last > 0 and not words[last - 1].numeric:
        last -= 1
        if words[last].key.endswith(rules.ONE_WORD_NAMES) or "-" in words[last].key:
            return _qualified_start(words, last)
    elif compound and compound.sure and not compound.languages <= rules.LONG_COMPOUNDS:
        return _qualified_start(words, last)
    elif not (compound or words[last].capitalised):
        return None
    elif last and words[last - 1].key in rules.QUALIFIERS:
        return _qualified_start(words, last)
    return _start_of_run(words, last)


def _start_of_run(words: Sequence[AddressWord], last: int) -> int:
    """Returns where the capitalised words up to `last` begin, leaving out a firm's name."""
    first = _capitalised_start(words[: last + 1])
    whole = _qualified_start(words, first)
    if whole > last or words[whole].joined:
        return _qualified_start(words, last)
    length = 0
    for word in words[first:]:
        if word.key not in rules.CONNECTORS:
            length += 1
    if length <= MAX_USUAL_NAME_WORDS or words[-1].key in rules.FINAL_TYPES:
        return whole
    is_before_type = last < len(words) - 1  # Then the two words are most often a person's name.
    return _qualified_start(words, last - is_before_type)


def _leading_type(words: Sequence[AddressWord]) -> int | None:
    """Returns where "Via Roma" or "An der Alster" begins. A sure type wins over a weak one."""
    starts = []
    for index, word in enumerate(words[:-1]):
        kind = rules.TYPES_BEFORE.get(word.key)
        if kind is None:
            continue
        if not (kind.sure or (word.capitalised and has_capitals(words[index + 1 :]))):
            continue
        if not any(_ends_address(words, later) for later in range(index + 1, len(words))):
            starts.append((not kind.sure, index))
    if not starts:
        return None
    weak, start = min(starts)
    compound = compound_type(words[-1].key)
    if weak and compound and compound.sure:
        small = rules.CONNECTORS | rules.QUALIFIERS
        if words[start].joined or not small.issuperset(keys_of(words[start + 1 : -1])):
            return None
    if start and is_type(words[start - 1]) and len(words[start - 1].key) > 1:
        return start - 1  # The name has two types in a row.
    return start


def _ends_address(words: Sequence[AddressWord], index: int) -> bool:
    """Returns whether the word is a number that ends an earlier address.

    A date or an ordinal inside a name does not: "Via 20 Settembre", "Straße des 17. Juni".
    """
    word = words[index]
    leads = word.numeric and (is_type(words[index - 1]) or words[index - 1].key in rules.CONNECTORS)
    return word.numeric and (not leads or index == len(words) - 1)


def _capitalised_start(words: Sequence[AddressWord]) -> int:
    start = len(words)
    while start > max(0, len(words) - MAX_BARE_NAME_WORDS) and words[start - 1].name_like:
        start -= 1
    while start < len(words) and not words[start].capitalised:
        start += 1
    return start


def _qualified_start(words: Sequence[AddressWord], start: int) -> int:
    """Moves the start back over initials and words such as "Große", which belong to the name."""
    while start and (words[start - 1].key in rules.QUALIFIERS or _is_initial(words[start - 1])):
        start -= 1
    return start


def _is_initial(word: AddressWord) -> bool:
    return word.text.isupper() and (len(word.text) == 1 or "." in word.text)
