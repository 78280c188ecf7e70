"""Loads what the first search would otherwise wait for."""

import gc
from datetime import UTC, datetime

from extractors.extract import warm_up
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from search import fetching, sample
from search.query.parser import parse_query
from search.ranking.timeliness import hours_say_open
from search.sources.web.listings import listings_of, report_on
from search.sources.web.understanding import PageTask


def warm_up_reading() -> None:
    warm_up(current_gazetteer())
    for page in sample.front_pages():
        listings_of(report_on(PageTask(page.document)))
    # What is loaded by now stays. Left to the collector, it costs a pause of 0.2 s now and then.
    gc.freeze()


def warm_up_searching() -> None:
    parse_query("ice cream", ("en",))
    current_gazetteer().reverse(Point(60, 25))
    hours_say_open("24/7", Point(60, 25), datetime.now(UTC))
    fetching.warm_up()
