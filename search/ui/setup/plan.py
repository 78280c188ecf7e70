"""What would be downloaded for a place, and from whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import DEFAULT_AREA_RADIUS_M, area_for
from gazetteer.datasets.regions import region_for
from gazetteer.lookup import Location
from gazetteer.network import may_reach
from search.ui.measures import measures_in


@dataclass(frozen=True, slots=True)
class Suppliers:
    """Holds the hosts of the downloads. A host that is out of reach, as when offline, is empty."""

    overture: str
    geofabrik: str
    geonames: str

    @classmethod
    def configured(cls) -> "Suppliers":
        return cls(
            overture=_reachable_host(settings.MOPSI_OVERTURE_URL),
            geofabrik=_reachable_host(settings.MOPSI_GEOFABRIK_URL),
            geonames=_reachable_host(settings.MOPSI_GEONAMES_URL),
        )

    @property
    def offers_regions(self) -> bool:
        return bool(self.geofabrik and self.geonames)

    def __bool__(self) -> bool:
        return bool(self.overture) or self.offers_regions


@dataclass(frozen=True, slots=True)
class SetupPlan:
    location: Location
    namesakes: Sequence[Location] = ()

    @property
    def namesake_labels(self) -> list[str]:
        return [current_gazetteer().with_unique_label(other).label for other in self.namesakes]

    @property
    def around(self) -> str:
        """Returns the town, or else a position to about a kilometre. No more exact one is kept."""
        return area_for(current_gazetteer().geocode, self.location)

    @property
    def radius(self) -> str:
        return measures_in(self.location.address.country_code).distance(DEFAULT_AREA_RADIUS_M)

    @property
    def region(self) -> str:
        return region_for(self.location) or ""

    @property
    def town_name(self) -> str:
        town = self.location.town
        return town.name if town else self.location.label


def _reachable_host(url: str) -> str:
    if not may_reach(url):
        return ""
    return urlsplit(url).hostname or ""


def may_load(user: User | AnonymousUser) -> bool:
    """Says whether the user may load map data, by the same permission as in the admin."""
    return user.is_staff and user.has_perm("gazetteer.add_load")
