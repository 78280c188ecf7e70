"""Runs the jobs of one kind in order, one at a time across all machines."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import OperationalError
from django.db.models import F
from filelock import FileLock, Timeout

from gazetteer.errors import GazetteerError
from search.errors import SearchError
from search.jobs.models import Job, JobState
from search.jobs.process import DATABASE_AWAY, run_in_process
from search.runtime.database import FULL, describe_fault

MAX_ATTEMPTS = 3
"""A job that keeps killing its worker must not be tried for ever."""
SECONDS_BETWEEN_REPORTS = 0.5

logger = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()
"""Jobs of different kinds take turns on a machine, so that their memory does not add up."""


class CancelledError(Exception):
    """The operator has cancelled the job."""


class NeedsAnswerError(Exception):
    """The job cannot go on until the operator answers the question in the message."""


class Reporter:
    """Takes what a running job tells the operator."""

    def __init__(self, job: Job) -> None:
        self.messages: list[str] = []
        self.warnings: list[str] = []
        self._running = Job.objects.filter(pk=job.pk, state=JobState.RUNNING)
        self._stage = ""
        self._next_report_at = 0.0

    def progress(self, stage: str, done: int, total: int | None) -> None:
        """Stores how far the job has come. Raises CancelledError if it has been cancelled."""
        now = time.monotonic()
        if stage == self._stage and now < self._next_report_at:
            return
        self._stage = stage
        self._next_report_at = now + SECONDS_BETWEEN_REPORTS
        with suppress(OperationalError):  # A busy database is no reason to lose the job.
            if not self._running.update(stage=stage, done=done, total=total):
                raise CancelledError

    def say(self, message: str) -> None:
        self.messages.append(message)

    def warn(self, warning: str) -> None:
        """Notes a problem that does not stop the job."""
        self.warnings.append(warning)


Work = Callable[[Job, Reporter], None]
"""Does one job. After a crash, it is called again for the same job.

It must be at the top of its module, since another process imports it by name.
"""


def run_in_order(kind: str, work: Work) -> None:
    """Runs the kind's jobs until none is left. Returns at once if another worker is doing so.

    The lock dies with its process, so whoever gets it may take over a job that is marked running.
    """
    queue = Job.objects.active().filter(kind=kind).order_by("id")
    lock = _worker_lock(kind)
    with suppress(Timeout):
        # The queue is looked at after each release, in case a worker was turned away meanwhile.
        while queue.exists():
            with lock, _one_at_a_time:
                job = queue.first()
                if job is None or not _begin(job):
                    continue
                if settings.HUEY["immediate"]:
                    run_job(job, work)
                elif run_in_process(job.pk, f"{work.__module__}.{work.__name__}") == DATABASE_AWAY:
                    return


def settle_cancelled(kind: str) -> None:
    """Marks as stopped the cancelled jobs whose worker died before it could."""
    stopping = Job.objects.filter(kind=kind, state=JobState.CANCELLED).exclude(stage="")
    if stopping.exists():
        with suppress(Timeout), _worker_lock(kind):
            stopping.update(stage="")


def _worker_lock(kind: str) -> FileLock:
    return FileLock(settings.MOPSI_HOME / f"{kind}-jobs.lock", timeout=0)


def _begin(job: Job) -> bool:
    """Counts an attempt, and says whether the job is to be run."""
    row = Job.objects.active().filter(pk=job.pk)
    if job.attempts >= MAX_ATTEMPTS:
        message = f"It was interrupted {MAX_ATTEMPTS} times. Is memory short?"
        row.update(state=JobState.FAILED, stage="", message=message)
        return False
    return bool(row.update(state=JobState.RUNNING, attempts=F("attempts") + 1))


def run_job(job: Job, work: Work) -> None:
    """Does a job that has been marked as running, and stores how it went."""
    reporter = Reporter(job)
    state = _attempt(job, work, reporter)
    row = Job.objects.filter(pk=job.pk)
    # A cancellation stands, unless it came too late to stop anything.
    if state not in (JobState.DONE, JobState.CANCELLED):
        row = row.exclude(state=JobState.CANCELLED)
    message = "\n".join(reporter.messages)
    row.update(state=state, stage="", message=message, warnings=reporter.warnings)
    Job.objects.filter(pk=job.pk).update(stage="")  # A cancelled job has now stopped, too.


def _attempt(job: Job, work: Work, reporter: Reporter) -> JobState:
    """Does the work, and returns the state in which that leaves the job."""
    try:
        work(job, reporter)
    except CancelledError:
        return JobState.CANCELLED
    except NeedsAnswerError as question:
        reporter.say(str(question))
        return JobState.ASKING
    except (GazetteerError, SearchError, OSError) as error:
        reporter.say(str(error))
        return JobState.FAILED
    except OperationalError as error:
        if describe_fault(error) != FULL:
            raise  # The database is locked or away. The job is resumed within a minute.
        reporter.say(FULL)
        return JobState.FAILED
    except Exception:
        logger.exception("The %s job %s failed.", job.kind, job)
        reporter.say("An unexpected error stopped it. The server's log has the details.")
        return JobState.FAILED
    return JobState.DONE
