"""Finds what a person typed: lists the readings of the text, prices each, and keeps the cheapest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log10

from gazetteer.atlas import Atlas, nearness, radius_m
from gazetteer.countries import country_code
from gazetteer.geometry import Point
from gazetteer.keys import street_key, town_key
from gazetteer.locating import Locator
from gazetteer.lookup import FICTIONAL_COUNTRY, Address, Location, Pin, Precision
from gazetteer.pinning import Pinner, Reading
from gazetteer.queries import Query, queries_in

LONGEST_TEXT = 200
SHORTEST_SLIP_KEY = 5  # Shorter words are one letter away from too many names.
LEAST_SLIP_POPULATION = 1_000

# Scores are in powers of ten of population, like the likelihoods of towns.
PRECISION_BONUS = {
    Precision.HOUSE: 4,
    Precision.STREET: 3,
    Precision.POSTCODE: 1,
    Precision.TOWN: 0,
}
BARE_STREET_PENALTY = 6.0  # "Broadway" alone: a town of that name comes before a distant street.
IGNORED_PART_PENALTY = 3.0
SLIP_PENALTY = 2.0
COUNTRY_SCORE = 5.5  # "Georgia" is the country, but "Singapore" and "Mexico City" are the towns.
WORTH_MENTIONING = 4.0  # Readings that score this much less than the best are left out.

_COORDINATES = re.compile(r"(?:geo:)?([-+]?\d{1,2}\.\d+)\s*[,; ]\s*([-+]?\d{1,3}\.\d+)")

Scored = tuple[float, Location]


class Geocoder:
    def __init__(self, atlas: Atlas, pinner: Pinner, locator: Locator) -> None:
        self._atlas = atlas
        self._pinner = pinner
        self.locator = locator

    def geocode(self, text: str, near: Point | None, limit: int) -> list[Location]:
        text = text.strip()
        if len(text) > LONGEST_TEXT:
            return []
        if position := _COORDINATES.fullmatch(text):
            lat, lon = float(position[1]), float(position[2])
            is_valid = abs(lat) <= 90 and abs(lon) <= 180
            return [self.locator.reverse(Point(lat, lon))] if is_valid else []
        queries = list(queries_in(text))
        answers = [(query, each) for query in queries for each in self._answers(query, near)]
        found = [each for _, each in answers] + list(self._country(text))
        if (
            not found
            or all(_ignores_part(query, each[1]) for query, each in answers or [])
            and answers
        ):
            found += [
                (score - SLIP_PENALTY, location)
                for query in queries
                for mended in self._mended(query)
                for score, location in self._answers(mended, near)
                if not _ignores_part(mended, location) or not answers
            ]
        return best_of(found, limit)

    def _country(self, text: str) -> Iterator[Scored]:
        code = country_code(text)
        if code and code != FICTIONAL_COUNTRY and (location := self.locator.of_country(code)):
            is_a_code = len(text) <= 3 and not text.isupper()  # "Ii" and "Are" are towns.
            yield (0 if is_a_code else COUNTRY_SCORE), location

    def _answers(self, query: Query, near: Point | None) -> Iterator[Scored]:
        address = query.address
        if not address.city and not address.postcode:
            yield from self._streets_anywhere(address, near)
            return
        for reading in self._pinner.readings(address, near):
            if address.city and not reading.place and not (query.is_clear or address.street):
                continue
            if location := self._in_reading(query, reading):
                score = reading.likelihood + PRECISION_BONUS[location.precision or Precision.TOWN]
                unused = _ignores_part(query, location) + bool(address.city and not reading.place)
                yield score - IGNORED_PART_PENALTY * unused, location

    def _in_reading(self, query: Query, reading: Reading) -> Location | None:
        address = query.address
        if address.street:
            if pin := self._pinner.pin_on_street(address, reading):
                return self.locator.of_pin(pin)
            if district := self._district(address, reading):
                return district
            if not query.is_clear or not (reading.is_certain or not address.city):
                return None
        if reading.place and not reading.area:
            return self.locator.of_place(reading.place)
        return self.locator.of_pin(self._pinner.pin_on_area(address, reading))

    def _district(self, address: Address, reading: Reading) -> Location | None:
        """In "Kallio, Helsinki", what stands where a street would is a part of the town."""
        if address.housenumber or not reading.place:
            return None
        reach = 3 * radius_m(reading.place.town.population)
        place = self._atlas.place_called(address.street or "", reading.point, reach)
        return self.locator.of_place(place) if place else None

    def _streets_anywhere(self, address: Address, near: Point | None) -> Iterator[Scored]:
        for pin in self._pinner.street_pins(address, near):
            yield self.scored_street(pin, near)

    def scored_street(self, pin: Pin, near: Point | None) -> Scored:
        location = self.locator.of_pin(pin)
        size = log10((location.town.population if location.town else 0) + 100)
        bonus = PRECISION_BONUS[pin.precision] - BARE_STREET_PENALTY * (not pin.address.housenumber)
        return size + bonus + nearness(pin.point, near), location

    def _mended(self, query: Query) -> Iterator[Query]:
        """The query with one typing slip undone, in the town or in the street."""
        address = query.address
        city, street = town_key(address.city or ""), street_key(address.street or "")
        if len(city) >= SHORTEST_SLIP_KEY and not self._atlas.places_by_key(city):
            for table in self._atlas.towns:
                for key in sorted(table.names.slips(city)):
                    town = self._atlas.places_by_key(key)[0][1].town
                    if town.population >= LEAST_SLIP_POPULATION:
                        yield query._replace(address=replace(address, city=key))
        elif len(street) >= SHORTEST_SLIP_KEY:
            for name in sorted(self._atlas.street_slips(address.street or "")):
                yield query._replace(address=replace(address, street=name))


def _ignores_part(query: Query, location: Location) -> bool:
    """Whether the street that was typed went unused."""
    street = query.address.street
    if not street or location.address.street:
        return False
    return not town_key(location.label).startswith(town_key(street))


def best_of(found: Sequence[Scored], limit: int) -> list[Location]:
    ranked = sorted(found, key=lambda each: -each[0])
    distinct: dict[tuple[str, int, int], Location] = {}
    for score, location in ranked:
        if score >= ranked[0][0] - WORTH_MENTIONING:
            point = location.point
            distinct.setdefault((location.label, round(point.lat), round(point.lon)), location)
    return list(distinct.values())[:limit]
