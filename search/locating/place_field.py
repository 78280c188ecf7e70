"""Finds what a place field's text may mean, for `near` and the geocoding routes."""

from collections.abc import Sequence
from dataclasses import replace

from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.forward import MAX_TEXT_CHARS
from gazetteer.geometry import Point
from gazetteer.lookup import Location
from gazetteer.map_links import MapUrl, map_link_in
from search.locating.doubts import is_likelier
from search.locating.pasted import linked_place
from search.locating.user_context import UserContext
from search.matching.landmarks import Landmark, landmarks_anywhere, landmarks_near
from search.query.clauses import Naming

MIN_PREFIX_CHARS = 3


def places_called(
    gazetteer: Gazetteer, text: str, near: Point | None, limit: int, *, unfinished: bool = False
) -> list[Location]:
    """Returns the likeliest first. A suggestion's label leads back to that very place."""
    locations = []
    for found in candidates_called(gazetteer, text, near, limit, unfinished=unfinished):
        if isinstance(found, Location):
            locations.append(found)
        elif unfinished:
            locations.append(gazetteer.with_unique_label(found.location(gazetteer)))
        else:
            locations.append(found.location(gazetteer))
    return locations


def candidates_called(
    gazetteer: Gazetteer, text: str, near: Point | None, limit: int, *, unfinished: bool
) -> Sequence[Location | Landmark]:
    """Works like `places_called`, but leaves the known places as they are."""
    context = UserContext(gazetteer, gazetteer.reverse(near) if near else None)
    found = (gazetteer.suggest if unfinished else gazetteer.geocode)(text, near, limit)
    link = map_link_in(text)
    if link:
        return _linked(link, found, context, limit)
    exact = next(iter(context.geocode_exactly(text, 1)), None)
    if exact and exact.label == text:
        return found
    landmarks = landmarks_called(context, text, unfinished)[:limit]
    ahead = [one for one in landmarks if is_likelier(one, exact, context)]
    if found and not exact:  # A town is being typed, or has a typo in it.
        sure = (one for one in ahead if one.is_notable or (one.is_named_so and not unfinished))
        ahead = [one for one in sure if one.is_named_so or context.is_local(one.place.point)]
    ahead = ahead[: (limit + 1) // 2] if found else ahead
    behind = [one for one in landmarks if one not in ahead and (unfinished or not exact)]
    room = max(limit - len(landmarks if behind else ahead), limit // 2)
    candidates: list[Location | Landmark] = [*ahead, *found[:room], *behind]
    return candidates[:limit]


def _linked(
    link: MapUrl, found: list[Location], context: UserContext, limit: int
) -> list[Location]:
    """Returns the place that a link leads to, or where it points, or what it searches for."""
    place = linked_place(link)
    if place:
        return [Landmark(0, place, 0).location(context.gazetteer)]
    if found or not link.text:
        return found
    landmarks = landmarks_called(context, link.text[:MAX_TEXT_CHARS], unfinished=False)
    return [landmark.location(context.gazetteer) for landmark in landmarks[:limit]]


def landmarks_called(context: UserContext, text: str, unfinished: bool) -> list[Landmark]:
    name, comma, rest = text.rpartition(",")
    towns = context.geocode_exactly(rest, 1) if comma else []
    name, near = (name, towns[0].point) if towns else (text, context.point)
    query = replace(context.parse(name), naming=Naming.LIKELY)
    if not query.concepts or len(query.text) < MIN_PREFIX_CHARS:
        return []
    query = query.cut_short() if unfinished else query
    found = [one for one in landmarks_near(query, near) if one.name_similarity] if near else []
    if towns or any(one.is_named_so for one in found):
        return found
    by_id = {one.place.id: one for one in (*landmarks_anywhere(query, near), *found)}
    return sorted(by_id.values(), key=lambda one: -one.score)
