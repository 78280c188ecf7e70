"""The one path of a search: known places at once, and the web's as they are understood."""

import shlex
from collections.abc import Collection, Generator
from contextlib import closing

from django.db import DatabaseError
from django.utils.translation import gettext as _

from gazetteer.datasets.area import area_for, has_businesses
from gazetteer.datasets.regions import region_for
from search.answer import Answer, Problem, Progress
from search.known_places import KnownPlaces
from search.models import Listing
from search.ranking.notices import Notice, NoticeKind
from search.request import SearchRequest
from search.runtime.database import report_fault
from search.runtime.metrics import timed
from search.sources.web.live_search import search_web


def search(request: SearchRequest, *, refresh_behind: bool = True) -> Answer:
    """Waits for the sources or the deadline, unless the same was asked in that town before.

    A process that is about to exit can refresh nothing behind its answer, and must wait instead.
    """
    *_earlier, last = search_web(request, refresh_behind)
    return _answer(request, last.progress, last.unsaved)


def stream(request: SearchRequest) -> Generator[Answer, None, None]:
    """Ever fuller answers; the last is finished. Closing it stops work that no one else awaits.

    While nothing happens it repeats itself now and then, so that a server can notice that its
    client has gone.
    """
    with closing(search_web(request, refresh_behind=True)) as snapshots:
        try:
            for snapshot in snapshots:
                yield _answer(request, snapshot.progress, snapshot.unsaved)
        except DatabaseError as error:  # The reply has begun, so its status cannot say it.
            problem = Problem("storage", report_fault(error))
            yield Answer(request, [], False, Progress(problems=(problem,)), [], "", request.query)


def _answer(request: SearchRequest, progress: Progress, unsaved: Collection[Listing]) -> Answer:
    with timed("rank"):
        found = KnownPlaces(request, unsaved).find(last_resorts=progress.finished)
    end = request.offset + request.limit
    return Answer(
        request=request,
        results=found.results[request.offset : end],
        has_more=len(found.results) > end,
        progress=progress,
        notices=[notice for notice in (found.notice, _map_data_notice(request)) if notice],
        attribution=request.gazetteer.attribution,
        query=found.query,
    )


def _map_data_notice(request: SearchRequest) -> Notice | None:
    place, gazetteer = request.surroundings, request.gazetteer
    if gazetteer.covers(place.point) or has_businesses(gazetteer.datasets, place.point):
        return None
    message = _("No map data is loaded here, so pins are only as exact as the town or postcode.")
    if place.town:
        commands = [f"--around {shlex.quote(area_for(gazetteer.geocode, place))}"]
        commands += [f"--region {region}"] if (region := region_for(place)) else []
        loads = " ; ".join(f"mopsi gazetteer load {command}" for command in commands)
        return Notice(NoticeKind.NO_MAP_DATA, message, _("To load it, run:") + f" {loads}")
    return Notice(NoticeKind.NO_MAP_DATA, message)
