"""A search as the user asked for it, checked and located."""

import math
import re
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from django.utils.translation import gettext as _

from gazetteer import sample
from gazetteer.current import current_gazetteer
from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Address, Location
from gazetteer.map_links import MAX_LINK_CHARS, map_link_in
from search.errors import ParameterError, UrgentPlaceError
from search.hours.locality import locality_at
from search.locating.addresses import find_spot
from search.locating.pasted import Pasted, read_pasted, unreadable_link_error, without_short_link
from search.locating.place_field import places_called
from search.locating.query_location import TypedPlace, typed_places
from search.locating.user_context import UserContext
from search.places.place import Place
from search.query.clauses import Query
from search.query.connectives import spell_out_minus
from search.query.emergencies import emergency_advice, help_needed
from search.query.emoji import spell_out_emoji
from search.query.facts import all_facts
from search.query.languages import query_languages, understood_language
from search.query.parser import parse, parse_unwanted
from search.query.reading import Reading, any_place
from search.query.sentence import Sentence, tokens_of
from search.query.spacing import space_words
from search.query.spans import Mark
from search.query.when import NOW, When, written_time
from search.runtime.metrics import timed
from search.viewer import ANONYMOUS, Viewer

MAX_TEXT_CHARS = 200
DEFAULT_RADIUS_M = 20_000
"""This reaches the edge of all but the largest towns from their centre."""
MAX_RADIUS_M = 20_000_000
DEFAULT_LIMIT = 20
MAX_LIMIT = 100
MAX_OFFSET = 100_000
MAX_PRICE = 1_000_000_000
MAX_NAMESAKES = 5
MAX_DISTANCE_FROM_BOX_M = 5_000
"""Farther than this from the map's area, distances from the user would say nothing."""


class Sort(StrEnum):
    BEST = "best"
    DISTANCE = "distance"
    RECENT = "recent"
    PRICE = "price"


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameters:
    """The page, the API and the command all accept these, under the API's names."""

    q: str = ""
    """It may be empty beside a `bbox`, which then lists every place."""
    lat: float | None = None
    lon: float | None = None
    near: str | None = None
    bbox: str | None = None
    radius: float | None = None
    sort: Sort = Sort.BEST
    open_now: bool = False
    open_at: str | None = None
    with_: str | None = None
    """This is the API's `with`: the ids of facts, separated by commas."""
    without: str | None = None
    """These are kinds, facts or names to leave out, separated by commas."""
    max_price: float | None = None
    unknown_hours: bool = False
    """Only the page sets it. Places whose hours are not known then follow the open ones."""
    limit: int = DEFAULT_LIMIT
    offset: int = 0


@dataclass(frozen=True, slots=True)
class SearchRequest:
    reading: Reading
    """This is the cheapest reading. The search goes on to others if it finds nothing."""
    typed_places: tuple[TypedPlace, ...]
    """The words that said where may mean these. The first is taken."""
    spot: Location | None
    """This is set if the words were nothing but an address or a position."""
    is_pasted: bool
    """The spot is from a link or a whole address, and the words are only its label."""
    firm: Place | None
    """This known place was named with the spot, and is shown instead of it."""
    origin: Location
    """Distances are measured from here."""
    namesakes: tuple[Location, ...]
    """A typed place name may also have meant one of these."""
    origin_was_typed: bool
    origin_is_area: bool
    """The origin is the middle of the box, unless the user is in or beside the box."""
    radius: float
    box: Box | None
    """If there is a box, it takes the place of the radius."""
    sort: Sort
    when: When | None
    facts: tuple[str, ...]
    without: tuple[Query, ...]
    max_price: float | None
    """These four come from the parameters, and are never dropped."""
    unknown_hours: bool
    limit: int
    offset: int
    viewer: Viewer
    language: str
    surroundings: Location
    """The providers are asked about this place's town."""
    gazetteer: Gazetteer
    """One version of the map data serves the whole search."""

    @property
    def words(self) -> str:
        """Returns the words in lower case, without the place or phrases such as "near me"."""
        return self.reading.text

    @property
    def lists_area(self) -> bool:
        """Tells whether it has no words, and so asks for every place in the box."""
        return self.reading.wanted[0].is_any_place

    @property
    def place_typed(self) -> str:
        """Returns the words that said where, as they were typed."""
        return self.typed_places[0].cut.typed if self.typed_places else ""

    @property
    def open_now(self) -> bool:
        return NOW in (self.when, self.reading.when)

    @property
    def centre(self) -> Point:
        return self.box.centre if self.box else self.origin.point

    def as_read(self, reading: Reading) -> "SearchRequest":
        """Returns the request with the distance and the order that a reading asks for."""
        if reading.is_emergency:  # Filters that were left on must not hide a hospital.
            return replace(self, sort=Sort.DISTANCE, when=None, facts=(), without=())
        radius = min(reading.max_distance or self.radius, MAX_RADIUS_M)
        sort = self.sort
        if sort is Sort.BEST and reading.nearest:
            sort = Sort.DISTANCE
        elif sort is Sort.BEST and any(span.meaning is Mark.CHEAPEST for span in reading.spans):
            sort = Sort.PRICE
        if (radius, sort) == (self.radius, self.sort):
            return self
        return replace(self, radius=radius, sort=sort)

    def local_time(self, moment: datetime) -> datetime:
        """Returns what the clocks show where the search is."""
        return locality_at(self.origin.point, self.origin.address.country_code).local_time(moment)

    def reaches(self, address: Address) -> bool:
        """Returns False for a real address in a search of the sample town, and the reverse."""
        is_sample_search = sample.is_in_sample_town(self.surroundings.address)
        return sample.is_in_sample_town(address) == is_sample_search


@timed("locate")
def make_request(
    given: Parameters, viewer: Viewer = ANONYMOUS, language: str = "en", spoken: str | None = None
) -> SearchRequest:
    """Checks and locates a search. Raises ParameterError.

    A place in the words beats `near`, which beats `lat` and `lon`, which beat the box.
    `spoken` is the user's own language, where the answer's `language` is another.
    """
    check_range("radius", given.radius, 1, MAX_RADIUS_M)
    check_range("max_price", given.max_price, 0, MAX_PRICE)
    check_range("limit", given.limit, 1, MAX_LIMIT)
    check_range("offset", given.offset, 0, MAX_OFFSET)
    text = clean_pasted_text("q", given.q)
    asks_for_price = given.max_price is not None or given.sort is Sort.PRICE
    lists_area = bool(given.bbox) and not text and not asks_for_price
    if not (lists_area or tokens_of(spell_out_emoji(text))):
        raise ParameterError("q", _("Type what you are looking for, such as “pizza”."))
    box = parse_box(given.bbox) if given.bbox else None
    device = parse_position(given.lat, given.lon)
    gazetteer = current_gazetteer()
    spoken = understood_language([spoken or language]) or "en"

    # The parameters say where the user is, and the words are read from there.
    area = gazetteer.reverse(box.centre) if box else None
    typed: list[Location] = []
    user_location = area
    if given.near and given.near.strip():
        box_centre = box.centre if box else None
        typed = locate(gazetteer, given.near, device or box_centre)
        user_location = typed[0]
    elif device:
        user_location = gazetteer.reverse(device)
    context = UserContext(gazetteer, area or user_location, spoken)
    pasted, spot = Pasted(text), None
    places: list[TypedPlace] = []
    if not lists_area:
        pasted = read_pasted(text, context) or pasted
        text, spot, places = _located_words(pasted, context)
    if places and places[0].location:
        typed = [place.location for place in places if place.location]

    origin = typed[0] if typed else user_location or spot
    if origin is None:
        raise _missing_place(Sentence(text, (spoken, "en")))
    radius = given.radius or DEFAULT_RADIUS_M
    if box and area:
        radius = box.centre.distance_to(Point(box.north, box.west))
        if box.centre.distance_to(origin.point) > radius + MAX_DISTANCE_FROM_BOX_M:
            origin, typed = area, []
    surroundings = area or origin
    country_code = surroundings.address.country_code
    languages = query_languages(country_code, spoken)
    sentence = Sentence(text, languages, country_code)
    return SearchRequest(
        reading=any_place(sentence) if lists_area else parse(sentence)[0],
        typed_places=tuple(places),
        spot=spot,
        is_pasted=pasted.spot is not None,
        firm=pasted.firm,
        origin=origin,
        namesakes=tuple(typed[1:]),
        origin_was_typed=bool(typed),
        origin_is_area=origin is area,
        radius=radius,
        box=box,
        sort=given.sort,
        when=_time_asked(given),
        facts=parse_facts(given.with_ or ""),
        without=parse_without(given.without or "", languages),
        max_price=given.max_price,
        unknown_hours=given.unknown_hours,
        limit=given.limit,
        offset=given.offset,
        viewer=viewer,
        language=language,
        surroundings=surroundings,
        gazetteer=gazetteer,
    )


def _located_words(
    pasted: Pasted, context: UserContext
) -> tuple[str, Location | None, list[TypedPlace]]:
    """Returns the words of what is wanted, the spot that they are, and where they say to search."""
    text = space_words(spell_out_emoji(pasted.words)).lower()
    if pasted.around:
        return spell_out_minus(text), None, [pasted.around]
    spot = pasted.spot or find_spot(text, context)
    if spot:
        return text, spot, []
    text = spell_out_minus(text)
    places = typed_places(text, context)
    return places[0].cut.what if places else text, None, places


def _missing_place(sentence: Sentence) -> ParameterError:
    message = _("Say where to search: name a town, or give lat and lon.")
    if help_needed(sentence):
        return UrgentPlaceError("near", f"{emergency_advice(None)} {message}")
    return ParameterError("near", message)


def _time_asked(given: Parameters) -> When | None:
    if given.open_at:
        return parse_time(given.open_at)
    if given.open_now:
        return NOW
    return None


def parse_facts(text: str) -> tuple[str, ...]:
    facts = set()
    for name in clean_text("with", text).lower().replace(",", " ").split():
        fact = name.replace("-", "_")
        if fact not in all_facts():
            message = _("No fact is called “%(name)s”. These are known: %(known)s.")
            raise ParameterError("with", message % {"name": name, "known": ", ".join(all_facts())})
        facts.add(fact)
    return tuple(sorted(facts))


def parse_without(text: str, languages: tuple[str, ...]) -> tuple[Query, ...]:
    items = [item.strip() for item in clean_text("without", text).lower().split(",")]
    return tuple(
        parse_unwanted(item, languages) for item in dict.fromkeys(items) if tokens_of(item)
    )


def parse_time(text: str) -> When:
    when = written_time(clean_text("open_at", text).lower())
    if when:
        return when
    message = _("Give a local time, such as 21:30, sunday 12:00 or 2027-01-31T21:30.")
    raise ParameterError("open_at", message)


def clean_text(parameter: str, text: str) -> str:
    """Returns the text on one line, without control characters."""
    if len(text) > MAX_TEXT_CHARS:
        message = _("Use at most %(count)d characters.") % {"count": MAX_TEXT_CHARS}
        raise ParameterError(parameter, message)
    for character in set(text):
        if not character.isprintable() and character != "\u200d":  # That one joins emoji.
            text = text.replace(character, " ")
    return " ".join(text.split())


def clean_pasted_text(parameter: str, text: str) -> str:
    """Works like `clean_text`, but keeps an address's lines apart, and lets a link be long."""
    link = map_link_in(text)
    if link and len(text) <= MAX_LINK_CHARS and link.url.isprintable():
        if not link.is_shortened:
            return link.url
        text = without_short_link(parameter, text, current_gazetteer())
    if any(map(str.isdigit, text)):
        text = re.sub(r",?[\r\n]+", ", ", text.strip())
    return clean_text(parameter, text)


def parse_position(lat: float | None, lon: float | None) -> Point | None:
    check_range("lat", lat, -90, 90)
    check_range("lon", lon, -180, 180)
    if lat is None and lon is None:
        return None
    if lat is None or lon is None:
        missing = "lat" if lat is None else "lon"
        raise ParameterError(missing, _("Give both lat and lon."))
    return Point(lat, lon)


def parse_box(text: str) -> Box:
    """Longitudes may run past 180, as a map that was panned over the date line gives them."""
    try:
        west, south, east, north = map(float, text.split(","))
    except ValueError:
        west = south = east = north = math.nan
    if not (-90 <= south <= north <= 90 and abs(west) <= 540 and abs(east) <= 540):
        raise ParameterError("bbox", _("Give four numbers: west, south, east, north."))
    if east - west >= 360:
        return Box(-180, south, 180, north)
    return Box(math.remainder(west, 360), south, math.remainder(east, 360), north)


def locate(gazetteer: Gazetteer, near: str, position: Point | None) -> list[Location]:
    name = clean_pasted_text("near", near)
    found = places_called(gazetteer, name, position, MAX_NAMESAKES)
    if found:
        return found
    if map_link_in(name):
        raise unreadable_link_error("near")
    message = _("No place called “%(name)s” is known. Check the spelling, or try a nearby town.")
    raise ParameterError("near", message % {"name": name})


def check_range(parameter: str, value: float | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:  # NaN fails it too.
        message = _("Give a number from %(least)d to %(most)d.")
        raise ParameterError(parameter, message % {"least": least, "most": most})
