"""Runs huey's background jobs."""

import django
from django.conf import settings
from django.utils.module_loading import autodiscover_modules

from mopsi.operations.housekeeping import start_housekeeping


def run_jobs() -> None:
    django.setup()  # On Windows, this is the start of a new process.
    from huey.contrib.djhuey import HUEY

    start_housekeeping()
    autodiscover_modules("tasks")
    HUEY.create_consumer(**settings.HUEY["consumer"]).run()
