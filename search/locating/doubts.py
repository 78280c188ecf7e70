"""Names the doubts about a location or a landmark as the one that some words mean."""

from collections.abc import Iterator

from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Box
from gazetteer.lookup import Location, Precision
from search.locating.user_context import (
    MIN_CITY_POPULATION,
    MIN_WELL_KNOWN_POPULATION,
    SAME_REGION_M,
    UserContext,
    population,
)
from search.matching.landmarks import Landmark
from search.query.spans import cost_of

MIN_OVERSHADOWING_RATIO = 10
TOWN_RADIUS_M = 5_000


def landmark_doubts(landmark: Landmark, context: UserContext) -> Iterator[str]:
    if landmark.place.icon != "transport":
        yield "landmark"
    if not landmark.is_named_so:
        yield "partial_name"
    if not landmark.is_notable:
        yield "ordinary_business"
    if not context.is_local(landmark.place.point):
        yield "landmark_elsewhere"


def location_doubts(
    found: Location, context: UserContext, is_beside: bool = False
) -> Iterator[str]:
    if context.is_local(found.point):
        if is_beside or found.precision is Precision.STREET:
            yield "street_or_beside"
    elif population(found) >= MIN_CITY_POPULATION or (population(found) and not found.precision):
        yield "far_city"
    elif population(found) >= MIN_WELL_KNOWN_POPULATION:
        yield "far_town"
    else:
        yield "village"


def is_out_of_region(found: Location, context: UserContext) -> bool:
    return bool(context.location) and not context.is_local(found.point, SAME_REGION_M)


def is_likelier(landmark: Landmark, namesake: Location | None, context: UserContext) -> bool:
    """Returns whether the landmark is meant, and not the town or street of the same name."""
    if namesake is None:
        return True
    return cost_of(landmark_doubts(landmark, context)) < cost_of(location_doubts(namesake, context))


def is_overshadowed(namesake: Location, chosen: Location, gazetteer: Gazetteer) -> bool:
    """Tells whether the chosen town is far the larger, and the only one that has data loaded."""
    if population(chosen) <= MIN_OVERSHADOWING_RATIO * population(namesake):
        return False
    return _has_data(chosen, gazetteer) and not _has_data(namesake, gazetteer)


def _has_data(town: Location, gazetteer: Gazetteer) -> bool:
    around = Box.around(town.point, TOWN_RADIUS_M)
    return any(dataset.area and dataset.area.meets(around) for dataset in gazetteer.datasets)
