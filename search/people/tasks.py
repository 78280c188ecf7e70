"""Clears away what accounts leave behind."""

from django.core.management import call_command
from huey import crontab
from huey.contrib.djhuey import db_periodic_task

from search.people.photo_files import settle_abandoned


@db_periodic_task(crontab(minute="17"))  # type: ignore[untyped-decorator]
def tidy_accounts() -> None:
    settle_abandoned()
    call_command("clearsessions")
