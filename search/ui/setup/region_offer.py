"""The maps that the set-up offers for a town, each weighed against the server."""

from contextlib import suppress
from dataclasses import dataclass

from gazetteer.current import current_gazetteer
from gazetteer.datasets.region_sizes import ask_regions, ask_size, ask_smaller_regions
from gazetteer.datasets.regions import Region, find_region
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from search.sources.map_data.updates import updates_are_on
from search.ui.setup.capacity import Resources, map_need, server_resources
from search.ui.setup.plan import SetupPlan

# A larger map is slow to load on any server. It is offered, but not selected by default.
MAX_DEFAULT_BYTES = 2**30
# These maps are taken to be larger than that for as long as their sizes are not known.
LARGE_REGIONS = frozenset(
    "australia brazil china france germany india indonesia italy japan netherlands norway poland"
    " quebec british-columbia ontario russia spain united-kingdom us/california".split()
)


@dataclass(frozen=True, slots=True)
class RegionOption:
    id: str
    size: int | None = None
    """It is None if Geofabrik has not been asked, or has not told."""

    @property
    def need(self) -> Resources:
        """Returns what the map needs or, if its size is not known, the least that any map does."""
        return map_need(self.size or 0, updates_are_on())

    @property
    def fits(self) -> bool:
        return server_resources().hold(self.need)

    @property
    def is_large(self) -> bool:
        if self.size is None:
            return self.id in LARGE_REGIONS
        return self.size > MAX_DEFAULT_BYTES

    @property
    def is_loaded(self) -> bool:
        return any(dataset.region == self.id for dataset in current_gazetteer().datasets)


def region_options(plan: SetupPlan, may_ask: bool) -> list[RegionOption]:
    """Returns the regions to offer for a town, the widest first."""
    if not plan.region:
        return []
    if may_ask:
        with suppress(GazetteerError):
            return weigh_region(plan.region, plan.location.point)
    return [RegionOption(plan.region)]


def weigh_region(name: str, town: Point) -> list[RegionOption]:
    """Returns the named region and, if it is large or does not fit, its parts that hold the town.

    It raises GazetteerError if Geofabrik has no such region.
    """
    regions = ask_regions()
    if not regions:
        return [RegionOption(name)]
    region = find_region(name, regions)
    whole = _weighed(region)
    if whole.fits and not whole.is_large:
        return [whole]
    parts = map(_weighed, ask_smaller_regions(region, regions, town))
    return [whole, *sorted(parts, key=lambda part: part.size or 0, reverse=True)]


def default_region(options: list[RegionOption]) -> str:
    """Returns the widest region that suits the server, or "" if no map is to be downloaded."""
    if any(option.is_loaded for option in options):
        return ""
    for option in options:
        if option.fits and not option.is_large:
            return option.id
    return ""


def _weighed(region: Region) -> RegionOption:
    return RegionOption(region.id, ask_size(region))
