"""Finds the house in a pasted address, whatever else the address holds."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from gazetteer.geocode.envelope import Envelope, envelopes
from gazetteer.geocode.matches import Match
from gazetteer.geocode.parser import AddressQuery, areas_in
from gazetteer.geometry import Point
from gazetteer.index.combined import KNOWN_TOWN_POPULATION, SAME_PLACE_M, CombinedIndex
from gazetteer.locales.countries import conventions
from gazetteer.lookup import Location, Precision

MAX_ENVELOPES = 40
MAX_QUERIES = 200

Matcher = Callable[[AddressQuery, Point | None], Iterator[Match]]


class PastedAddress(NamedTuple):
    location: Location
    names: tuple[str, ...]
    """These parts of the text were not used. One may name the firm at the address."""
    is_sure: bool
    """It is false if the address holds only provided that one of the names is a firm there."""
    is_corrected: bool


class PastedAddresses:
    def __init__(self, index: CombinedIndex, match: Matcher) -> None:
        self._index = index
        self._match = match

    def find(self, text: str, near: Point | None) -> PastedAddress | None:
        """Returns the reading that uses most of the area, and among those the most exact."""
        if not any(map(str.isdigit, text)):
            return None
        ranked = []
        for envelope, query in islice(self._queries(text), MAX_QUERIES):
            for match in self._match(query, near):
                found = self._judged(envelope, query, match)
                if found:
                    ranked.append((_rank(found, match), found))
            # A house with nothing left over cannot be bettered.
            if ranked and min(rank for rank, _ in ranked)[:-1] == (False, 0, 0, 0):
                break
        return min(ranked, key=lambda each: each[0])[1] if ranked else None

    def _queries(self, text: str) -> Iterator[tuple[Envelope, AddressQuery]]:
        found = sorted(envelopes(text, self._is_street), key=lambda each: len(each.skipped))
        for envelope in found[:MAX_ENVELOPES]:
            readings = [envelope]
            if envelope.names and not envelope.area:  # "Helsinki, Annankatu 5 A 3"
                *names, town = envelope.names
                readings.append(envelope._replace(area=town, names=tuple(names)))
            for reading in readings:
                for area in areas_in(reading.area):
                    address = replace(area, street=reading.street, housenumber=reading.number)
                    yield reading, AddressQuery(address, is_clear=True)

    def _is_street(self, name: str) -> bool:
        if not any(map(str.isalpha, name)):
            return False
        return any(map(self._index.has_street, self._index.street_keys(name)))

    def _judged(
        self, envelope: Envelope, query: AddressQuery, match: Match
    ) -> PastedAddress | None:
        asked, location = query.address, match.location
        if not location.address.street and not (asked.postcode and asked.housenumber):
            return None  # "Forever 21, Boston" is no address.
        is_number_first = conventions(location.address.country_code).number_first
        if envelope.is_number_in_phrase and not (is_number_first or match.has_postcode):
            return None
        has_area = bool(asked.city or asked.postcode)
        if not (has_area or asked.housenumber):
            return None
        names = envelope.names + envelope.skipped
        is_sure = match.has_postcode or self._is_sure(envelope, has_area, location.point)
        return PastedAddress(location, names, is_sure, match.is_corrected)

    def _is_sure(self, envelope: Envelope, has_area: bool, point: Point) -> bool:
        """Tells whether no unused words may be a part of the street's name, or another town."""
        if not envelope.is_set_apart or (envelope.skipped and not has_area):
            return False
        unused = envelope.skipped if has_area else envelope.names
        return not any(self._is_elsewhere(part, point) for part in unused)

    def _is_elsewhere(self, part: str, point: Point) -> bool:
        """Tells whether an unused part names a town or a postcode that is not at the point."""
        points = []
        for area in areas_in(part):
            for postal in self._index.areas(area.postcode or ""):
                points.append(postal.postcode.point)
            for _, place in self._index.postal_places(area.city or ""):
                if place.town.point.distance_to(point) <= SAME_PLACE_M:
                    return False
                if place.town.population >= KNOWN_TOWN_POPULATION:
                    points.append(place.town.point)
        return bool(points) and min(map(point.distance_to, points)) > SAME_PLACE_M


def _rank(found: PastedAddress, match: Match) -> tuple[bool, int, float, int, float]:
    """Returns a sort key that puts the best reading first."""
    vagueness = (found.location.precision or Precision.TOWN).vagueness
    left_over = len(" ".join(found.names).split())
    return not found.is_sure, vagueness, match.unused + left_over, left_over, -match.score
