"""`mopsi worker`: background jobs without a web server."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from mopsi.home import prepare_database
from mopsi.jobs import run_jobs
from mopsi.management.base import MopsiCommand
from mopsi.operations.monitoring import serve_metrics
from search.runtime.workers import Pool, page_workers


class Command(MopsiCommand):
    help = "Run background jobs only: loading, refreshing and thumbnails."
    needs_database = False  # It prepares the database itself, and catches up in a job.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, help="serve /metrics on this port")
        parser.add_argument("--host", default="127.0.0.1", help="and on this address")

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        from search.sources.map_data.store import dataset_store
        from search.sources.web.warmup import prepare_reading

        prepare_database()
        dataset_store().refuse_wrong_folder()
        pool = Pool(prepare_reading, in_background=True)
        pool.start()
        page_workers.use(pool)
        if port is not None:
            if not settings.MOPSI_METRICS_TOKEN:
                raise CommandError("--port serves metrics, which need MOPSI_METRICS_TOKEN.")
            try:
                serve_metrics(host, port)
            except (OSError, OverflowError) as error:
                reason = getattr(error, "strerror", error)
                raise CommandError(f"Cannot listen on {host} port {port}: {reason}.") from None
        with suppress(OSError):  # The log may be on a full disk.
            self.stdout.write("Mopsi's worker is ready (Ctrl-C stops it)")
            self.stdout.flush()
        run_jobs()
