"""The gazetteer's background jobs."""

from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from gazetteer import jobs


@db_task()  # type: ignore[untyped-decorator]
def run_loads() -> None:
    jobs.run_unfinished()


@on_startup()  # type: ignore[untyped-decorator]
def resume_loads() -> None:
    run_loads()


@db_periodic_task(crontab(minute="*"))  # type: ignore[untyped-decorator]
def look_after_loads() -> None:
    """Takes up what a worker on another machine dropped."""
    jobs.clear_leftovers()
    jobs.run_unfinished()
