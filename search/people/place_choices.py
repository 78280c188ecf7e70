"""Suggests places for a post, from the name that was typed and from the post's origin.

The origin is where the photo was taken, where the phone is, or where the post was before.
"""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from heapq import nsmallest

from django.core import signing
from django.db.models import Q
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extractors.terms import words
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Address, Location, Precision, Town
from search.locating.place_field import landmarks_called
from search.locating.user_context import UserContext
from search.models import Listing, SourceName
from search.places.cells import cell_ranges
from search.places.place import Place
from search.places.visibility import places_of
from search.query.concepts import MIN_RARE_RANK
from search.query.reference import word_rank
from search.viewer import ANONYMOUS

MAX_CHOICES = 4
"""The limit applies separately to known places and to the gazetteer's addresses and towns."""
MAX_NAMESAKES = 20
MAX_ADJACENT_M = 150
MAX_NEARBY_M = 50_000
MAX_TRAVEL_M = 1_000_000
MIN_CITY_POPULATION = 50_000
MIN_RIVAL_SHARE = 0.2
"""A namesake with this share of a town's population makes the name ambiguous."""


@dataclass(frozen=True, slots=True)
class PlaceChoice:
    location: Location
    origin: Location | None
    is_named: bool = False
    """It matches the typed name."""
    is_sure: bool = False
    """It may be chosen without asking the user."""
    is_plausible: bool = False
    """It may be chosen when the user cannot be asked, as in the API."""
    remark: str = ""
    kind: str = ""
    """It is "spot" for the origin itself and "town" for its town. The page's script reads it."""

    @property
    def metres(self) -> float | None:
        """Return the distance from the origin, if there is one."""
        if self.origin is None:
            return None
        return self.origin.point.distance_to(self.location.point)

    @property
    def is_near(self) -> bool:
        return (self.metres or 0) <= MAX_NEARBY_M

    @property
    def signed_value(self) -> str:
        """Return the location as a signed form value, so the post gets exactly what was shown."""
        where = self.location
        parts = [astuple(where.point), where.label, astuple(where.address), where.precision]
        return signing.Signer(salt=__name__).sign_object(parts)


def parse_signed_location(signed_value: str) -> Location | None:
    """Return the location in a choice's `signed_value`, or None if its signature is wrong."""
    signer = signing.Signer(salt=__name__)
    try:
        position, label, address, precision = signer.unsign_object(signed_value)
    except signing.BadSignature:
        return None
    point = Point(*position)
    town = current_gazetteer().reverse(point).town
    return Location(point, label, Address(*address), town, Precision(precision))


def picked_choices(signed_value: str) -> list[PlaceChoice]:
    """Return the choice that was picked before, if any, for a form that is shown again."""
    location = parse_signed_location(signed_value)
    if location is None:
        return []
    if location.precision is Precision.TOWN:
        return [PlaceChoice(location, None, is_sure=True, remark=_("Only the town"))]
    return [PlaceChoice(location, None, is_sure=True)]


def exact_location(point: Point) -> Location:
    """Return the location of a measured position, which is exact even if only its town is known."""
    return replace(current_gazetteer().reverse(point), precision=Precision.HOUSE)


def place_choices(name: str, origin: Location | None) -> list[PlaceChoice]:
    """Return the choices, the most likely first.

    Only a choice that is sure, or is plausible and near, comes before the origin itself.
    """
    if not name:
        return list(_choices_around(origin)) if origin else []
    named = [*_gazetteer_choices(name, origin), *_known_place_choices(name, origin)]
    has_specific_match = any(not _matches_only_town(choice, name) for choice in named)
    for index, choice in enumerate(named):
        if has_specific_match and _matches_only_town(choice, name):
            named[index] = replace(choice, is_sure=False)
    named.sort(key=lambda choice: _sort_key(choice, name))

    choices = []
    for choice in named:
        if choice.is_sure or (choice.is_plausible and choice.is_near):
            choices.append(choice)
    if origin:
        choices.append(replace(_origin_choice(origin), is_sure=False))
        named.extend(_town_choices(origin))
    return _without_duplicates(choices + named)


def _without_duplicates(choices: list[PlaceChoice]) -> list[PlaceChoice]:
    distinct = []
    for index, choice in enumerate(choices):
        if not any(_is_duplicate(choice, earlier) for earlier in choices[:index]):
            distinct.append(choice)
    return distinct


def _sort_key(choice: PlaceChoice, typed: str) -> tuple[bool, ...]:
    """Order sure choices first, then near ones, then those that match more than the town.

    So a nearby pizzeria Milano comes before the city, and "Pannu, Oulu" before all of Oulu.
    """
    return not choice.is_sure, not choice.is_near, _matches_only_town(choice, typed)


def _matches_only_town(choice: PlaceChoice, typed: str) -> bool:
    """Return whether the choice is the town after the comma, and not the place before it."""
    name, comma, _town = typed.partition(",")
    is_town = choice.location.precision is Precision.TOWN
    return bool(comma) and is_town and not set(words(name)) <= set(words(choice.location.label))


def _is_duplicate(one: PlaceChoice, other: PlaceChoice) -> bool:
    """Return whether two choices are one place, as the two platforms of a bus stop are."""
    here, there = one.location, other.location
    if (here.precision is Precision.TOWN) != (there.precision is Precision.TOWN):
        return False
    return here.label == there.label and here.point.distance_to(there.point) <= MAX_ADJACENT_M


def _origin_choice(origin: Location) -> PlaceChoice:
    remark = _("The exact spot") if origin.precision is Precision.HOUSE else _("As it is now")
    return PlaceChoice(origin, origin, is_sure=True, remark=remark, kind="spot")


def _choices_around(origin: Location) -> Iterator[PlaceChoice]:
    """Yield the origin itself, the known places next to it, and its town."""
    yield _origin_choice(origin)
    for place in _adjacent_places(origin.point):
        yield PlaceChoice(_place_location(place), origin)
    yield from _town_choices(origin)


def _town_choices(origin: Location) -> Iterator[PlaceChoice]:
    """Yield the origin's town, if that says less than the origin does."""
    if origin.town is None or origin.precision is Precision.TOWN:
        return
    for town in current_gazetteer().geocode(origin.town.name, origin.point, MAX_CHOICES):
        if town.town == origin.town and not town.address.street:
            town_only = replace(town, precision=Precision.TOWN)
            yield PlaceChoice(town_only, origin, remark=_("Only the town"), kind="town")
            return


def _gazetteer_choices(name: str, origin: Location | None) -> Iterator[PlaceChoice]:
    """Yield the addresses and towns that match the name.

    A match is sure only if it uses every typed word, with no typo corrected.
    """
    gazetteer = current_gazetteer()
    near = origin.point if origin else None
    exact = [one.point for one in gazetteer.geocode(name, near, MAX_CHOICES, exact=True)]
    for index, location in enumerate(gazetteer.geocode(name, near, MAX_CHOICES)):
        town = _town_meant(name, location, near)
        is_city = town is not None and town.population >= MIN_CITY_POPULATION
        if origin:
            metres = origin.point.distance_to(location.point)
            is_local = metres <= MAX_NEARBY_M
            is_within_travel = metres <= MAX_TRAVEL_M
            is_abroad = location.address.country_code != origin.address.country_code
        else:
            is_local = gazetteer.covers(location.point)
            is_within_travel, is_abroad = True, False
        is_in_full = index == 0 and _is_written_in_full(name, location)
        is_clear = is_local or is_in_full or (is_city and is_within_travel)
        is_sure = is_clear and location.point in exact
        is_likely_town = town is not None and is_within_travel and not is_abroad
        is_plausible = is_local or is_city or is_likely_town
        pinned = replace(location, precision=location.precision or Precision.TOWN)
        yield PlaceChoice(pinned, origin, is_named=True, is_sure=is_sure, is_plausible=is_plausible)


def _is_written_in_full(text: str, location: Location) -> bool:
    """Return whether the text gives a position, or says in which town or region its place is."""
    gazetteer = current_gazetteer()
    if gazetteer.position_or_crossing(text):
        return True
    if location.precision is Precision.TOWN and gazetteer.towns(_without_numbers(text)):
        return False
    has_town = location.town is not None and set(words(location.town.name)) < set(words(text))
    return has_town or "," in text


def _town_meant(text: str, location: Location, near: Point | None) -> Town | None:
    """Return the location's town if the text is its name, and is unlikely to mean anything else."""
    town = location.town
    name = _without_numbers(text)
    namesakes = current_gazetteer().towns(name)
    if town is None or town not in namesakes or location.address.street:
        return None
    is_main_name = words(town.name) == words(name)
    is_within_travel = near is not None and _is_within_travel(town, near)
    # Most words are some distant town's name in some language.
    if not (is_main_name or is_within_travel):
        return None
    if _is_everyday(name) and not (is_main_name and town.population >= MIN_CITY_POPULATION):
        return None
    rivals = [other for other in namesakes if other != town and words(other.name) == words(name)]
    if near and is_within_travel:
        rivals = [rival for rival in rivals if _is_within_travel(rival, near)]
    if any(rival.population >= MIN_RIVAL_SHARE * town.population for rival in rivals):
        return None
    return town


def _without_numbers(text: str) -> str:
    return " ".join(word for word in words(text) if not word[0].isdigit())


def _is_everyday(name: str) -> bool:
    """Return whether the name is made of common words, as "Airport" and "Old Town" are."""
    ranks = [word_rank(word, (get_language() or "en", "en")) for word in words(name)]
    return all(rank is not None and rank < MIN_RARE_RANK for rank in ranks)


def _is_within_travel(town: Town, point: Point) -> bool:
    return point.distance_to(town.point) <= MAX_TRAVEL_M


def _known_place_choices(text: str, origin: Location | None) -> Iterator[PlaceChoice]:
    """Yield the known places that match the text, those that match by their whole name first.

    The text may say where to look after a comma, as in "Regatta, Helsinki".
    """
    name = text.rsplit(",", 1)[0]
    has_area = name != text
    exact = []
    partial = []
    for place in _find_known_places(text, origin):
        choice = PlaceChoice(_place_location(place), origin, is_named=True)
        if _has_name(place, name):
            exact.append(choice)
        else:
            partial.append(choice)

    exact.sort(key=lambda choice: choice.metres or 0)
    for index, choice in enumerate(exact[:MAX_CHOICES]):
        # Among a chain's branches, only one that is right next to the origin is a clear winner.
        is_adjacent = origin is not None and (choice.metres or 0) <= MAX_ADJACENT_M
        is_clear_winner = index == 0 and (len(exact) == 1 or is_adjacent)
        if origin:
            is_specific = has_area or choice.is_near
            is_plausible = is_specific
        else:
            # A name of one word could be anywhere.
            is_specific = has_area or len(words(name)) > 1
            is_plausible = is_clear_winner
        yield replace(choice, is_sure=is_clear_winner and is_specific, is_plausible=is_plausible)

    partial = [choice for choice in partial if choice not in exact]
    partial.sort(key=lambda choice: (choice.metres or 0) > MAX_ADJACENT_M)
    yield from partial[: max(0, MAX_CHOICES - len(exact))]


def _find_known_places(text: str, origin: Location | None) -> list[Place]:
    context = UserContext(current_gazetteer(), origin)
    landmarks = landmarks_called(context, text, unfinished=False)
    if not landmarks:
        landmarks = landmarks_called(context, text, unfinished=True)
    places = {landmark.place.id: landmark.place for landmark in landmarks}
    if origin is None and "," not in text:
        # Many phones remove the position from a photo, so look for the name everywhere.
        named = Listing.objects.filter(name__iexact=text).exclude(source=SourceName.POST)
        for place in places_of(named.values_list("place_id", flat=True)[:MAX_NAMESAKES], ANONYMOUS):
            places[place.id] = place
    return list(places.values())


def _has_name(place: Place, name: str) -> bool:
    for listing in place.listings:
        for known_name in (listing.name, *listing.other_names.splitlines()):
            if words(known_name) == words(name):
                return True
    return False


def _adjacent_places(centre: Point) -> list[Place]:
    in_cells = Q()
    for cell_range in cell_ranges(Box.around(centre, MAX_ADJACENT_M)):
        in_cells |= Q(cell__range=cell_range)
    named = Listing.objects.exclude(source=SourceName.POST).exclude(name="")
    rows = named.filter(in_cells).values_list("place_id", "lat", "lon")
    nearest = nsmallest(3 * MAX_CHOICES, rows, key=lambda row: centre.distance_to(Point(*row[1:])))
    places = places_of([row[0] for row in nearest], ANONYMOUS)
    return nsmallest(MAX_CHOICES, places, key=lambda place: centre.distance_to(place.point))


def _place_location(place: Place) -> Location:
    around = current_gazetteer().reverse(place.point)
    label = f"{place.name}, {place.address_text or around.label}"
    return Location(place.point, label, place.address, around.town, place.precision)
