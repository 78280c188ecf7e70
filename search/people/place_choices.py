"""The places that a post may be at: by the name that was typed, and around its origin.

The origin is where the photo was taken, where the phone is, or where the post was before.
"""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from heapq import nsmallest

from django.core import signing
from django.db.models import Q
from django.utils.translation import gettext as _

from extractors.terms import words
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Address, Location, Precision
from search.locating.place_field import landmarks_called
from search.locating.user_context import UserContext
from search.models import Listing, SourceName
from search.places.cells import cell_ranges
from search.places.place import Place
from search.places.visibility import places_of
from search.viewer import ANONYMOUS

MOST_SHOWN = 4
"""Of the known places, and again of the gazetteer's."""
MOST_NAMESAKES = 20
NEXT_DOOR_M, SAME_TOWN_M, TRIP_M = 150, 50_000, 1_000_000
TOWN_POPULATION, MIN_CITY_POPULATION = 5_000, 50_000
"""Some hamlet is called Home, Work or Beach. A city's name is seldom meant otherwise."""


@dataclass(frozen=True, slots=True)
class PlaceChoice:
    location: Location
    origin: Location | None
    is_named: bool = False
    """Whether it fits what was typed."""
    is_sure: bool = False
    """Whether it may be taken without asking."""
    is_plausible: bool = False
    """Whether it may be taken where no one can be asked."""
    remark: str = ""

    @property
    def metres(self) -> float | None:
        return self.origin.point.distance_to(self.location.point) if self.origin else None

    @property
    def is_near(self) -> bool:
        return (self.metres or 0) <= SAME_TOWN_M

    @property
    def ticket(self) -> str:
        """What the form sends back, so that the post gets the very place that was shown."""
        where = self.location
        parts = [astuple(where.point), where.label, astuple(where.address), where.precision]
        return signing.dumps(parts, salt=__name__)


def location_of(ticket: str) -> Location | None:
    try:
        position, label, address, precision = signing.loads(ticket, salt=__name__)
    except signing.BadSignature:
        return None
    point = Point(*position)
    town = current_gazetteer().reverse(point).town
    return Location(point, label, Address(*address), town, Precision(precision))


def exactly_at(point: Point) -> Location:
    """A measured position is exact, even where the gazetteer knows only the town."""
    return replace(current_gazetteer().reverse(point), precision=Precision.HOUSE)


def place_choices(name: str, origin: Location | None) -> list[PlaceChoice]:
    """The likeliest first. Before the origin itself comes only what is sure, or near and apt."""
    if not name:
        return list(_surroundings(origin)) if origin else []
    named = [*_in_gazetteer(name, origin), *_known_places(name, origin)]
    if any(not _is_only_around(one, name) for one in named):
        named = [replace(o, is_sure=False) if _is_only_around(o, name) else o for o in named]
    named.sort(key=lambda choice: _rank(choice, name))
    early = [one for one in named if one.is_sure or (one.is_plausible and one.is_near)]
    own = [replace(_itself(origin), is_sure=False)] if origin else []
    every = [*early, *own, *named]
    return [one for at, one in enumerate(every) if not any(_same(one, o) for o in every[:at])]


def _rank(choice: PlaceChoice, typed: str) -> tuple[bool, ...]:
    """A pizzeria Milano next door comes before the city, and "Pannu, Oulu" before all of Oulu."""
    return not choice.is_sure, not choice.is_near, _is_only_around(choice, typed)


def _is_only_around(choice: PlaceChoice, typed: str) -> bool:
    """Whether it is the town after the comma, and not the place before it."""
    name, comma, _town = typed.partition(",")
    is_town = choice.location.precision is Precision.TOWN
    return bool(comma) and is_town and not set(words(name)) <= set(words(choice.location.label))


def _same(one: PlaceChoice, other: PlaceChoice) -> bool:
    """A stop has a platform on each side of the street."""
    here, there = one.location, other.location
    return here.label == there.label and here.point.distance_to(there.point) <= NEXT_DOOR_M


def _itself(origin: Location) -> PlaceChoice:
    remark = _("The exact spot") if origin.precision is Precision.HOUSE else _("As it is now")
    return PlaceChoice(origin, origin, is_sure=True, remark=remark)


def _surroundings(origin: Location) -> Iterator[PlaceChoice]:
    yield _itself(origin)
    for place in _places_next_door(origin.point):
        yield PlaceChoice(_location(place), origin)
    if origin.town and origin.precision is not Precision.TOWN:
        for town in current_gazetteer().geocode(origin.town.name, origin.point, 1):
            if town.town == origin.town:
                vague = replace(town, precision=Precision.TOWN)
                yield PlaceChoice(vague, origin, remark=_("Only the town"))


def _in_gazetteer(name: str, origin: Location | None) -> Iterator[PlaceChoice]:
    gazetteer = current_gazetteer()
    found = gazetteer.geocode(name, origin.point if origin else None, MOST_SHOWN)
    is_in_full = bool(re.search(r"[,\d]", name))
    for at, location in enumerate(found):
        is_town = location.town in gazetteer.towns(name) and not location.address.street
        population = location.town.population if location.town and is_town else 0
        # Most words are some distant town's name in some language.
        is_own_name = location.town is not None and words(location.town.name) == words(name)
        is_city = population >= MIN_CITY_POPULATION
        if origin:
            metres = origin.point.distance_to(location.point)
            is_sure = metres <= SAME_TOWN_M or (is_city and metres <= TRIP_M)
            is_abroad = location.address.country_code != origin.address.country_code
            is_plausible = (is_city and is_own_name) or (not is_abroad and metres <= TRIP_M)
        else:
            is_known = population >= TOWN_POPULATION and is_own_name
            is_sure, is_plausible = is_known or gazetteer.covers(location.point), True
        pinned = replace(location, precision=location.precision or Precision.TOWN)
        is_sure = is_sure or (is_in_full and at == 0)
        yield PlaceChoice(pinned, origin, is_named=True, is_sure=is_sure, is_plausible=is_plausible)


def _known_places(text: str, origin: Location | None) -> Iterator[PlaceChoice]:
    """After a comma may stand where to look: "Regatta, Helsinki"."""
    context, name = UserContext(current_gazetteer(), origin), text.rsplit(",", 1)[0]
    found = landmarks_called(context, text, unfinished=False)
    found = found or landmarks_called(context, text, unfinished=True)
    places = [landmark.place for landmark in found]
    if origin is None and name == text:  # Many phones take the position out of a photo.
        named = Listing.objects.filter(name__iexact=name).exclude(source=SourceName.POST)
        places += places_of(named.values_list("pk", flat=True)[:MOST_NAMESAKES], ANONYMOUS)
    distinct = {place.id: place for place in places}.values()
    choices = [(PlaceChoice(_location(one), origin, is_named=True), one) for one in distinct]
    whole = [choice for choice, place in choices if _is_called(place, name)]
    whole.sort(key=lambda choice: choice.metres or 0)
    for at, choice in enumerate(whole[:MOST_SHOWN]):
        # One of a chain's branches is sure only next door, and one word not just anywhere.
        is_next_door = origin is not None and (choice.metres or 0) <= NEXT_DOOR_M
        is_first = at == 0 and (len(whole) == 1 or is_next_door)
        is_placed = name != text or (choice.is_near if origin else len(words(name)) > 1)
        is_plausible = is_placed if origin else is_first
        yield replace(choice, is_sure=is_first and is_placed, is_plausible=is_plausible)
    partial = [choice for choice, _place in choices if choice not in whole]
    partial.sort(key=lambda choice: (choice.metres or 0) > NEXT_DOOR_M)
    yield from partial[: max(0, MOST_SHOWN - len(whole))]


def _is_called(place: Place, name: str) -> bool:
    names = (text for one in place.listings for text in (one.name, *one.other_names.splitlines()))
    return words(name) in map(words, names)


def _places_next_door(centre: Point) -> list[Place]:
    cells = (Q(cell__range=cells) for cells in cell_ranges(Box.around(centre, NEXT_DOOR_M)))
    named = Listing.objects.exclude(source=SourceName.POST).exclude(name="")
    rows = named.filter(Q(*cells, _connector=Q.OR)).values_list("pk", "lat", "lon")
    nearest = nsmallest(3 * MOST_SHOWN, rows, key=lambda row: centre.distance_to(Point(*row[1:])))
    places = places_of([row[0] for row in nearest], ANONYMOUS)
    return nsmallest(MOST_SHOWN, places, key=lambda place: centre.distance_to(place.point))


def _location(place: Place) -> Location:
    around = current_gazetteer().reverse(place.point)
    label = f"{place.name}, {place.address_text or around.label}"
    return Location(place.point, label, place.address, around.town, place.precision)
