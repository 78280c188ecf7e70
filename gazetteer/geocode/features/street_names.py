"""Finds the keys of the streets that typed words may name."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from gazetteer.geocode.features.name_costs import (
    MAX_TYPO_CHARS,
    MIN_PREFIX_TYPO_CHARS,
    PARTIAL_COST,
    TYPO_COST,
    Typed,
    prefix_cost,
    words_cost,
)
from gazetteer.index.combined import CombinedIndex
from gazetteer.index.tables import StreetTable
from gazetteer.names.keys import (
    STREET_ENDINGS,
    STREET_WORDS,
    edits,
    street_key,
    street_prefix_key,
    words_of,
)

MIN_PREFIX_CHARS = 3
MIN_INNER_WORD_CHARS = 4
MIN_TYPED_ENDING_CHARS = 2
MAX_COMPLETIONS = 1_000
MAX_INNER_MATCHES = 300


class StreetNames:
    def __init__(self, index: CombinedIndex) -> None:
        self._index = index
        self.keys = lru_cache(maxsize=32)(self._keys)

    def _keys(self, typed: Typed) -> dict[str, float]:
        """Returns the keys with their costs."""
        if len(typed.text) > 2 * MAX_TYPO_CHARS:
            return {}
        if typed.typos:
            found = [*self._misspelt(typed)]
        else:
            found = [*self._spelt_so(typed), *self._with_words(typed)]
        costs: dict[str, float] = {}
        for key, cost in sorted(found, key=lambda each: (each[1], each[0])):
            costs.setdefault(key, cost)
        return costs

    def _spelt_so(self, typed: Typed) -> Iterator[tuple[str, float]]:
        for key in self._index.street_keys(typed.text):
            if self._index.has_street(key):
                yield key, 0
        length = len(street_prefix_key(typed.text))
        if not typed.unfinished or length < MIN_PREFIX_CHARS:
            return
        for beginning in _beginnings(typed.text):
            for key in self._completions(beginning):
                yield key, max(PARTIAL_COST, prefix_cost(length, len(key)))

    def _misspelt(self, typed: Typed) -> Iterator[tuple[str, float]]:
        beginning = street_prefix_key(typed.text)
        if not MIN_PREFIX_TYPO_CHARS <= len(beginning) <= MAX_TYPO_CHARS:
            return
        for name in self._index.street_typo_matches(typed.text):
            yield street_key(name), TYPO_COST
        # A typo in a word that keys abbreviate hides the abbreviation: "Bulevard".
        words = words_of(typed.text)
        for at, word in enumerate(words):
            if len(word) >= MIN_PREFIX_TYPO_CHARS:
                for corrected in edits(word) & STREET_WORDS.keys():
                    text = " ".join([*words[:at], corrected, *words[at + 1 :]])
                    for key, cost in self._spelt_so(Typed(text, typed.unfinished)):
                        yield key, TYPO_COST + cost
        if typed.unfinished:
            for corrected in edits(beginning):
                for key in self._completions(corrected):
                    yield key, TYPO_COST + max(PARTIAL_COST, prefix_cost(len(beginning), len(key)))

    def _completions(self, beginning: str) -> Iterator[str]:
        for table in self._index.streets:
            yield from islice(table.names.completions(beginning), MAX_COMPLETIONS)

    def _with_words(self, typed: Typed) -> Iterator[tuple[str, float]]:
        """Yields the streets that have the words among others: "Via Giolitti" has a first name."""
        words = [street_key(word) for word in words_of(typed.text)]
        longest = max(words, key=len, default="")
        if len(longest) < MIN_INNER_WORD_CHARS:
            return
        for table, listed in self._listed_keys:
            for key in islice(_lines_with(longest, listed), MAX_INNER_MATCHES):
                if all(word in key for word in words):
                    name = table[table.names[key][0]].street
                    own_words = [street_key(word) for word in words_of(name)]
                    cost = words_cost(words, own_words, typed.unfinished)
                    if cost is not None:
                        yield key, cost

    @cached_property
    def _listed_keys(self) -> list[tuple[StreetTable, str]]:
        """Returns each table's keys as lines of one text. A trie finds only their beginnings."""
        listed = []
        for table in self._index.streets:
            listed.append((table, "\n".join(["", *table.names.completions(""), ""])))
        return listed


def _lines_with(word: str, text: str) -> Iterator[str]:
    at = text.find(word)
    while at >= 0:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        yield text[start:end]
        at = text.find(word, end)


def _beginnings(text: str) -> set[str]:
    """Returns how a key may begin. Keys abbreviate what "Baker Stre" and "Pontstra" end with."""
    *whole, last = words_of(text)
    endings = {last}
    for word in STREET_WORDS:
        if word.startswith(last) and (whole or len(last) >= MIN_INNER_WORD_CHARS):
            endings.add(word)
    for ending in STREET_ENDINGS:
        for length in range(MIN_TYPED_ENDING_CHARS, len(ending)):
            if last.endswith(ending[:length]) and (whole or len(last) > length):
                endings.add(last + ending[length:])
    keys = {street_key(" ".join([*whole, ending])) for ending in endings}
    return {street_prefix_key(text), *keys}
