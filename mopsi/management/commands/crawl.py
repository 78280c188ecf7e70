"""`mopsi crawl`: reads the sites of known places, so that searches find what only they say."""

import sys
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from mopsi.management.base import MopsiCommand

if TYPE_CHECKING:
    from search.sources.web.crawler.models import Crawl

SECONDS_BETWEEN_LOGGED_BARS = 10


class Command(MopsiCommand):
    help = "Read the sites of known places that are due."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--near", metavar="PLACE", help="a town, postcode or address")
        parser.add_argument(
            "--radius", type=float, metavar="M", help="in metres; 20000 if not given"
        )
        parser.add_argument("--limit", type=int, metavar="N", help="the most sites to read")

    def handle(
        self, *args: Any, near: str | None, radius: float | None, limit: int | None, **options: Any
    ) -> None:
        from search.jobs.models import JobState
        from search.sources.web.anchors import anchors
        from search.sources.web.crawler import crawls
        from search.sources.web.crawler.models import Outcome

        if radius is not None and near is None:
            raise CommandError("--radius needs --near.")
        if limit is not None and not 1 <= limit <= sys.maxsize:
            raise CommandError("--limit must be a whole number from 1 up.")
        area = None
        if near is not None:
            area = crawls.area_around(near, radius)
        crawl = crawls.request_crawl(area, limit)
        if not crawl.total:
            if anchors().exists():
                self.stdout.write("No site is due.")
            else:
                self.stdout.write("No known place has a site. Load some with: mopsi gazetteer load")
            return
        try:
            _work_on(crawl)
        except KeyboardInterrupt:
            crawl.cancel()
            raise
        crawl.refresh_from_db()
        self.stdout.write(crawl.summary)
        if crawl.state == JobState.CANCELLED:
            raise CommandError("The crawl was cancelled in the admin.")
        if Outcome.OUT_OF_REACH in crawl.outcomes:
            self.warn("MOPSI_OFFLINE and MOPSI_ALLOW_NETWORKS decide what is within reach.")


def _work_on(crawl: "Crawl") -> None:
    """Runs the crawl in this process, with a progress bar. In a cluster, the workers join in."""
    from search.jobs.tasks import wake_workers
    from search.runtime.workers import Pool, page_workers
    from search.sources.web.crawler.runner import Runner
    from search.sources.web.warmup import prepare_reading

    if settings.MOPSI_REDIS_URL:
        wake_workers(crawl.kind)
    pause = 0 if sys.stderr.isatty() else SECONDS_BETWEEN_LOGGED_BARS
    options: dict[str, Any] = {"unit": " sites", "delay": pause, "mininterval": pause}
    with (
        page_workers.started(Pool(prepare_reading, in_background=True)),
        tqdm(desc=str(crawl), total=crawl.total, **options) as bar,
    ):

        def show_progress() -> None:
            crawl.refresh_from_db(fields=["done"])
            bar.update(crawl.done - bar.n)

        Runner(crawl).run(show_progress)
