"""Background tasks. Each finds its work in the database, so a crash loses nothing."""

from huey import crontab
from huey.contrib.djhuey import db_periodic_task

# huey only looks for tasks at the top of an app.
import search.thumbnails.tasks  # noqa: F401
from search.sources.web.refresh import refresh_due_pages


@db_periodic_task(crontab(minute="*/10"))  # type: ignore[untyped-decorator]
def refresh_pages() -> None:
    refresh_due_pages()
