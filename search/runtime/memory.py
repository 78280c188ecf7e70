"""Finds how much memory Mopsi may use, and gives back what it no longer needs."""

import ctypes
import platform
import sys
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

CGROUP_LIST = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")
V1_LIMIT_FILES = ("memory.limit_in_bytes",)
V2_LIMIT_FILES = ("memory.max", "memory.high")  # Past the second, a process is all but stopped.

GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def release_free_memory() -> None:
    if GLIBC:
        GLIBC.malloc_trim(0)


def usable_memory(own_bytes: int) -> int:
    """Returns the bytes that Mopsi may use in all, given how many it uses already."""
    machine = psutil.virtual_memory()
    limits = [machine.total, machine.available + own_bytes, *_cgroup_limits()]
    if sys.platform == "linux":
        for kind in (psutil.RLIMIT_AS, psutil.RLIMIT_DATA):
            limit, _ = psutil.Process().rlimit(kind)
            if limit != psutil.RLIM_INFINITY:
                limits.append(limit)
    return min(limits)


def _cgroup_limits() -> list[int]:
    """Returns the limits that Docker, Kubernetes or systemd have set."""
    if not CGROUP_LIST.exists():
        return []
    limits = []
    for line in CGROUP_LIST.read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            limits += _limits_of(group, CGROUP_ROOT, V2_LIMIT_FILES)
        elif "memory" in controllers.split(","):
            limits += _limits_of(group, CGROUP_ROOT / "memory", V1_LIMIT_FILES)
    return limits


def _limits_of(group: str, root: Path, file_names: tuple[str, ...]) -> list[int]:
    """Reads the limits of a group and of all above it. In a container, the root is its own."""
    path = PurePosixPath(group.lstrip("/"))
    limits = []
    for folder in (path, *path.parents):
        for name in file_names:
            with suppress(OSError, ValueError):  # The file is missing, or says "max".
                limits.append(int((root / folder / name).read_text()))
    return limits
