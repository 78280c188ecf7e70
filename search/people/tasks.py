"""Clears away what accounts leave behind."""

from django.core.management import call_command
from huey import crontab
from huey.contrib.djhuey import db_periodic_task

from search.people.erasure import compact_if_due, erase
from search.people.photo_files import settle_abandoned


@db_periodic_task(crontab(minute="17"))  # type: ignore[untyped-decorator]
def tidy_accounts() -> None:
    settle_abandoned()
    call_command("clearsessions")
    erase()


@db_periodic_task(crontab(hour="2", minute="47"))  # type: ignore[untyped-decorator]
def compact_database() -> None:
    compact_if_due()
