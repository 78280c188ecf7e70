"""An answer as GeoJSON. The types here are also the API's published schema."""

from functools import lru_cache
from typing import Literal

from typing_extensions import TypedDict  # pydantic cannot read the standard one before Python 3.12

from gazetteer.lookup import Precision
from search.answer import Answer, NoticeKind
from search.places.pictures import picture_path
from search.places.place import Place
from search.ranking.results import Match, Result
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
    thumbnail: str | None
    reader: str | None
    icon: str
    categories: list[str]
    snippet: str | None
    phone: str | None
    opening_hours: str | None
    open_now: bool | None
    updated: str | None
    sources: list[str]


class ResultProperties(PlaceProperties):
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


class Problem(TypedDict):
    source: str
    message: str


class Notice(TypedDict):
    kind: NoticeKind
    message: str


class Summary(TypedDict):
    origin: Origin
    query: str
    radius: float | None
    complete: bool
    has_more: bool
    problems: list[Problem]
    notices: list[Notice]
    attribution: str


class FeatureCollection(Summary):
    type: Literal["FeatureCollection"]
    features: list[Feature]


def feature_collection(answer: Answer) -> FeatureCollection:
    features = [feature(result) for result in answer.results]
    return {"type": "FeatureCollection", **summary(answer), "features": features}


def summary(answer: Answer) -> Summary:
    request = answer.request
    origin = request.origin
    return {
        "origin": {"lat": origin.point.lat, "lon": origin.point.lon, "label": origin.label},
        "query": request.words,
        "radius": None if request.box else request.radius,
        "complete": answer.complete,
        "has_more": answer.has_more,
        "problems": [{"source": one.source, "message": one.message} for one in answer.problems],
        "notices": [{"kind": one.kind, "message": one.message} for one in answer.notices],
        "attribution": answer.attribution,
    }


def feature(result: Result) -> Feature:
    fixed, score = _match_feature(result.match), result.score
    properties: ResultProperties = {
        **fixed["properties"],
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
    geometry = fixed["geometry"]
    return {"type": "Feature", "id": fixed["id"], "geometry": geometry, "properties": properties}


def place_feature(
    place: Place, url: str | None, snippet: str, open_now: bool | None, words: str = ""
) -> PlaceFeature:
    point = place.point
    return {
        "type": "Feature",
        "id": place.id,
        "geometry": {"type": "Point", "coordinates": (round(point.lon, 7), round(point.lat, 7))},
        "properties": {
            "name": place.name,
            "url": url,
            "address": place.address_text or None,
            "precision": place.precision,
            "image": place.image or place.logo,
            "thumbnail": picture_path(place),
            "reader": reader_url(url, words) if url and not place.is_post else None,
            "icon": place.icon,
            "categories": place.categories,
            "snippet": snippet or None,
            "phone": place.phone,
            "opening_hours": place.opening_hours,
            "open_now": open_now,
            "updated": place.updated.isoformat() if place.updated else None,
            "sources": place.sources,
        },
    }


@lru_cache(maxsize=1000)
def _match_feature(match: Match) -> PlaceFeature:
    """Matches are shared between searches, and signing their links is most of the work here."""
    words = " ".join(match.query.words)
    return place_feature(match.place, match.url, match.snippet, match.time.open_now, words)
