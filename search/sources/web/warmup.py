"""Loads what the first search would otherwise wait for."""

import gc
from datetime import UTC, datetime
from functools import cache

from extractors.extract import warm_up
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from search import fetching, sample
from search.hours import schedule_at
from search.query.languages import QUERY_LANGUAGES
from search.query.meaning.guessing import guess_meaning
from search.query.parser import parse_query
from search.sources.web import under_way  # noqa: F401 - a search would load it
from search.sources.web.listings import listings_of, report_on
from search.sources.web.understanding import PageTask


def prepare_reading() -> None:
    """What page workers are to share: the extractors, and the latest map data."""
    warm_up_reading()
    current_gazetteer()


@cache
def warm_up_reading() -> None:
    warm_up(current_gazetteer())
    for page in sample.front_pages():
        listings_of(report_on(PageTask(page.document)))
    # What is loaded by now stays. Left to the collector, it costs a pause of 0.2 s now and then.
    gc.freeze()


def warm_up_searching() -> None:
    """All that the server's processes would otherwise each load for themselves."""
    for language in QUERY_LANGUAGES:
        parse_query("ice cream", (language,))
    guess_meaning("something to eat", ("en",))
    current_gazetteer().reverse(Point(60, 25))
    if schedule := schedule_at("Mo-Su 00:00-24:00", Point(60, 25)):
        schedule.status(schedule.local_time(datetime.now(UTC)))
    fetching.warm_up()
