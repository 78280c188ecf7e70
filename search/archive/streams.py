"""A file's bytes, unpacked if it is gzipped, with positions that one can come back to."""

import gzip
import io
import zlib
from collections import deque
from typing import IO, Any, NamedTuple

from search.archive.errors import WarcError

_GZIP_MARK = b"\x1f\x8b"
_READ_BYTES = 16_384
# Larger blocks pack better, but reading one record unpacks half a block in vain.
BLOCK_BYTES = 131_072
MAX_HEADER_BYTES = 1_000_000
CUT_SHORT = "is cut short"
DAMAGED = "is damaged"


class StreamPosition(NamedTuple):
    offset: int
    """In the file: where a gzip member starts."""
    skip: int
    """Unpacked bytes from there."""


class Unpacked(io.BufferedReader):
    """Reads from where `file` stands, and fails only when it needs a byte that is not there."""

    def __init__(self, file: IO[bytes]) -> None:
        self._members = _Members(file)
        self._record_start = 0
        super().__init__(self._members, _READ_BYTES * 4)

    def find_record(self) -> StreamPosition | None:
        """Passes the blank lines between records. None at the end of the file."""
        while (ahead := self.peek(1)) and ahead[:1].isspace():
            self.read(len(ahead) - len(ahead.lstrip()))
        self._record_start = self.tell()
        return self._members.position_of(self._record_start) if ahead else None

    def readline(self, size: int | None = None, /) -> bytes:
        """Only headers are read by line, and warcio would read endless ones into memory."""
        line = super().readline(min(size, MAX_HEADER_BYTES) if size else MAX_HEADER_BYTES)
        if self.tell() - self._record_start >= MAX_HEADER_BYTES:
            raise WarcError(DAMAGED)
        return line


class _Members(io.RawIOBase):
    """`gzip.GzipFile` does not tell where its members start, which random access needs."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._origin = file.tell()
        self._input = file.read(_READ_BYTES)
        self._gzipped = self._input.startswith(_GZIP_MARK)
        self._member: Any = None
        self._given = 0
        self._starts: deque[tuple[int, int]] = deque()

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._given

    def position_of(self, unpacked: int) -> StreamPosition:
        if not self._gzipped:
            return StreamPosition(self._origin + unpacked, 0)
        while len(self._starts) > 1 and self._starts[1][0] <= unpacked:
            self._starts.popleft()
        start, offset = self._starts[0]
        return StreamPosition(offset, unpacked - start)

    def readinto(self, buffer: Any) -> int:
        if self._gzipped:
            data = self._unpack(len(buffer))
        else:
            data = self._input[: len(buffer)] or self._file.read(len(buffer))
            self._input = self._input[len(buffer) :]
        buffer[: len(data)] = data
        self._given += len(data)
        return len(data)

    def _unpack(self, size: int) -> bytes:
        while True:
            self._input = self._input or self._file.read(_READ_BYTES)
            if self._member is None:
                if not self._input:
                    return b""
                self._member = zlib.decompressobj(zlib.MAX_WBITS | 16)
                self._starts.append((self._given, self._file.tell() - len(self._input)))
            starved = not self._input
            try:
                data: bytes = self._member.decompress(self._input, size)
            except zlib.error:
                raise WarcError(DAMAGED) from None
            if self._member.eof:
                self._input, self._member = self._member.unused_data, None
            elif starved and not data:
                raise WarcError(CUT_SHORT)
            else:
                self._input = self._member.unconsumed_tail
            if data:
                return data


def pack_block(block: bytes) -> bytes:
    """One gzip member. At the quickest level, since one process packs for all the workers."""
    return gzip.compress(block, compresslevel=1, mtime=0)
