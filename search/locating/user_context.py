"""The user's location and language, which decide which of several places of one name is meant."""

from dataclasses import dataclass

from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Location, Precision
from search.matching.landmarks import Landmark
from search.query.languages import query_languages
from search.query.parser import Query, parse_query

MIN_WELL_KNOWN_POPULATION = 15_000
"""Hamlets bear every word there is: "walk in clinic" must not leave for one."""
MIN_CITY_POPULATION = 200_000
"""Such a city's name means the city, whatever is named after it here."""
OWN_TOWN_M, SAME_REGION_M = 15_000, 150_000


@dataclass(frozen=True)
class UserContext:
    gazetteer: Gazetteer
    location: Location | None
    """This is where the user is, or says to search."""
    language: str = "en"

    @property
    def point(self) -> Point | None:
        return self.location.point if self.location else None

    @property
    def country_code(self) -> str | None:
        return self.location.address.country_code if self.location else None

    @property
    def languages(self) -> tuple[str, ...]:
        return query_languages(self.country_code, self.language)

    def parse(self, text: str) -> Query:
        return parse_query(text.lower(), self.languages)

    def geocode_exactly(self, text: str, limit: int = 5) -> list[Location]:
        return self.gazetteer.geocode(text, self.point, limit, exact=True)

    def is_local(self, point: Point, metres: float = OWN_TOWN_M) -> bool:
        return self.location is not None and self.location.point.distance_to(point) <= metres

    def is_well_known(self, place: Location) -> bool:
        """Returns whether its bare name would mean it: it is local, or a town of some size."""
        is_home = place.address.country_code == self.country_code
        least = MIN_WELL_KNOWN_POPULATION if is_home else MIN_CITY_POPULATION
        return self.is_local(place.point) or population(place) >= least

    def prefers(
        self, landmark: Landmark, namesake: Location | None, is_beside: bool = False
    ) -> bool:
        """A landmark in one's own town beats a far namesake, unless that is a city.

        One is in a district, but beside the station that is named after it.
        """
        if namesake is None:
            return True
        is_apt = landmark.is_named_so and landmark.is_notable
        is_here = self.is_local(landmark.place.point)
        if self.is_local(namesake.point):
            return is_apt and is_here and (is_beside or namesake.precision is Precision.STREET)
        if population(namesake) < MIN_WELL_KNOWN_POPULATION:
            return is_here or is_apt
        if population(namesake) < MIN_CITY_POPULATION and namesake.precision is not None:
            return is_here and landmark.is_notable
        return is_here and is_apt and landmark.place.icon == "transport"


def population(place: Location) -> int:
    """Returns a town's population, or a region's chief town's. A street or district has 0."""
    town = place.town
    return town.population if town and (place.point == town.point or not place.precision) else 0
