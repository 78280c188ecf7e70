"""Runs the jobs of one kind in order, one at a time across all machines."""

import logging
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

MAX_ATTEMPTS = 3
"""A job that keeps killing its worker must not be tried for ever."""
SECONDS_BETWEEN_REPORTS = 0.5

logger = logging.getLogger(__name__)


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
"""Does one job. After a crash, it is called again for the same job."""


def run_in_order(kind: str, work: Work) -> None:
    """Runs the kind's jobs until none is left. Returns at once if another worker is doing so.

    The lock dies with its process, so whoever gets it may take over a job that is marked running.
    """
    queue = Job.objects.active().filter(kind=kind).order_by("id")
    lock = _worker_lock(kind)
    with suppress(Timeout):
        # The queue is looked at after each release, in case a worker was turned away meanwhile.
        while queue.exists():
            with lock:
                job = queue.first()
                if job:
                    _run(job, work)


def settle_cancelled(kind: str) -> None:
    """Marks as stopped the cancelled jobs whose worker died before it could."""
    stopping = Job.objects.filter(kind=kind, state=JobState.CANCELLED).exclude(stage="")
    if stopping.exists():
        with suppress(Timeout), _worker_lock(kind):
            stopping.update(stage="")


def _worker_lock(kind: str) -> FileLock:
    return FileLock(settings.MOPSI_HOME / f"{kind}-jobs.lock", timeout=0)


def _run(job: Job, work: Work) -> None:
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
    if job.attempts >= MAX_ATTEMPTS:
        reporter.say(f"It was interrupted {MAX_ATTEMPTS} times. Is memory short?")
        return JobState.FAILED
    row = Job.objects.active().filter(pk=job.pk)
    if not row.update(state=JobState.RUNNING, attempts=F("attempts") + 1):
        return JobState.CANCELLED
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
    except OperationalError:
        raise  # The database is locked or away. The job is resumed within a minute.
    except Exception:
        logger.exception("The %s job %s failed.", job.kind, job)
        reporter.say("An unexpected error stopped it. The server's log has the details.")
        return JobState.FAILED
    return JobState.DONE
