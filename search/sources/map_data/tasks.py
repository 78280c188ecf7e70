"""The background jobs that load map data."""

from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from search.sources.map_data import jobs


# A queued job is stored under its module's name, which must therefore never change.
@db_task(__module__="gazetteer.tasks")  # type: ignore[untyped-decorator]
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
