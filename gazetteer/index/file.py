"""The index file: prefix tries and columns of integers, read in place through a memory map.

A file is `MAGIC`, the length of a JSON header, the header, and then the sections that it lists.
"""

import json
import mmap
import os
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import marisa_trie

from gazetteer.errors import DamagedIndexError
from gazetteer.names.keys import edits

MAGIC = b"MOPSIGAZ"
FORMAT = 1
TRIE = "trie"
_HEADER_START = len(MAGIC) + 8
_ALIGNMENT = 8  # marisa reads 64-bit words straight from the map.

# The kind is TRIE, or the `struct` code of a column's integers.
Section = tuple[str, bytes]


def write_index(path: Path, sections: Mapping[str, Section]) -> None:
    layout, offset = {}, 0
    for name, (kind, data) in sections.items():
        layout[name] = [kind, offset, len(data), zlib.crc32(data)]
        offset += len(data) + -len(data) % _ALIGNMENT
    header = json.dumps({"format": FORMAT, "size": offset, "sections": layout}).encode()
    header += b" " * (-len(header) % _ALIGNMENT)
    with path.open("wb") as file:
        file.write(MAGIC + len(header).to_bytes(4, "little") + _checksum(header) + header)
        for _, data in sections.values():
            file.write(data)
            file.write(bytes(-len(data) % _ALIGNMENT))
        file.flush()
        os.fsync(file.fileno())


def _checksum(header: bytes) -> bytes:
    return zlib.crc32(header).to_bytes(4, "little")


class IndexFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
                self.written_ns = os.fstat(file.fileno()).st_mtime_ns
        except (FileNotFoundError, ValueError) as error:
            raise DamagedIndexError(path, "it is missing or empty") from error
        length = int.from_bytes(content[len(MAGIC) : len(MAGIC) + 4], "little")
        raw_header = bytes(content[_HEADER_START : _HEADER_START + length])
        if content[len(MAGIC) + 4 : _HEADER_START] != _checksum(raw_header) or not length:
            raise DamagedIndexError(path, "its header is unreadable")
        header = json.loads(raw_header)
        if header["format"] != FORMAT:
            raise DamagedIndexError(path, "another release of Mopsi wrote it")
        self._body = content[_HEADER_START + length :]
        self._layout = header["sections"]
        if len(self._body) != header["size"]:
            raise DamagedIndexError(path, "its length is wrong")

    def verify(self) -> None:
        for name in self._layout:
            self._checked(name)

    def column(self, name: str) -> Sequence[int]:
        kind, offset, length, _ = self._layout[name]
        column: Sequence[int] = self._body[offset : offset + length].cast(kind)
        return column

    def trie(self, name: str) -> marisa_trie.Trie:
        """Returns a trie after verifying it, since a damaged one would crash the process."""
        return marisa_trie.Trie().map(self._checked(name))

    def _checked(self, name: str) -> memoryview:
        _, offset, length, checksum = self._layout[name]
        data = self._body[offset : offset + length]
        if zlib.crc32(data) != checksum:
            raise DamagedIndexError(self.path, f"the checksum of its {name} is wrong")
        return data


class TextColumn:
    """A column with a text for each row. Each distinct text is stored once, in a trie."""

    def __init__(self, file: IndexFile, name: str) -> None:
        self._file = file  # The trie reads from its map.
        self._texts = file.trie(f"{name}.texts")
        self._ids = file.column(name)

    def __getitem__(self, row: int) -> str:
        text: str = self._texts.restore_key(self._ids[row])
        return text


class KeyIndex:
    """A prefix trie that gives each key's rows, in rising order."""

    def __init__(self, file: IndexFile, name: str) -> None:
        self._file = file
        self.trie = file.trie(f"{name}.keys")
        self._starts = file.column(f"{name}.starts")
        self._rows = file.column(f"{name}.rows")

    def __getitem__(self, key: str) -> Sequence[int]:
        found = self.trie.get(key)
        if found is None:
            return ()
        return self._rows[self._starts[found] : self._starts[found + 1]]

    def completions(self, prefix: str) -> Iterator[str]:
        keys: Iterator[str] = self.trie.iterkeys(prefix)
        return keys

    def typo_matches(self, key: str) -> set[str]:
        """Returns the keys that are one typo away."""
        return set(filter(self.trie.__contains__, edits(key)))
