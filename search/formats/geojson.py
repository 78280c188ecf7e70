"""An answer as GeoJSON. The types here are also the API's published schema."""

from datetime import datetime
from typing import Literal, get_args

from django.utils import timezone
from typing_extensions import TypedDict  # pydantic cannot read the standard one before Python 3.12

from gazetteer.lines import Mode
from gazetteer.lookup import Precision
from search.answer import Answer
from search.formats.replies import replies
from search.formats.understood import Origin, Understood, origin_json, understood
from search.items.offers import Offer, current_offers
from search.models import Listing
from search.places.pictures import picture_path
from search.places.place import Place
from search.query.emergencies import Help
from search.query.facts import holding
from search.query.when import When
from search.ranking.notices import NoticeKind
from search.ranking.results import Match, Result
from search.ranking.snippets import description
from search.ranking.timeliness import hours_status, is_open
from search.reader.links import reader_url
from search.reader.search_words import search_words


class Geometry(TypedDict):
    type: Literal["Point"]
    coordinates: tuple[float, float]


class Score(TypedDict):
    total: float
    content: float
    location: float
    time: float
    network: float


class LineJSON(TypedDict):
    mode: Mode
    ref: str


Weekday = Literal["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]


class ItemJSON(TypedDict):
    name: str
    description: str | None
    section: str | None
    price: float | None
    currency: str | None
    date: str | None
    end_date: str | None
    weekday: Weekday | None
    time: str | None
    event: bool
    lunch: bool
    diets: list[str]
    url: str
    read: str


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
    lines: list[LineJSON]
    snippet: str | None
    items: list[ItemJSON]
    phone: str | None
    opening_hours: str | None
    open_now: bool | None
    hours_comment: str | None
    hours_may_differ: bool
    holiday: str | None
    updated: str | None
    sources: list[str]
    osm_ids: list[str]
    closed: bool
    confirmed: bool
    unconfirmed: list[str]
    doubtful: bool
    doubts: list[str]


class Asked(TypedDict):
    about: str
    value: bool | str | None
    text: str


class ResultProperties(PlaceProperties):
    asked: list[Asked]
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


class ProblemJSON(TypedDict):
    source: str
    message: str


class NoticeJSON(TypedDict):
    kind: NoticeKind
    message: str


class Emergency(TypedDict):
    service: Help
    number: str | None


class Summary(TypedDict):
    emergency: Emergency | None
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
    """Returns the answer as GeoJSON. Thumbnail and reader links need this server's address."""
    when = answer.request.when or answer.reading.when
    features = [feature(result, server, when) for result in answer.results]
    return {"type": "FeatureCollection", **summary(answer), "features": features}


def summary(answer: Answer) -> Summary:
    request = answer.request
    problems: list[ProblemJSON] = []
    for problem in answer.problems:
        problems.append({"source": problem.source, "message": problem.message})
    notices: list[NoticeJSON] = []
    for notice in answer.notices:
        notices.append({"kind": notice.kind, "message": str(notice)})
    emergency: Emergency | None = None
    if answer.emergency:
        emergency = {"service": answer.emergency.service, "number": answer.emergency.number}
    return {
        "emergency": emergency,
        "origin": origin_json(request.origin),
        "query": request.words,
        "understood": understood(answer),
        "radius": None if request.box else request.radius,
        "complete": answer.complete,
        "has_more": answer.has_more,
        "problems": problems,
        "notices": notices,
        "attribution": answer.attribution,
    }


def feature(result: Result, server: str, when: When | None = None) -> Feature:
    """Returns a result as GeoJSON. Its hours comment and holiday refer to `when`, if given."""
    shared, score = _match_feature(result.match, server), result.score
    asked: list[Asked] = []
    now = timezone.now()
    for reply in replies(result.match, now):
        asked.append({"about": reply.about, "value": reply.value, "text": str(reply)})
    properties: ResultProperties = {
        "asked": asked,
        **shared["properties"],
        "items": list(map(_item, result.match.content.offers)),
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
    _add_hours_remarks(properties, result.place, now, when)
    geometry = shared["geometry"]
    return {"type": "Feature", "id": shared["id"], "geometry": geometry, "properties": properties}


def place_feature(place: Place, server: str) -> PlaceFeature:
    """Returns a place as GeoJSON, without the properties that only a search gives."""
    open_now = not place.closed and is_open(place, timezone.now())
    reader = reader_url(place.url, place_id=place.id) if place.url else None
    quoted = place.described_by
    snippet = description(quoted, place)
    found = _feature(place, server, place.url, snippet, quoted, open_now, reader)
    _add_hours_remarks(found["properties"], place, timezone.now(), None)
    found["properties"]["items"] = list(map(_item, current_offers(place, timezone.now())))
    return found


def _item(offer: Offer) -> ItemJSON:
    item, day = offer.item, offer.day
    return {
        "name": item.name,
        "description": item.description or None,
        "section": item.section or None,
        "price": item.price,
        "currency": item.currency or None,
        "date": day.isoformat() if day else None,
        "end_date": offer.last_day.isoformat() if offer.last_day else None,
        "weekday": get_args(Weekday)[day.weekday()] if day else None,
        "time": item.time.isoformat("minutes") if item.time else None,
        "event": item.is_event,
        "lunch": item.is_lunch,
        "diets": item.diets.split(),
        "url": item.page,
        "read": item.read_on.isoformat(),
    }


def _add_hours_remarks(
    properties: PlaceProperties, place: Place, now: datetime, when: When | None
) -> None:
    status = hours_status(place, now, when)
    properties["hours_comment"] = status.comment or None
    properties["hours_may_differ"] = bool(status.holiday)
    properties["holiday"] = status.holiday or None


def _match_feature(match: Match, server: str) -> PlaceFeature:
    """Returns the part that does not depend on the user's position."""
    url = match.readable_url
    reader = None
    if url:
        reader = reader_url(url, search_words(match), match.place.id)
    offers = match.content.offers
    quoted = offers[0].listing if offers else match.content.listing
    open_now = match.time.open_now
    return _feature(match.place, server, match.url, match.snippet, quoted, open_now, reader)


def _feature(
    place: Place,
    server: str,
    url: str | None,
    snippet: str,
    quoted: Listing,
    open_now: bool | None,
    reader: str | None,
) -> PlaceFeature:
    unconfirmed = list(place.unconfirmed)
    if snippet and place.is_unconfirmed(quoted):
        unconfirmed.append("snippet")

    image_source = None
    reader_link = None
    if place.is_post:
        url = f"{server}{url}"
    else:
        image_source = place.image or place.logo
        if server and reader:
            reader_link = server + reader
    image = image_source
    thumbnail = picture_path(place)
    if server and thumbnail:
        image = server + thumbnail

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
            "image": image,
            "image_source": image_source,
            "reader": reader_link,
            "icon": place.icon,
            "categories": place.categories or place.tags.split(),
            "kinds": [kind.id for kind in place.kinds],
            "facts": holding(place.facts),
            "lines": [{"mode": line.mode, "ref": line.ref} for line in place.lines],
            "snippet": snippet or None,
            "items": [],
            "phone": place.phone,
            "opening_hours": place.opening_hours,
            "open_now": open_now,
            "hours_comment": None,
            "hours_may_differ": False,
            "holiday": None,
            "updated": place.updated.isoformat() if place.updated else None,
            "sources": place.sources,
            "osm_ids": place.osm_ids,
            "closed": place.closed,
            "confirmed": place.confirmed,
            "unconfirmed": unconfirmed,
            "doubtful": bool(place.judgement.doubts),
            "doubts": [doubt.value for doubt in place.judgement.doubts],
        },
    }
