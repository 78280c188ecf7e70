"""Finds the streets that are mapped in Cyrillic or Greek by a name typed in Latin letters."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from gazetteer.index.file import KeyIndex
from gazetteer.locales import languages
from gazetteer.names.keys import words_of
from gazetteer.romanisation import FIRST_LETTERS, native_spellings

_TYPE_GROUPS = [words_of(group) for group in languages.phrases("streets.omitted_types")]
_TYPES = ("", *dict.fromkeys(group[0] for group in _TYPE_GROUPS))
_TYPED_TYPES = frozenset().union(*_TYPE_GROUPS)


class NativeStreets:
    """Walks the tries of the streets' keys, so an index needs no romanised keys of its own."""

    def __init__(self, indexes: Sequence[KeyIndex]) -> None:
        self._all_indexes = indexes
        self.keys = lru_cache(maxsize=1000)(self._keys)

    def _keys(self, name: str) -> list[str]:
        """Returns the keys that the name may stand for, with or without the word for a street."""
        if not self._indexes:
            return []
        words = words_of(name)
        whole = "".join(words)
        core = "".join(word for word in words if word not in _TYPED_TYPES)
        if not core:
            return []
        candidates = native_spellings(whole, self._is_prefix)
        for leading in _TYPES:
            for native in native_spellings(core, self._is_prefix, leading):
                candidates.update(native + trailing for trailing in _TYPES)
        return sorted(filter(self._is_key, candidates))

    @cached_property
    def _indexes(self) -> list[KeyIndex]:
        """Returns the indexes that have any street in those scripts."""
        found = []
        for index in self._all_indexes:
            if any(next(index.completions(letter), None) for letter in FIRST_LETTERS):
                found.append(index)
        return found

    def _is_prefix(self, text: str) -> bool:
        return any(next(index.completions(text), None) for index in self._indexes)

    def _is_key(self, text: str) -> bool:
        return any(text in index.trie for index in self._indexes)
