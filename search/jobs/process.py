"""Runs a job in a process of its own, whose memory all goes back to the system when it ends.

The process is started afresh, since the job runner has threads and cannot fork safely.
"""

import os
import signal
import subprocess
import sys

import django

from search.runtime.processes import end_with_parent, prefer_killing_this_process

DATABASE_AWAY = 75
"""This exit status says that the job is to be resumed later."""
OOM_SCORE = 900
"""When memory runs out, Linux is to kill page workers first, then a job, and never the server."""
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
    command = [sys.executable, "-P", "-m", __name__, str(job_id), work_name]
    return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL).returncode


def _main(job_id: str, work_name: str) -> None:
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The runner answers Ctrl-C.
    prefer_killing_this_process(OOM_SCORE)
    django.setup()
    from django.db import OperationalError
    from django.utils.module_loading import import_string

    from search.jobs.models import Job
    from search.jobs.runner import run_job
    from search.runtime.database import report_fault

    try:
        run_job(Job.objects.get(pk=job_id), import_string(work_name))
    except OperationalError as error:
        report_fault(error)
        sys.exit(DATABASE_AWAY)


if __name__ == "__main__":
    _main(*sys.argv[1:])
