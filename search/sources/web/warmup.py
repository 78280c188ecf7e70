"""Loads what the first search would otherwise wait for."""

import gc
import importlib
from datetime import UTC, datetime
from functools import cache

from extractors.extract import warm_up
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from search import fetching, sample
from search.hours import schedule_at
from search.query.glossary import glosses
from search.query.languages import QUERY_LANGUAGES
from search.query.meaning.guessing import guess_meaning
from search.query.parser import parse
from search.query.sentence import Sentence
from search.sources.web.listings import listings_of
from search.sources.web.understanding import PageTask, read_record

_IMPORTED_BY_A_WEB_SEARCH = (
    "search.sources.web.snippet_fallback",
    "search.sources.web.visitor",
    "search.thumbnails.tasks",
)


def prepare_reading() -> None:
    """Loads the extractors and the latest map data, so that forked page workers share them."""
    warm_up_reading()
    current_gazetteer()


@cache
def warm_up_reading() -> None:
    for module in _IMPORTED_BY_A_WEB_SEARCH:
        importlib.import_module(module)
    warm_up(current_gazetteer())
    for page in sample.front_pages():
        listings_of(read_record(PageTask(page.document)))
    # These objects stay for good, and the garbage collector would take 0.2 s to scan them.
    gc.freeze()


def warm_up_searching() -> None:
    """Loads what the server's processes would otherwise each load for themselves."""
    for language in QUERY_LANGUAGES:
        parse(Sentence("ice cream", (language,)))
    list(glosses("something", ("en",)))
    guess_meaning("something to eat", ("en",))
    current_gazetteer().reverse(Point(60, 25))
    if schedule := schedule_at("Mo-Su 00:00-24:00", Point(60, 25)):
        schedule.status(schedule.local_time(datetime.now(UTC)))
    fetching.warm_up()
