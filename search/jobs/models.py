"""One table holds the jobs of every kind. A job is a row, so it outlives its worker."""

from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.utils import timezone

from gazetteer.datasets.progress import progress_text

JobT = TypeVar("JobT", bound="Job")


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    ASKING = "asking", "Needs your answer"


ACTIVE_STATES = (JobState.WAITING, JobState.RUNNING)
"""In these states, a job has work for a worker."""
UNFINISHED_STATES = (*ACTIVE_STATES, JobState.ASKING)
"""In these states, a job can be cancelled, and its files are still needed."""


class JobQuerySet(models.QuerySet[JobT]):
    def active(self) -> Self:
        return self.filter(state__in=ACTIVE_STATES)

    def unfinished(self) -> Self:
        return self.filter(state__in=UNFINISHED_STATES)


class JobManager(models.Manager[JobT]):
    """Gives a proxy of `Job` the rows of its own kind, and `Job` itself all rows."""

    def get_queryset(self) -> JobQuerySet[JobT]:
        jobs: JobQuerySet[JobT] = JobQuerySet(self.model, using=self._db)
        if self.model.KIND:
            return jobs.filter(kind=self.model.KIND)
        return jobs

    def active(self) -> JobQuerySet[JobT]:
        return self.get_queryset().active()

    def unfinished(self) -> JobQuerySet[JobT]:
        return self.get_queryset().unfinished()


class Job(models.Model):
    KIND: ClassVar[str] = ""
    """A kind that has admin pages and permissions of its own is a proxy model that sets this."""

    kind = models.CharField(max_length=32)
    title = models.CharField(max_length=255)
    arguments = models.JSONField(default=dict, help_text="What was asked for.")
    in_background = models.BooleanField(default=False, help_text="Mopsi began it by itself.")
    created = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=16, choices=JobState, default=JobState.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=255, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True, blank=True)

    message = models.TextField(blank=True, help_text="What it did, why it failed, or its question.")
    warnings = models.JSONField(default=list, help_text="What it had to do without.")
    counts = models.JSONField(default=dict, help_text="What it has counted so far.")

    objects: ClassVar[JobManager[Self]] = JobManager()

    class Meta:
        ordering = ["-id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE_STATES

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED_STATES

    @property
    def is_stopping(self) -> bool:
        """Says whether it is cancelled, but its worker is still at work and may yet finish it."""
        return self.state == JobState.CANCELLED and bool(self.stage)

    @property
    def progress_text(self) -> str:
        """Says how far a running job has come."""
        return progress_text(self.stage, self.done, self.total)

    @property
    def summary(self) -> str:
        """Says how a job went that is no longer running."""
        return self.message

    def cancel(self) -> None:
        """Marks the job as cancelled. Its worker stops when it next looks at the database."""
        Job.objects.unfinished().filter(pk=self.pk).update(state=JobState.CANCELLED)

    def answer(self, **arguments: Any) -> None:
        """Queues a job again that had stopped to ask, with the answer among its arguments."""
        asking = Job.objects.filter(pk=self.pk, state=JobState.ASKING)
        asking.update(
            state=JobState.WAITING,
            arguments=self.arguments | arguments,
            attempts=0,
            message="",
            warnings=[],
        )


def submit(kind: str, title: str, arguments: dict[str, Any]) -> Job:
    """Queues a job. If the same job is already waiting or running, returns that one instead."""
    for job in Job.objects.active().filter(kind=kind):
        if job.arguments == arguments:
            return job
    return Job.objects.create(kind=kind, title=title[:255], arguments=arguments)
