"""What the set-up's loads have come to. It goes by the data that is live, not by their states."""

from dataclasses import dataclass
from functools import cached_property

from gazetteer.lookup import Location
from search.jobs.models import JobState
from search.sources.map_data.models import Load
from search.ui.setup.coverage import busiest_spot, datasets_with_places, has_places_around
from search.ui.setup.plan import SetupPlan

DOWNLOAD_STAGES = ("Connecting", "Looking", "Downloading")


@dataclass(frozen=True, slots=True)
class LoadRow:
    load: Load
    is_fetching: bool
    lacks_town: bool


@dataclass(frozen=True)
class Outcome:
    loads: list[Load]
    plan: SetupPlan

    @property
    def rows(self) -> list[LoadRow]:
        rows = []
        for load in self.loads:
            is_fetching = load.stage.startswith(DOWNLOAD_STAGES)
            rows.append(LoadRow(load, is_fetching, self._lacks_town(load)))
        return rows

    @property
    def is_working(self) -> bool:
        return any(load.is_active for load in self.loads)

    @property
    def is_stopping(self) -> bool:
        return any(load.is_stopping for load in self.loads)

    @property
    def is_asking(self) -> bool:
        return any(load.state == JobState.ASKING for load in self.loads)

    @property
    def has_loaded(self) -> bool:
        return any(load.has_loaded for load in self.loads)

    @property
    def is_upload(self) -> bool:
        return bool(self.loads[0].arguments["upload"])

    @property
    def has_region(self) -> bool:
        return any(load.arguments["region"] for load in self.loads)

    @property
    def needs_another_try(self) -> bool:
        if any(load.state in (JobState.FAILED, JobState.CANCELLED) for load in self.loads):
            return not self.is_stopping
        if self.is_working or self.is_asking:
            return False
        return not self.near or any(row.lacks_town for row in self.rows)

    @cached_property
    def near(self) -> str:
        """Returns where to search the town, or "" if none of its places are loaded."""
        if has_places_around(self.plan.location.point, datasets_with_places()):
            return self.plan.around
        if self._is_in_town(self._busiest_spot):
            return self.near_elsewhere
        return ""

    @property
    def elsewhere(self) -> str:
        """Names the spot that has the most of the places loaded last, if there are any."""
        spot = self._busiest_spot
        if spot is None:
            return ""
        return spot.town.name if spot.town else spot.label

    @property
    def near_elsewhere(self) -> str:
        spot = self._busiest_spot
        if spot is None:
            return ""
        return f"{spot.point.lat:.3f}, {spot.point.lon:.3f}"

    @cached_property
    def _busiest_spot(self) -> Location | None:
        datasets = datasets_with_places()
        if not datasets or self.is_working:
            return None
        return busiest_spot(datasets[0])

    def _is_in_town(self, spot: Location | None) -> bool:
        """Tells whether a town was asked for as a whole, so that any district of it will do."""
        asked = self.plan.location
        if spot is None or asked.town is None:
            return False
        return asked.point == asked.town.point and spot.town == asked.town

    def _lacks_town(self, load: Load) -> bool:
        """Tells whether a load's places are all elsewhere, even if another load has the town's."""
        if not load.has_loaded:
            return False
        region, file_name = load.arguments["region"], load.arguments["file_name"]
        for dataset in datasets_with_places():
            if dataset.file_name == file_name or (region and dataset.region == region):
                if has_places_around(self.plan.location.point, [dataset]):
                    return False
                return not self.is_working and not self._is_in_town(busiest_spot(dataset))
        return False
