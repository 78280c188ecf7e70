"""A file's bytes, unpacked if it is gzipped, with positions that one can come back to."""

import gzip
import io
import zlib
from collections import deque
from typing import IO, Any, NamedTuple

from search.archive.errors import WarcError

_GZIP_MAGIC = b"\x1f\x8b"
_READ_BYTES = 16_384
# Larger blocks pack better, but reading one record unpacks half a block in vain.
BLOCK_BYTES = 131_072
MAX_HEADER_BYTES = 1_000_000
CUT_SHORT = "is cut short"
DAMAGED = "is damaged"


class StreamPosition(NamedTuple):
    offset: int
    """A gzip member starts at this offset in the file."""
    skip: int
    """This many unpacked bytes are skipped from there."""


class Unpacked(io.BufferedReader):
    """Reads on from the file's position, and fails only when it needs a missing byte."""

    def __init__(self, file: IO[bytes]) -> None:
        self._members = _Members(file)
        self._record_start = 0
        super().__init__(self._members, _READ_BYTES * 4)

    def find_record(self) -> StreamPosition | None:
        """Skips blank lines and returns the next record's position, or None at the end."""
        ahead = self.peek(1)
        while ahead[:1].isspace():
            self.read(len(ahead) - len(ahead.lstrip()))
            ahead = self.peek(1)
        self._record_start = self.tell()
        if not ahead:
            return None
        return self._members.position_of(self._record_start)

    def readline(self, size: int | None = None, /) -> bytes:
        """Reads a header line with a size limit. warcio would read an endless one into memory."""
        line = super().readline(min(size or MAX_HEADER_BYTES, MAX_HEADER_BYTES))
        if self.tell() - self._record_start >= MAX_HEADER_BYTES:
            raise WarcError(DAMAGED)
        return line


class _Members(io.RawIOBase):
    """Unpacks gzip members and notes where each starts, which `gzip.GzipFile` does not tell."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._origin = file.tell()
        self._input = file.read(_READ_BYTES)
        self._gzipped = self._input.startswith(_GZIP_MAGIC)
        self._member: Any = None
        self._bytes_read = 0
        self._starts: deque[tuple[int, int]] = deque()

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._bytes_read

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
        self._bytes_read += len(data)
        return len(data)

    def _unpack(self, size: int) -> bytes:
        while True:
            self._input = self._input or self._file.read(_READ_BYTES)
            if self._member is None:
                if not self._input:
                    return b""
                self._member = zlib.decompressobj(zlib.MAX_WBITS | 16)
                self._starts.append((self._bytes_read, self._file.tell() - len(self._input)))
            is_out_of_input = not self._input
            try:
                data: bytes = self._member.decompress(self._input, size)
            except zlib.error:
                raise WarcError(DAMAGED) from None
            if self._member.eof:
                self._input, self._member = self._member.unused_data, None
            elif is_out_of_input and not data:
                raise WarcError(CUT_SHORT)
            else:
                self._input = self._member.unconsumed_tail
            if data:
                return data


def pack_block(block: bytes) -> bytes:
    """Returns one gzip member. The level is the fastest, as one process packs for all workers."""
    return gzip.compress(block, compresslevel=1, mtime=0)
