"""Runs a job in a process of its own, whose memory all goes back to the system when it ends.

The process is started afresh, since the job runner has threads and cannot fork safely.
"""

import os
import subprocess
import sys

from django.conf import settings

DATABASE_AWAY = 75
"""This exit status says that the job is to be resumed later."""
ALLOCATOR_SETTINGS = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**20),
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
"""With these, glibc and pyarrow give large blocks back to the system as soon as they are freed."""


def run_in_process(job_id: int, work_name: str) -> int:
    """Does the job with the function of this dotted name, and returns the exit status."""
    # The process must import the same code as this one, whatever its working directory.
    environment = ALLOCATOR_SETTINGS | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    # One core is left for searches. On two cores a job then needs no workers, which saves 100 MB.
    environment["MOPSI_WORKERS"] = str(max(1, settings.MOPSI_WORKERS - 1))
    command = [sys.executable, "-P", "-m", "search.jobs", str(job_id), work_name, str(os.getpid())]
    return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL).returncode
