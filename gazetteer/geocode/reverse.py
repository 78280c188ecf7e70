"""Turns a position, pin or place into a Location with its address, town and country."""

from dataclasses import replace
from functools import lru_cache

from gazetteer.errors import GazetteerError
from gazetteer.geocode.pinning import Pinner, address_in
from gazetteer.geocode.positions import with_position
from gazetteer.geometry import Point
from gazetteer.index.combined import KNOWN_TOWN_POPULATION, POSTAL_REACH_M, CombinedIndex
from gazetteer.index.tables import Settlement, StreetTable
from gazetteer.lookup import Address, Location, Pin, Precision
from gazetteer.names.countries import country_name, country_point, region_name, region_point
from gazetteer.names.formatting import format_address, format_street, format_town

# The search for the nearest house or street widens by these steps.
STREET_SEARCH_M = (50, 250)
HOUSE_REACH_M = 120  # Farther than this from a house, one is only on its street.
HOUSE_PREFERENCE_M = 40  # A house wins over a point of a street that is this much nearer.
COVERAGE_M = 1_500


class ReverseGeocoder:
    def __init__(self, index: CombinedIndex, pinner: Pinner) -> None:
        self._index = index
        self._pinner = pinner
        self._labels = lru_cache(maxsize=2_000)(self._distinct_labels)

    def reverse(self, point: Point) -> Location:
        if not (-90 <= point.lat <= 90 and -180 <= point.lon <= 180):
            raise GazetteerError("A latitude is from -90 to 90, and a longitude from -180 to 180.")
        nearest = self._nearest(point)
        if nearest:
            return self._on_street(point, *nearest)
        town = self._index.town_at(point)
        if town:
            return Location(point, format_town(town), address_in(town), town, Precision.TOWN)
        return Location(point, f"{point.lat:.4f}, {point.lon:.4f}", Address(), None, None)

    def nearest_address(self, point: Point) -> Location:
        """Works like `reverse`, but a house has its own position."""
        location = self.reverse(point)
        nearest = self._nearest(point)
        if nearest and location.precision is Precision.HOUSE:
            table, row, _ = nearest
            return replace(location, point=table.house(row).point)
        return location

    def covers(self, point: Point) -> bool:
        return any(any(table.within(point, COVERAGE_M)) for table in self._index.streets)

    def of_place(self, place: Settlement) -> Location:
        """Returns the location of a place, with a label that no other place has."""
        town = self._index.town_of(place)
        labels = self._labels(place.town.name, town.country_code, town.region)
        label = labels.get(place) or format_town(town, place.town.name)
        return Location(place.town.point, label, address_in(town), town, Precision.TOWN)

    def of_pin(self, pin: Pin) -> Location:
        """Returns a pin's location. Its label has only the parts that were found on the map."""
        known = pin.address
        address = known
        if pin.precision is not Precision.HOUSE:
            address = replace(address, housenumber=None)
        if pin.precision not in (Precision.HOUSE, Precision.STREET):
            address = replace(address, street=None)
        if pin.precision is Precision.TOWN:
            address = replace(address, postcode=None)
        place = self._index.place_called(known.city or "", pin.point, POSTAL_REACH_M)
        if place and pin.precision is Precision.TOWN:
            return self.of_place(place)
        town = self._index.town_of(place) if place else self._index.town_at(pin.point)
        label, country = format_address(address), country_name(known.country_code)
        if country and country != known.city:
            label += f", {country}"
        unknown = "" if address.housenumber else known.housenumber or ""
        return Location(pin.point, label, address, town, pin.precision, unknown_number=unknown)

    def of_country(self, code: str) -> Location | None:
        """Returns the location of a country, which is placed at its capital."""
        point, name = country_point(code), country_name(code)
        if point is None or name is None:
            return None
        return Location(point, name, Address(country_code=code), self._index.town_at(point), None)

    def of_region(self, country: str, code: str) -> Location:
        """Returns the location of a state or province, which is placed at its largest town."""
        point, address = region_point(code, country), Address(region=code, country_code=country)
        label = f"{region_name(code, country)}, {country_name(country)}"
        return Location(point, label, address, self._index.town_at(point), None)

    def _distinct_labels(
        self, name: str, country: str, region: str | None
    ) -> dict[Settlement, str]:
        """Labels places of the same name by a nearby town or, failing that, by their position."""
        places = []
        for _, place in self._index.places(name):
            town = self._index.town_of(place)
            if town.country_code == country and town.region == region:
                places.append(place)
        if len(places) < 2:
            return {}
        labels = {place: self._by_neighbour(place) for place in places}
        first = places[0]
        if first.town.population >= KNOWN_TOWN_POPULATION:
            labels[first] = format_town(self._index.town_of(first), first.town.name)
        taken = set()
        for place, label in labels.items():
            if label in taken:
                labels[place] = with_position(label, place.town.point)
            taken.add(label)
        return labels

    def _by_neighbour(self, place: Settlement) -> str:
        town = self._index.town_of(place)
        if town.name == place.town.name:
            neighbour = self._index.neighbour_of(town)
            if neighbour:
                return format_town(replace(town, name=f"{town.name} ({neighbour.name})"))
        return format_town(town, place.town.name)

    def _nearest(self, point: Point) -> tuple[StreetTable, int, float] | None:
        """Returns the table, row and distance of the nearest house or street point."""
        for reach in STREET_SEARCH_M:
            found = []
            for table in self._index.streets:
                for metres, row in table.within(point, reach):
                    cost = metres - HOUSE_PREFERENCE_M * table.is_house(row)
                    found.append((cost, table, row, metres))
            if found:
                return min(found, key=lambda each: each[0])[1:]
        return None

    def _on_street(self, point: Point, table: StreetTable, row: int, metres: float) -> Location:
        segment = table.segment_of(row)
        town = self._pinner.town_of_segment(segment)
        housenumber, precision = None, Precision.STREET
        if table.is_house(row) and metres <= HOUSE_REACH_M:
            housenumber, precision = table.house(row).label, Precision.HOUSE
        if town:
            area = address_in(town)
        else:
            area = Address(city=segment.city or None, country_code=segment.country or None)
        address = replace(
            area, street=segment.street, housenumber=housenumber, postcode=segment.postcode or None
        )
        label = ", ".join(filter(None, [format_street(address), address.city]))
        return Location(point, label, address, town, precision)
