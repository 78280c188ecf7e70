"""Runs a search: it asks the web, and ranks the known places as the web adds to them."""

import shlex
from collections.abc import Generator
from contextlib import AbstractContextManager, closing, nullcontext

from django.db import DatabaseError
from django.utils.translation import gettext as _

from gazetteer.datasets.area import area_for
from gazetteer.datasets.regions import region_for
from search.answer import Answer, Problem, Progress
from search.errors import ParameterError
from search.known_places import KnownPlaceSearch
from search.locating.coverage import is_covered
from search.ranking.notices import Notice, NoticeKind, emergency_notice
from search.request import SearchRequest, Sort
from search.runtime.database import report_fault
from search.runtime.gate import Gate
from search.runtime.metrics import timed
from search.runtime.ratelimit import RateLimitError
from search.sources.web.live_search import search_web

MAX_NEAR_OFFSET = 2_000
MAX_WAITING_LONG_LISTS = 8

_long_lists = Gate(1, MAX_WAITING_LONG_LISTS)


def search(request: SearchRequest, *, refresh_behind: bool = True, retry: bool = False) -> Answer:
    """Returns the answer once the web has been read, or at the deadline.

    Words that were searched for in that town before are answered at once, and refreshed in the
    background if they are stale. A process that is about to exit passes `refresh_behind=False`,
    and waits for the refresh instead. With `retry`, the pages that failed are waited for again.
    Raises ParameterError if the list is too long to sort, and RateLimitError if too many such wait.
    """
    if request.reading.is_emergency:  # The number to call must not wait for the web.
        return _answer(request, Progress())
    *_earlier, progress = search_web(request, refresh_behind, retry)
    return _answer(request, progress)


def stream(request: SearchRequest, *, retry: bool = False) -> Generator[Answer, None, None]:
    """Yields ever fuller answers, of which the last is finished.

    While nothing happens it repeats the answer now and then, so that a server can notice that its
    client has gone. Closing it stops the work, unless another client is waiting for it.
    """
    with closing(search_web(request, refresh_behind=True, retry=retry)) as reports:
        try:
            for progress in reports:
                yield _answer(request, progress)
        except DatabaseError as error:  # The reply has begun, so its status cannot say it.
            yield _failed_answer(request, Problem("storage", report_fault(error)))
        except ParameterError as error:
            yield _failed_answer(request, Problem("limit", error.message))
        except RateLimitError:
            yield _failed_answer(request, Problem("limit", _("Too many searches")))


def _failed_answer(request: SearchRequest, problem: Problem) -> Answer:
    return Answer(request, [], False, Progress(problems=(problem,)), [], "", request.reading)


def _turn_for(request: SearchRequest) -> AbstractContextManager[None]:
    """Has the lists that may hold very many places take turns, so that memory does not add up."""
    if request.offset > MAX_NEAR_OFFSET or request.sort is Sort.RECENT:
        return _long_lists.turn()
    return nullcontext()


def _answer(request: SearchRequest, progress: Progress) -> Answer:
    with _turn_for(request), timed("rank"):
        found = KnownPlaceSearch(request, look_beyond_radius=progress.finished).find()
    notices = [emergency_notice(found.reading), *found.notices]
    notices += [_unknown_number_notice(request), _map_data_notice(request)]
    return Answer(
        request=request.as_read(found.reading),
        results=found.page.results,
        has_more=found.page.has_more,
        progress=progress,
        notices=[notice for notice in notices if notice],
        attribution=request.gazetteer.attribution,
        reading=found.reading,
        trials=found.trials,
    )


def _unknown_number_notice(request: SearchRequest) -> Notice | None:
    location = request.spot or request.origin
    if not location.unknown_number:
        return None
    message = _("House number %(number)s is not known here. This is only “%(place)s”.")
    parts = {"number": location.unknown_number, "place": location.label}
    return Notice(NoticeKind.UNKNOWN_NUMBER, message % parts)


def _map_data_notice(request: SearchRequest) -> Notice | None:
    """Returns a notice if no map data covers the place, with the commands that load some."""
    place, gazetteer = request.surroundings, request.gazetteer
    if place.address.street or is_covered(gazetteer, place.point):
        return None
    message = _("No map data is loaded here, so pins are only as exact as the town or postcode.")
    if not place.town:
        return Notice(NoticeKind.NO_MAP_DATA, message)
    commands = f"mopsi gazetteer load --around {shlex.quote(area_for(gazetteer.geocode, place))}"
    region = region_for(place)
    if region:
        commands += f" ; mopsi gazetteer load --region {region}"
    return Notice(NoticeKind.NO_MAP_DATA, message, _("To load it, run:") + f" {commands}")
