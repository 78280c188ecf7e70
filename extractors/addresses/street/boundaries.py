"""Where a street's name ends when it follows its number, and where it begins when it leads."""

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
    is_no_street,
    is_type,
    known_start,
    street,
    type_of,
    uninflected,
    without_suffixes,
)
from extractors.addresses.words import AddressWord
from gazetteer.locales import languages
from gazetteer.lookup import Lookup

MAX_BARE_NAME_WORDS = 4
USUAL_NAME_WORDS = 3
MAX_ROUTE_DIGITS = 4
_ORDINAL = re.compile(
    rf"\d+(?:{languages.any_of('text.ordinal_suffixes')}"
    rf"|{languages.any_of('address.ordinal_suffixes')})"
)
_NEVER_LAST = (rules.CONNECTORS | rules.PREPOSITIONS) - rules.DIRECTIONS - rules.TYPES_AFTER.keys()


def names_after(
    number: HouseNumber, words: Sequence[AddressWord], lookup: Lookup, clues: Sequence[Clue]
) -> Iterator[Street]:
    """Each place where the name after a number could end. The town often follows unseparated."""
    name = _leading_name(words)
    if not name:
        return
    known = {stop for start, stop in lookup.street_spans([w.text for w in name]) if start == 0}
    stops = [stop for stop in range(len(name), 0, -1) if _ends_well(name[:stop])]
    typed = [stop for stop in stops if _ends_in_type(name[:stop])]
    # A King Street somewhere is no reason to cut King Street West short.
    known = {stop for stop in known if stop >= max(typed, default=0)}
    if not any(_is_surely_typed(name[:stop]) for stop in typed):
        longest = MAX_NAME_WORDS if is_type(name[0]) else MAX_BARE_NAME_WORDS
        typed += [stop for stop in stops if stop <= longest]
    for stop in sorted(known.union(typed), reverse=True):
        if stop not in known and is_no_street(name[:stop]):
            continue
        found = [*clues, evidence.KNOWN_STREET] if stop in known else [*clues]
        if stop == len(name):
            found.append(evidence.WHOLE_NAME)
        yield street(name[:stop], number, found)


def _ends_well(name: Sequence[AddressWord]) -> bool:
    is_lettered = _is_initial(name[-1]) and name[0].key in rules.ROUTES  # Avenue A
    return name[-1].key not in _NEVER_LAST or is_lettered


def _ends_in_type(name: Sequence[AddressWord]) -> bool:
    core = without_suffixes(name)
    return core[-1].key in (rules.TYPES_AFTER if len(core) > 1 else rules.WHOLE_NAMES)


def _is_surely_typed(name: Sequence[AddressWord]) -> bool:
    """The CT of "Westheimer Hartford CT" may be a state as well as a court."""
    may_be_region = name[-1].text.isupper() and name[-1].key in rules.REGIONS
    return type_of(name)[1] is evidence.SURE_TYPE and not may_be_region


def _leading_name(words: Sequence[AddressWord]) -> Sequence[AddressWord]:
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


def _is_quadrant(word: AddressWord) -> bool:
    """As in "3rd St., SW"."""
    return word.key in rules.DIRECTIONS and len(word.key) == 2 and "\n" not in word.gap


def _is_number_in_name(words: Sequence[AddressWord], index: int) -> bool:
    """As in "9th Street", "West 116 Street", "Highway 30" and "rue du 8 Mai 1945"."""
    word, before = words[index], words[index - 1].key if index else ""
    after = next((w.key for w in words[index + 1 : index + 2] if w.joined), "")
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
    """The first word of "Suite 200" does; the second of "Birch Bay Drive" does not."""
    if words[index].key in rules.BOXES:
        return not any(is_type(word) for word in words[index + 1 : index + 3])
    following = words[index + 1 : index + 2]
    return words[index].key in rules.UNITS and all(
        word.numeric or len(word.text) == 1 or not word.joined for word in following
    )


def names_before(
    number: HouseNumber, run: Sequence[AddressWord], lookup: Lookup, has_full_stop: bool
) -> Street | None:
    """The name that ends before a number. A firm's name often stands unseparated before it."""
    words = [*run[-MAX_NAME_WORDS:-1], uninflected(run[-1])]
    known = known_start([word.text for word in words], lookup, has_full_stop)
    start = _name_start(words)
    if known is not None and (start is None or known <= start or not _leads_name(words[start])):
        start = known
    if start is None or (start != known and is_no_street(words[start:])):
        return None
    clues = [evidence.KNOWN_STREET] * (start == known)
    return street(words[start:], number, clues + [evidence.WHOLE_NAME] * (not words[start].joined))


def _leads_name(word: AddressWord) -> bool:
    """Alte Poststraße is not the Poststraße that the gazetteer knows."""
    return word.key in rules.QUALIFIERS or word.key in rules.SURE_TYPES_BEFORE


def _name_start(words: Sequence[AddressWord]) -> int | None:
    last = len(words) - 1
    if (start := _leading_type(words)) is not None:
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
    """The capitalised words up to `last`, unless a firm's name has run into them."""
    first = _capitalised_start(words[: last + 1])
    whole = _qualified_start(words, first)
    if whole > last or words[whole].joined:
        return _qualified_start(words, last)
    length = sum(word.key not in rules.CONNECTORS for word in words[first:])
    if length <= USUAL_NAME_WORDS or words[-1].key in rules.FINAL_TYPES:
        return whole
    is_before_type = last < len(words) - 1  # Then the two words are most often a person's name.
    return _qualified_start(words, last - is_before_type)


def _leading_type(words: Sequence[AddressWord]) -> int | None:
    """Where "Via Roma" or "An der Alster" begins: at a sure type, or else a capitalised one."""
    starts = [
        (not kind.sure, index)
        for index, word in enumerate(words[:-1])
        if (kind := rules.TYPES_BEFORE.get(word.key))
        and (kind.sure or (word.capitalised and has_capitals(words[index + 1 :])))
        and not any(_ends_address(words, later) for later in range(index + 1, len(words)))
    ]
    if not starts:
        return None
    weak, start = min(starts)
    compound = compound_type(words[-1].key)
    if weak and compound and compound.sure:
        small = rules.CONNECTORS | rules.QUALIFIERS
        if words[start].joined or any(word.key not in small for word in words[start + 1 : -1]):
            return None
    has_two_types = start and is_type(words[start - 1]) and len(words[start - 1].key) > 1
    return start - 1 if has_two_types else start


def _ends_address(words: Sequence[AddressWord], index: int) -> bool:
    """Numbers inside a name are dates and ordinals: "Via 20 Settembre", "Straße des 17. Juni"."""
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
    """Takes in "Große" and initials, which belong to the name wherever they stand."""
    while start and (words[start - 1].key in rules.QUALIFIERS or _is_initial(words[start - 1])):
        start -= 1
    return start


def _is_initial(word: AddressWord) -> bool:
    return word.text.isupper() and (len(word.text) == 1 or "." in word.text)
