"""The periodic tasks that remove leftover photos, expired sessions and deleted text."""

from django.core.management import call_command
from huey import crontab
from huey.contrib.djhuey import db_periodic_task

from search.people.erasure import compact_if_due, erase
from search.people.photo_files import reconcile_abandoned


@db_periodic_task(crontab(minute="17"))  # type: ignore[untyped-decorator]
def tidy_accounts() -> None:
    reconcile_abandoned()
    call_command("clearsessions")
    erase()


@db_periodic_task(crontab(hour="2", minute="47"))  # type: ignore[untyped-decorator]
def compact_database() -> None:
    compact_if_due()
