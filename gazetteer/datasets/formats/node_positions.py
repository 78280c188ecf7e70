"""Keeps the positions of an OpenStreetMap file's nodes on disk: a country has a hundred million."""

import ctypes
import mmap
import sys
from pathlib import Path

import osmium
import psutil

MAX_RESIDENT_BYTES = 64 * 2**20
USES_BETWEEN_CHECKS = 25


class NodePositions:
    """osmium maps the file into memory, where each page that it has once touched would stay."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self.table = osmium.index.create_map(f"sparse_file_array,{self._path}")
        self._uses = 0
        self._process = psutil.Process()
        self._other_bytes = self._mapped_bytes()

    def note_use(self) -> None:
        """Gives the pages back once they are many. Call it for each way that is read."""
        self._uses += 1
        if self._uses % USES_BETWEEN_CHECKS:
            return
        if self._mapped_bytes() - self._other_bytes > MAX_RESIDENT_BYTES:
            _release(self._path)
            self._other_bytes = self._mapped_bytes()

    def _mapped_bytes(self) -> int:
        """Returns how much of this process's memory is files. Only Linux tells."""
        return getattr(self._process.memory_info(), "shared", 0)


def _release(path: Path) -> None:
    """Unmaps the file's pages. They lose nothing, and come back from the system's cache."""
    if sys.platform == "linux":
        for line in Path("/proc/self/maps").read_bytes().splitlines():
            if line.endswith(bytes(path)):
                start, end = (int(edge, 16) for edge in line.split()[0].split(b"-"))
                size = ctypes.c_size_t(end - start)
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), size, mmap.MADV_DONTNEED)
