"""Estimates the memory and disk that a load needs, and compares them with what the server has.

A map's needs are multiples of the size of its PBF file, which is all that is known beforehand.
No whole large country has been loaded, so the factors come from small and generated maps.
"""

import shutil
from dataclasses import dataclass

from django.conf import settings

from search.runtime.memory import usable_memory

MB = 2**20

# benchmarks.memory gave 280 MB for a server with one worker, and 360 MB with two.
SERVER_MEMORY = 200 * MB
WORKER_MEMORY = 80 * MB
# benchmarks.loading gave 240 MB for the process that loads a dense map of 31 MB.
LOAD_MEMORY = 200 * MB
# Indexing takes about 60 bytes for each address and point of a street. Finland's 700 MB are
# thought to hold 8 million of those.
MAP_MEMORY_FACTOR = 0.7

# These are gone after a load: the download, and the nodes' positions (2.4 for Andorra).
TEMPORARY_DISK_FACTOR = 3.5
# These stay: the file's copy, its places in the database, and its index. Andorra takes 3.7 times
# its file, the centres of London and Helsinki 7.3 and 7.5, and a part of Manhattan 11.
STORED_DISK_FACTOR = 12
# The drawn map takes under half the file's size. The rest is room for building it.
TILES_DISK_FACTOR = 2
# A large town has some 150,000 of Overture's places within 10 km, of up to 4 KB each.
SURROUNDINGS_DISK = 600 * MB


@dataclass(frozen=True, slots=True)
class Resources:
    """Holds bytes of memory and of disk, which a server has or a load needs."""

    memory: int
    disk: int

    def hold(self, need: "Resources") -> bool:
        return need.memory <= self.memory and need.disk <= self.disk


def server_resources() -> Resources:
    return Resources(usable_memory(_server_memory()), shutil.disk_usage(settings.MOPSI_HOME).free)


def surroundings_need() -> Resources:
    return Resources(_server_memory() + LOAD_MEMORY, SURROUNDINGS_DISK)


def map_need(file_bytes: int, is_updated: bool) -> Resources:
    memory = _server_memory() + LOAD_MEMORY + MAP_MEMORY_FACTOR * file_bytes
    return Resources(round(memory), round(_disk_factor(is_updated) * file_bytes))


def max_upload_bytes(server: Resources) -> int:
    """Returns the size of the largest map file that fits."""
    by_memory = (server.memory - _server_memory() - LOAD_MEMORY) / MAP_MEMORY_FACTOR
    by_disk = server.disk / _disk_factor(is_updated=False)
    return max(0, int(min(by_memory, by_disk)))


def _disk_factor(is_updated: bool) -> float:
    factor = TEMPORARY_DISK_FACTOR + STORED_DISK_FACTOR + TILES_DISK_FACTOR
    if is_updated:
        factor += STORED_DISK_FACTOR  # The old release stays until the new one is whole.
    return factor


def _server_memory() -> int:
    workers: int = settings.MOPSI_WORKERS
    return SERVER_MEMORY + WORKER_MEMORY * workers
