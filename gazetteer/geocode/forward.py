"""Geocodes typed text: lists the ways to parse it, tries each, and keeps the best matches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log10

from gazetteer.geocode.crossings import Crossings, crossings_in
from gazetteer.geocode.matches import Match
from gazetteer.geocode.parser import AddressQuery, queries_in
from gazetteer.geocode.pasted import PastedAddress, PastedAddresses
from gazetteer.geocode.pinning import Pinner, Vicinity
from gazetteer.geocode.plus_codes import plus_code_in
from gazetteer.geocode.positions import position_in, with_position, without_position
from gazetteer.geocode.reverse import ReverseGeocoder
from gazetteer.geometry import Point
from gazetteer.index.combined import CombinedIndex, proximity_bonus, radius_m
from gazetteer.lookup import Address, Location, Pin, Precision
from gazetteer.map_links import MapUrl, map_link_in
from gazetteer.names.countries import country_code, regions_called
from gazetteer.names.keys import STREET_WORDS, street_key, town_key

MAX_TEXT_CHARS = 200
MIN_TYPO_KEY_CHARS = 5  # Shorter words are one letter away from too many names.
MAX_TYPO_KEY_CHARS = 40
MIN_TYPO_POPULATION = 1_000
MAX_CORRECTED_QUERIES = 24
MAX_RESULTS = 100
TYPO_PENALTY = 0.5  # A corrected word counts as half an unused word.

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
SAME_SPOT_M = 2  # A label's five decimals are this exact.
MAX_LINK_TEXT_M = 2_000  # What a link searches for lies this near to the middle of its view.
MAX_SCORE_GAP = 4.0  # Matches that score this much less than the best are left out.

Scored = tuple[float, Location]


class Geocoder:
    def __init__(self, index: CombinedIndex, pinner: Pinner, locator: ReverseGeocoder) -> None:
        self._index = index
        self._pinner = pinner
        self._crossings = Crossings(index, pinner)
        self._pasted = PastedAddresses(index, self._forgiving_matches)
        self.locator = locator

    def geocode(
        self, text: str, near: Point | None, limit: int, exact: bool = False
    ) -> list[Location]:
        link = map_link_in(text)
        if link:
            return self._linked(link, near)[:limit]
        return self._typed(text.strip(), near, limit, exact)

    def _linked(self, link: MapUrl, near: Point | None) -> list[Location]:
        """Returns the link's marker, or else the address that it searches for, or else its view."""
        position = next(link.positions, None)
        if position is None:
            return self._typed(link.text, near, MAX_RESULTS, exact=False)
        if not position.is_marker:
            for found in self._typed(link.text, position.point, 1, exact=True):
                is_in_view = found.point.distance_to(position.point) <= MAX_LINK_TEXT_M
                if is_in_view and found.precision is Precision.HOUSE:
                    return [found]
        return self._at(position.point)

    def _typed(self, text: str, near: Point | None, limit: int, exact: bool) -> list[Location]:
        if not text or len(text) > MAX_TEXT_CHARS:
            return []
        name, point = without_position(text)
        point = point or position_in(text) or self._plus_code_point(text, near, exact)
        if point:
            return self._at(point, "" if name == text else name)
        found = [*self._labelled(text), *self._best(text, near, exact)]
        # A label that we gave leads back to its place, wherever the user is.
        return sorted(dict.fromkeys(found), key=lambda each: each.label != text)[:limit]

    def position_or_crossing(self, text: str, near: Point | None) -> Location | None:
        if len(text) > MAX_TEXT_CHARS:
            return None
        point = position_in(text) or self._plus_code_point(text, near, exact=True)
        if point:
            return next(iter(self._at(point)), None)
        crossings = best_of(self._scored_crossings(text, near), 1)
        return next(iter(crossings), None)

    def pasted_address(self, text: str, near: Point | None) -> PastedAddress | None:
        if len(text) > MAX_TEXT_CHARS:
            return None
        return self._pasted.find(text, near)

    def _plus_code_point(self, text: str, near: Point | None, exact: bool) -> Point | None:
        """Returns a Plus Code's point. A short code is near the town that it names, or the user."""
        code = plus_code_in(text)
        if not code:
            return None
        town = code.after or code.before
        if exact and code.before and (code.after or code.is_full):
            return None
        if code.is_full or not town:
            return code.point(near)
        # Maps put districts before the town: "34RC+7H Binnenstad, Utrecht".
        parts = town.split(",")
        for start in range(len(parts)):
            for found in self._best(",".join(parts[start:]).strip(), near, exact=True):
                if found.precision:
                    return code.point(found.point)
        return None

    def with_unique_label(self, location: Location) -> Location:
        """Returns the location with a label that geocodes to this very point."""
        label = location.label
        if location in self._labelled(label):
            return location
        found = self.geocode(label, None, MAX_RESULTS, exact=True)
        alike = [each for each in found if each.label == label]
        reach = SAME_STREET_M if location.precision is Precision.STREET else SAME_SPOT_M
        if len(alike) == 1 and alike[0].point.distance_to(location.point) <= reach:
            return replace(alike[0], unknown_number=location.unknown_number)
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
        """Yields the towns and districts that have exactly this label."""
        name, comma, _rest = label.partition(", ")
        if not comma:
            return
        without_neighbour = name.rpartition(" (")[0]
        for town_name in dict.fromkeys((name, without_neighbour)):
            for _, place in self._index.places(town_name):
                if place.town.name == town_name:
                    location = self.locator.of_place(place)
                    if location.label == label:
                        yield location

    def _scored_crossings(self, text: str, near: Point | None) -> list[Scored]:
        """Returns the scored street crossings that the text may name."""
        found = []
        for other, address in crossings_in(text):
            for pin in self._crossings.pins(other, address, near):
                location = self.locator.of_pin(pin)
                found.append(
                    (_population_score(location) + proximity_bonus(pin.point, near), location)
                )
        return found

    def _best(self, text: str, near: Point | None, exact: bool) -> list[Location]:
        queries = list(queries_in(text))
        matches = [*self._address_matches(queries, near), *self._country_or_region(text)]
        if all(match.unused for match in matches):
            corners = self._scored_crossings(text, near)
            if corners:
                return best_of(corners, MAX_RESULTS)
            pasted = self._pasted.find(text, near)
            if pasted and pasted.is_sure:
                # A flat or floor is no unused word, but a firm's name is.
                if pasted.location.address.street and not (exact and pasted.names):
                    return [] if exact and pasted.is_corrected else [pasted.location]
                if not matches:
                    matches = [Match(len(text.split()), 0, pasted.location, None)]
            if exact:
                return []
            # If the town was found, only the street can have the typo.
            suspects = list(dict.fromkeys(match.query for match in matches)) or queries
            for query in suspects[:MAX_CORRECTED_QUERIES]:
                if query:
                    matches += self._corrected_matches(query, near)
        fewest = min((match.unused for match in matches), default=0)
        fullest = [(each.score, each.location) for each in matches if each.unused == fewest]
        return best_of(fullest, MAX_RESULTS)

    def _forgiving_matches(self, query: AddressQuery, near: Point | None) -> Iterator[Match]:
        """Yields the matches and, if the area is known but the street is not, its corrections."""
        matches = list(self._matches(query, near))
        yield from matches
        if matches and not any(match.location.address.street for match in matches):
            for match in self._corrected_matches(query, near):
                if match.location.address.street:
                    yield match

    def _corrected_matches(self, query: AddressQuery, near: Point | None) -> Iterator[Match]:
        for corrected in self._corrections(query):
            for match in self._matches(corrected, near):
                yield match._replace(unused=match.unused + TYPO_PENALTY, is_corrected=True)

    def _address_matches(
        self, queries: Sequence[AddressQuery], near: Point | None
    ) -> Iterator[Match]:
        """Yields matches, of full addresses first, until one finds a house with every word."""
        for query in sorted(queries, key=lambda query: not query.is_full_address):
            matches = list(self._matches(query, near))
            yield from matches
            for match in matches:
                if not match.unused and match.location.precision is Precision.HOUSE:
                    return

    def _country_or_region(self, text: str) -> Iterator[Match]:
        name, _, rest = text.partition(",")
        for country, region in regions_called(name).items():
            if not rest or country_code(rest) == country:
                yield Match(0, REGION_SCORE, self.locator.of_region(country, region), None)
        code = country_code(text)
        if not code:
            return
        location = self.locator.of_country(code)
        if location:
            score = COUNTRY_SCORE
            if len(text) <= 3 and not text.isupper():  # "Are" is a town, not a country code.
                score = 0
            yield Match(0, score, location, None)

    def _matches(self, query: AddressQuery, near: Point | None) -> Iterator[Match]:
        address = query.address
        if not address.city and not address.postcode:
            for pin in self._pinner.street_pins(address, near):
                yield Match(query.skipped, *self._scored_street(pin, near), query)
            return
        for vicinity in self._pinner.vicinities(address, near):
            location = self._in_vicinity(query, vicinity)
            if location:
                score = vicinity.likelihood + PRECISION_BONUS[location.precision or Precision.TOWN]
                if not vicinity.place:  # A postcode alone, which several countries may have.
                    score += POSTCODE_TOWN_SHARE * _population_score(location)
                unused = _unused_words(query, vicinity, location)
                yield Match(unused, score, location, query, has_postcode=bool(vicinity.area))

    def _in_vicinity(self, query: AddressQuery, vicinity: Vicinity) -> Location | None:
        address = query.address
        if address.street:
            pin = self._pinner.pin_on_street(address, vicinity)
            if pin:
                return self.locator.of_pin(pin)
            district = self._district(address, vicinity)
            if district:
                return district
            if not query.is_clear or town_key(address.city or "") in STREET_WORDS:
                return None  # "5 Alder Street" is not in the town called Street.
        if address.city and not vicinity.is_certain:
            return None
        if vicinity.place and not vicinity.area:
            return self.locator.of_place(vicinity.place)
        return self.locator.of_pin(self._pinner.pin_on_area(address, vicinity))

    def _district(self, address: Address, vicinity: Vicinity) -> Location | None:
        """Returns the district that stands in place of a street, as in "Kallio, Helsinki"."""
        if address.housenumber or not vicinity.place:
            return None
        reach = 3 * radius_m(vicinity.place.town.population)
        place = self._index.place_called(address.street or "", vicinity.point, reach)
        return self.locator.of_place(place) if place else None

    def _scored_street(self, pin: Pin, near: Point | None) -> Scored:
        location = self.locator.of_pin(pin)
        bonus: float = PRECISION_BONUS[pin.precision]
        if not pin.address.housenumber:
            bonus -= BARE_STREET_PENALTY
        return _population_score(location) + bonus + proximity_bonus(pin.point, near), location

    def _corrections(self, query: AddressQuery) -> Iterator[AddressQuery]:
        """Yields the query with one typo corrected, in the town or in the street."""
        address = query.address
        city, street = town_key(address.city or ""), street_key(address.street or "")
        if max(len(city), len(street)) > MAX_TYPO_KEY_CHARS:
            return
        if len(city) >= MIN_TYPO_KEY_CHARS and not self._index.places_by_key(city):
            for table in self._index.populated:
                for key in sorted(table.names.typo_matches(city)):
                    town = self._index.places_by_key(key)[0][1].town
                    # "Bavaria" is no typo for Savaria, which Szombathely was once called.
                    is_likely = key[0] == city[0] or key == town_key(town.name)
                    if is_likely and town.population >= MIN_TYPO_POPULATION:
                        yield query._replace(address=replace(address, city=key))
        elif len(street) >= MIN_TYPO_KEY_CHARS:
            for name in sorted(self._index.street_typo_matches(address.street or "")):
                yield query._replace(address=replace(address, street=name))


def _population_score(location: Location) -> float:
    if not location.town:
        return log10(100)
    return log10(location.town.population + 100)


def _unused_words(query: AddressQuery, vicinity: Vicinity, location: Location) -> int:
    address = query.address
    is_district = town_key(location.label).startswith(town_key(address.street or ""))
    unused = []
    if not location.address.street:
        unused.append(address.housenumber)
        if not is_district:
            unused.append(address.street)
    if not vicinity.place:
        unused.append(address.city)
    if not vicinity.area:
        unused.append(address.postcode)
    return query.skipped + sum(len(part.split()) for part in unused if part)


def best_of(found: Sequence[Scored], limit: int) -> list[Location]:
    """Returns the best locations, without duplicates or those that score far below the first."""
    ranked = sorted(found, key=lambda each: -each[0])
    distinct: dict[tuple[str, int, int], Location] = {}
    for score, location in ranked:
        if score >= ranked[0][0] - MAX_SCORE_GAP:
            point = location.point
            distinct.setdefault((location.label, round(point.lat), round(point.lon)), location)
    return list(distinct.values())[:limit]
