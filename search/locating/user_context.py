"""The user's location and language, which decide which of several places of one name is meant."""

from dataclasses import dataclass

from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Location
from search.query.clauses import Query
from search.query.languages import query_languages
from search.query.parser import parse, parse_query
from search.query.reading import Reading
from search.query.sentence import Sentence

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

    def read(self, text: str) -> Reading:
        """Returns the cheapest reading."""
        return parse(Sentence(text.lower(), self.languages, self.country_code))[0]

    def parse(self, text: str) -> Query:
        """Returns the one clause of a text that names a place or a kind."""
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


def population(place: Location) -> int:
    """Returns a town's population, or a region's chief town's. A street or district has 0."""
    town = place.town
    return town.population if town and (place.point == town.point or not place.precision) else 0
