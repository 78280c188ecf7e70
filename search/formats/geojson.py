"""An answer as GeoJSON. The types here are also the API's published schema."""

from functools import lru_cache
from typing import Literal

from django.utils import timezone
from typing_extensions import TypedDict  # pydantic cannot read the standard one before Python 3.12

from gazetteer.lookup import Location, Precision
from search.answer import Answer
from search.models import Listing
from search.places.pictures import picture_path
from search.places.place import Place
from search.query.facts import holding
from search.query.times import When
from search.ranking.notices import NoticeKind
from search.ranking.results import Match, Result
from search.ranking.snippets import description
from search.ranking.timeliness import hours_status, is_open
from search.reader.links import reader_url


class Geometry(TypedDict):
    type: Literal["Point"]
    coordinates: tuple[float, float]


class Score(TypedDict):
    total: float
    content: float
    location: float
    time: float
    network: float


class PlaceProperties(TypedDict):
    name: str
    url: str | None
    address: str | None
    precision: Precision
    image: str | None
    image_source: str | None
    reader: str | None
    icon: str
    categories: list[str]
    kinds: list[str]
    facts: list[str]
    snippet: str | None
    phone: str | None
    opening_hours: str | None
    open_now: bool | None
    hours_comment: str | None
    hours_may_differ: bool
    holiday: str | None
    updated: str | None
    sources: list[str]
    closed: bool
    confirmed: bool
    unconfirmed: list[str]


class ResultProperties(PlaceProperties):
    snippet_url: str | None
    distance_m: int
    beyond_radius: bool
    score: Score


class PlaceFeature(TypedDict):
    type: Literal["Feature"]
    id: str
    geometry: Geometry
    properties: PlaceProperties


class Feature(TypedDict):
    type: Literal["Feature"]
    id: str
    geometry: Geometry
    properties: ResultProperties


class Origin(TypedDict):
    lat: float
    lon: float
    label: str


class ProblemJSON(TypedDict):
    source: str
    message: str


class NoticeJSON(TypedDict):
    kind: NoticeKind
    message: str


class Understood(TypedDict):
    what: str
    kinds: list[str]
    words: list[str]
    facts: list[str]
    where: Origin | None
    when: str | None
    dropped: list[str]


class Summary(TypedDict):
    origin: Origin
    query: str
    understood: Understood
    radius: float | None
    complete: bool
    has_more: bool
    problems: list[ProblemJSON]
    notices: list[NoticeJSON]
    attribution: str


class FeatureCollection(Summary):
    type: Literal["FeatureCollection"]
    features: list[Feature]


def feature_collection(answer: Answer, server: str = "") -> FeatureCollection:
    """`server` is this one's address. Without it, there are no thumbnails or reader to link to."""
    when = answer.request.when or answer.query.when
    features = [feature(result, server, when) for result in answer.results]
    return {"type": "FeatureCollection", **summary(answer), "features": features}


def summary(answer: Answer) -> Summary:
    request = answer.request
    return {
        "origin": _origin(request.origin),
        "query": request.words,
        "understood": _understood(answer),
        "radius": None if request.box else request.radius,
        "complete": answer.complete,
        "has_more": answer.has_more,
        "problems": [{"source": one.source, "message": one.message} for one in answer.problems],
        "notices": [{"kind": one.kind, "message": str(one)} for one in answer.notices],
        "attribution": answer.attribution,
    }


def _understood(answer: Answer) -> Understood:
    request, query = answer.request, answer.query
    asked = [concept for concept in query.concepts if concept.typed]
    facts = (concept.fact.id for concept in asked if concept.fact)
    where = request.spot or (request.origin if request.place_typed else None)
    when = request.when or query.when
    return {
        "what": query.text,
        "kinds": [kind.id for concept in asked for kind in concept.kinds],
        "words": [concept.typed for concept in asked if concept.is_plain and not request.spot],
        "facts": list(dict.fromkeys([*facts, *request.facts])),
        "where": _origin(where) if where else None,
        "when": str(when) if when else None,
        "dropped": list(query.dropped),
    }


def _origin(location: Location) -> Origin:
    return {"lat": location.point.lat, "lon": location.point.lon, "label": location.label}


def feature(result: Result, server: str, when: When | None = None) -> Feature:
    """`when` is the time that was asked for, which the comment and the holiday then refer to."""
    fixed, score = _match_feature(result.match, server), result.score
    properties: ResultProperties = {
        **fixed["properties"],
        "snippet_url": result.match.snippet_url,
        "distance_m": round(result.distance_m),
        "beyond_radius": result.beyond_radius,
        "score": {
            "total": round(score.total, 4),
            "content": round(score.content, 4),
            "location": round(score.location, 4),
            "time": round(score.time, 4),
            "network": round(score.network, 4),
        },
    }
    _add_hours_remarks(properties, result.place, when)
    geometry = fixed["geometry"]
    return {"type": "Feature", "id": fixed["id"], "geometry": geometry, "properties": properties}


def place_feature(place: Place, server: str) -> PlaceFeature:
    """A place outside any search."""
    open_now = False if place.closed else is_open(place, timezone.now())
    reader = reader_url(place.url) if place.url else None
    teller = place.described_by
    snippet = description(teller, place)
    found = _feature(place, server, place.url, snippet, teller, open_now, reader)
    _add_hours_remarks(found["properties"], place, None)
    return found


def _add_hours_remarks(properties: PlaceProperties, place: Place, when: When | None) -> None:
    status = hours_status(place, timezone.now(), when)
    properties["hours_comment"] = status.comment or None
    properties["hours_may_differ"] = bool(status.holiday)
    properties["holiday"] = status.holiday or None


@lru_cache(maxsize=1000)
def _match_feature(match: Match, server: str) -> PlaceFeature:
    """Matches are shared between searches, and signing their links is most of the work here."""
    url = match.readable_url
    reader = reader_url(url, " ".join(match.query.words)) if url else None
    teller, open_now = match.content.listing, match.time.open_now
    return _feature(match.place, server, match.url, match.snippet, teller, open_now, reader)


def _feature(
    place: Place,
    server: str,
    url: str | None,
    snippet: str,
    quoted: Listing,
    open_now: bool | None,
    reader: str | None,
) -> PlaceFeature:
    is_hearsay = snippet and place.is_unconfirmed(quoted)
    point, thumbnail = place.point, picture_path(place)
    source = None if place.is_post else place.image or place.logo
    return {
        "type": "Feature",
        "id": place.id,
        "geometry": {"type": "Point", "coordinates": (round(point.lon, 7), round(point.lat, 7))},
        "properties": {
            "name": place.name,
            "url": f"{server}{url}" if place.is_post else url,
            "address": place.address_text or None,
            "precision": place.precision,
            "image": server + thumbnail if server and thumbnail else source,
            "image_source": source,
            "reader": server + reader if server and reader and not place.is_post else None,
            "icon": place.icon,
            "categories": place.categories or place.tags.split(),
            "kinds": [kind.id for kind in place.kinds],
            "facts": holding(place.facts),
            "snippet": snippet or None,
            "phone": place.phone,
            "opening_hours": place.opening_hours,
            "open_now": open_now,
            "hours_comment": None,
            "hours_may_differ": False,
            "holiday": None,
            "updated": place.updated.isoformat() if place.updated else None,
            "sources": place.sources,
            "closed": place.closed,
            "confirmed": place.confirmed,
            "unconfirmed": [*place.unconfirmed, *(["snippet"] if is_hearsay else [])],
        },
    }
