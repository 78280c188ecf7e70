"""Finds what a person typed: lists the readings of the text, tries each, and keeps the best."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log10
from typing import NamedTuple

from gazetteer.geocode.crossings import Crossings, crossings_in
from gazetteer.geocode.parser import AddressQuery, queries_in
from gazetteer.geocode.pinning import Pinner, Vicinity
from gazetteer.geocode.positions import position_in, with_position, without_position
from gazetteer.geocode.reverse import ReverseGeocoder
from gazetteer.geometry import Point
from gazetteer.index.combined import CombinedIndex, nearness, radius_m
from gazetteer.lookup import Address, Location, Pin, Precision
from gazetteer.names.countries import country_code, regions_called
from gazetteer.names.keys import STREET_WORDS, street_key, town_key

LONGEST_TEXT = 200
SHORTEST_SLIP_KEY = 5  # Shorter words are one letter away from too many names.
LONGEST_SLIP_KEY = 40
LEAST_SLIP_POPULATION = 1_000
MOST_MENDED = 24
MOST_FOUND = 100
SLIP_WORDS = 0.5  # Mending a word is better than leaving it unused.

# Scores are in powers of ten of population, like the likelihoods of towns.
PRECISION_BONUS = {
    Precision.HOUSE: 4,
    Precision.STREET: 3,
    Precision.POSTCODE: 1,
    Precision.TOWN: 0,
}
BARE_STREET_PENALTY = 6.0  # "Broadway" alone: a town of that name comes before a distant street.
POSTCODE_TOWN_SHARE = 0.1
COUNTRY_SCORE = 5.5  # "Georgia" is the country, but "Singapore" and "Mexico City" are the towns.
REGION_SCORE = 5.4  # "Texas" is the state, but "Washington" and "New York" are the towns.
SAME_STREET_M = 1_000
SAME_SPOT_M = 2  # What a label's five decimals lose.
WORTH_MENTIONING = 4.0  # Readings that score this much less than the best are left out.

Scored = tuple[float, Location]


class Attempt(NamedTuple):
    unused: float
    """The words of the text that it does not account for. Only the fullest answers are given."""
    score: float
    location: Location
    query: AddressQuery | None


class Geocoder:
    def __init__(self, index: CombinedIndex, pinner: Pinner, locator: ReverseGeocoder) -> None:
        self._index = index
        self._pinner = pinner
        self._crossings = Crossings(index, pinner)
        self.locator = locator

    def geocode(
        self, text: str, near: Point | None, limit: int, exact: bool = False
    ) -> list[Location]:
        text = text.strip()
        if len(text) > LONGEST_TEXT:
            return []
        name, point = without_position(text)
        if point := point or position_in(text):
            return self._at(point, "" if name == text else name)
        found = [*self._labelled(text), *self._best(text, near, exact)]
        # A label that we gave leads back to its place, wherever the user is.
        return sorted(dict.fromkeys(found), key=lambda each: each.label != text)[:limit]

    def spot(self, text: str, near: Point | None) -> Location | None:
        if len(text) > LONGEST_TEXT:
            return None
        point = position_in(text)
        return next(iter(self._at(point) if point else best_of(self._corners(text, near), 1)), None)

    def unmistakable(self, location: Location) -> Location:
        """With a label that geocodes to this very point."""
        label = location.label
        if location in self._labelled(label):
            return location
        alike = [each for each in self.geocode(label, None, MOST_FOUND) if each.label == label]
        reach = SAME_STREET_M if location.precision is Precision.STREET else SAME_SPOT_M
        if len(alike) == 1 and alike[0].point.distance_to(location.point) <= reach:
            return alike[0]
        return replace(location, label=with_position(label, location.point))

    def _at(self, point: Point, name: str = "") -> list[Location]:
        if abs(point.lat) > 90 or abs(point.lon) > 180:
            return []
        if not name:
            return [self.locator.reverse(point)]
        label = with_position(name, point)
        here = [replace(self.locator.reverse(point), label=label)]
        return list(self._labelled(label)) or here

    def _labelled(self, label: str) -> Iterator[Location]:
        name, comma, _ = label.partition(", ")
        for own in dict.fromkeys((name, name.rpartition(" (")[0])) if comma else ():
            places = (place for _, place in self._index.places(own) if place.town.name == own)
            yield from (each for each in map(self.locator.of_place, places) if each.label == label)

    def _corners(self, text: str, near: Point | None) -> list[Scored]:
        return [
            (_size(location := self.locator.of_pin(pin)) + nearness(pin.point, near), location)
            for other, address in crossings_in(text)
            for pin in self._crossings.pins(other, address, near)
        ]

    def _best(self, text: str, near: Point | None, exact: bool) -> list[Location]:
        queries = list(queries_in(text))
        answers = [*self._up_to_a_house(queries, near), *self._country_or_region(text)]
        if all(answer.unused for answer in answers) and (corners := self._corners(text, near)):
            return best_of(corners, MOST_FOUND)
        if all(answer.unused for answer in answers):
            if exact:
                return []
            # Where the town is known, only the street can have the slip.
            suspects = list(dict.fromkeys(answer.query for answer in answers)) or queries
            answers += [
                answer._replace(unused=answer.unused + SLIP_WORDS)
                for query in filter(None, suspects[:MOST_MENDED])
                for mended in self._mended(query)
                for answer in self._answers(mended, near)
            ]
        least = min((answer.unused for answer in answers), default=0)
        return best_of([(a.score, a.location) for a in answers if a.unused == least], MOST_FOUND)

    def _up_to_a_house(
        self, queries: Sequence[AddressQuery], near: Point | None
    ) -> Iterator[Attempt]:
        """Whole addresses are tried first. One that leads to a house leaves no doubt."""
        for query in sorted(queries, key=lambda query: not query.is_whole):
            answers = list(self._answers(query, near))
            yield from answers
            if any(not a.unused and a.location.precision is Precision.HOUSE for a in answers):
                return

    def _country_or_region(self, text: str) -> Iterator[Attempt]:
        name, _, rest = text.partition(",")
        for country, region in regions_called(name).items():
            if not rest or country_code(rest) == country:
                yield Attempt(0, REGION_SCORE, self.locator.of_region(country, region), None)
        code = country_code(text)
        if code and (location := self.locator.of_country(code)):
            may_be_a_word = len(text) <= 3 and not text.isupper()  # "Are" is a town.
            yield Attempt(0, 0 if may_be_a_word else COUNTRY_SCORE, location, None)

    def _answers(self, query: AddressQuery, near: Point | None) -> Iterator[Attempt]:
        address = query.address
        if not address.city and not address.postcode:
            for pin in self._pinner.street_pins(address, near):
                yield Attempt(query.skipped, *self._scored_street(pin, near), query)
            return
        for vicinity in self._pinner.vicinities(address, near):
            if location := self._in_vicinity(query, vicinity):
                score = vicinity.likelihood + PRECISION_BONUS[location.precision or Precision.TOWN]
                if not vicinity.place:  # A postcode alone, which several countries may have.
                    score += POSTCODE_TOWN_SHARE * _size(location)
                yield Attempt(_unused_words(query, vicinity, location), score, location, query)

    def _in_vicinity(self, query: AddressQuery, vicinity: Vicinity) -> Location | None:
        address = query.address
        if address.street:
            if pin := self._pinner.pin_on_street(address, vicinity):
                return self.locator.of_pin(pin)
            if district := self._district(address, vicinity):
                return district
            if not query.is_clear or town_key(address.city or "") in STREET_WORDS:
                return None  # "5 Alder Street" is not in the town called Street.
        if address.city and not vicinity.is_certain:
            return None
        if vicinity.place and not vicinity.area:
            return self.locator.of_place(vicinity.place)
        return self.locator.of_pin(self._pinner.pin_on_area(address, vicinity))

    def _district(self, address: Address, vicinity: Vicinity) -> Location | None:
        """In "Kallio, Helsinki", what stands where a street would is a part of the town."""
        if address.housenumber or not vicinity.place:
            return None
        reach = 3 * radius_m(vicinity.place.town.population)
        place = self._index.place_called(address.street or "", vicinity.point, reach)
        return self.locator.of_place(place) if place else None

    def _scored_street(self, pin: Pin, near: Point | None) -> Scored:
        location = self.locator.of_pin(pin)
        bonus = PRECISION_BONUS[pin.precision] - BARE_STREET_PENALTY * (not pin.address.housenumber)
        return _size(location) + bonus + nearness(pin.point, near), location

    def _mended(self, query: AddressQuery) -> Iterator[AddressQuery]:
        """The query with one typing slip undone, in the town or in the street."""
        address = query.address
        city, street = town_key(address.city or ""), street_key(address.street or "")
        if max(len(city), len(street)) > LONGEST_SLIP_KEY:
            return
        if len(city) >= SHORTEST_SLIP_KEY and not self._index.places_by_key(city):
            for table in self._index.populated:
                for key in sorted(table.names.slips(city)):
                    town = self._index.places_by_key(key)[0][1].town
                    # "Bavaria" is no slip for Savaria, which Szombathely was once called.
                    is_likely = key[0] == city[0] or key == town_key(town.name)
                    if is_likely and town.population >= LEAST_SLIP_POPULATION:
                        yield query._replace(address=replace(address, city=key))
        elif len(street) >= SHORTEST_SLIP_KEY:
            for name in sorted(self._index.street_slips(address.street or "")):
                yield query._replace(address=replace(address, street=name))


def _size(location: Location) -> float:
    return log10((location.town.population if location.town else 0) + 100)


def _unused_words(query: AddressQuery, vicinity: Vicinity, location: Location) -> int:
    address = query.address
    is_district = town_key(location.label).startswith(town_key(address.street or ""))
    unused = [
        None if location.address.street or is_district else address.street,
        None if location.address.street else address.housenumber,
        None if vicinity.place else address.city,
        None if vicinity.area else address.postcode,
    ]
    return query.skipped + sum(len(part.split()) for part in unused if part)


def best_of(found: Sequence[Scored], limit: int) -> list[Location]:
    ranked = sorted(found, key=lambda each: -each[0])
    distinct: dict[tuple[str, int, int], Location] = {}
    for score, location in ranked:
        if score >= ranked[0][0] - WORTH_MENTIONING:
            point = location.point
            distinct.setdefault((location.label, round(point.lat), round(point.lon)), location)
    return list(distinct.values())[:limit]
