"""`mopsi worker`: background jobs without a web server."""

from typing import Any

from mopsi.jobs import run_jobs
from mopsi.management.base import MopsiCommand


class Command(MopsiCommand):
    help = "Run background jobs only: loading, refreshing and thumbnails."

    def handle(self, *args: Any, **options: Any) -> None:
        run_jobs()
