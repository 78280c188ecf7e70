"""A job's own process. It is given the job's id, the function to call, and the runner's pid."""

import signal
import sys

import django

from search.jobs.process import DATABASE_AWAY
from search.runtime.processes import end_with_parent, prefer_killing_this_process

OOM_SCORE = 900
"""When memory runs out, Linux is to kill page workers first, then a job, and never the server."""


def _main(job_id: str, work_name: str, runner_pid: str) -> None:
    end_with_parent(int(runner_pid))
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
