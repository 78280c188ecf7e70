"""Wakes workers for jobs. The queue's messages carry nothing, so a lost one loses no job."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.module_loading import autodiscover_modules
from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from search.jobs.models import Job

Task = Callable[[], None]


class Registration(NamedTuple):
    enqueue: Task
    copies: int


_registered: dict[str, Registration] = {}


def job_task(kind: str, copies: int = 1, **options: Any) -> Callable[[Task], Task]:
    """Makes a function the huey task that works on the jobs of a kind.

    A message goes to one process. A kind whose jobs are shared among workers therefore asks for
    several copies of it. Further options are huey's.
    """

    def register(function: Task) -> Task:
        enqueue: Task = db_task(**options)(function)
        _registered[kind] = Registration(enqueue, copies)
        return enqueue

    return register


def wake_workers(kind: str) -> None:
    """Has the workers look at the kind's jobs, once the present transaction is committed."""
    autodiscover_modules("tasks")  # A web server or a command may not have imported the task yet.
    registration = _registered[kind]
    if Job.objects.active().filter(kind=kind).exists():
        for _ in range(registration.copies):
            transaction.on_commit(registration.enqueue)


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def resume_jobs() -> None:
    """Takes up the jobs that a killed worker dropped, on this machine or another."""
    for kind in list(_registered):
        wake_workers(kind)


@on_startup()  # type: ignore[untyped-decorator]
def resume_jobs_at_start() -> None:
    resume_jobs()
