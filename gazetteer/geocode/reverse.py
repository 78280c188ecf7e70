"""From a position, a pin or a place to a Location, which has all four levels."""

from gazetteer.errors import GazetteerError
from gazetteer.geocode.pinning import Pinner
from gazetteer.geometry import Point
from gazetteer.index.combined import POSTAL_REACH_M, CombinedIndex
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

    def reverse(self, point: Point) -> Location:
        if not (-90 <= point.lat <= 90 and -180 <= point.lon <= 180):
            raise GazetteerError("A latitude is from -90 to 90, and a longitude from -180 to 180.")
        if nearest := self._nearest(point):
            return self._on_street(point, *nearest)
        if town := self._index.town_at(point):
            address = Address(city=town.name, region=town.region, country_code=town.country_code)
            return Location(point, format_town(town), address, town, Precision.TOWN)
        return Location(point, f"{point.lat:.4f}, {point.lon:.4f}", Address(), None, None)

    def covers(self, point: Point) -> bool:
        return any(any(table.within(point, COVERAGE_M)) for table in self._index.streets)

    def of_place(self, place: Settlement) -> Location:
        town = self._index.town_of(place)
        address = Address(city=town.name, region=town.region, country_code=town.country_code)
        label = format_town(town, district=place.town.name)
        return Location(place.town.point, label, address, town, Precision.TOWN)

    def of_pin(self, pin: Pin) -> Location:
        """The label holds only what was found, so that it tells how exact the pin is."""
        known = pin.address
        address = Address(
            known.street if pin.precision in (Precision.HOUSE, Precision.STREET) else None,
            known.housenumber if pin.precision is Precision.HOUSE else None,
            known.postcode if pin.precision is not Precision.TOWN else None,
            known.city,
            known.region,
            known.country_code,
        )
        place = self._index.place_called(known.city or "", pin.point, POSTAL_REACH_M)
        if place and pin.precision is Precision.TOWN:
            return self.of_place(place)
        town = self._index.town_of(place) if place else self._index.town_at(pin.point)
        label, country = format_address(address), country_name(known.country_code)
        if country and country != known.city:
            label += f", {country}"
        return Location(pin.point, label, address, town, pin.precision)

    def of_country(self, code: str) -> Location | None:
        """A country stands at its capital."""
        point, name = country_point(code), country_name(code)
        if point is None or name is None:
            return None
        return Location(point, name, Address(country_code=code), self._index.town_at(point), None)

    def of_region(self, country: str, code: str) -> Location:
        """A state or province stands at its largest town."""
        point, address = region_point(code, country), Address(region=code, country_code=country)
        label = f"{region_name(code, country)}, {country_name(country)}"
        return Location(point, label, address, self._index.town_at(point), None)

    def _nearest(self, point: Point) -> tuple[StreetTable, int, float] | None:
        for reach in STREET_SEARCH_M:
            found = [
                (metres - HOUSE_PREFERENCE_M * table.is_house(row), table, row, metres)
                for table in self._index.streets
                for metres, row in table.within(point, reach)
            ]
            if found:
                return min(found, key=lambda each: each[0])[1:]
        return None

    def _on_street(self, point: Point, table: StreetTable, row: int, metres: float) -> Location:
        stretch = table.stretch_of(row)
        town = self._pinner.town_of_stretch(stretch)
        at_house = table.is_house(row) and metres <= HOUSE_REACH_M
        address = Address(
            street=stretch.street,
            housenumber=table.house(row).label if at_house else None,
            postcode=stretch.postcode or None,
            city=town.name if town else stretch.city or None,
            region=town.region if town else None,
            country_code=town.country_code if town else stretch.country or None,
        )
        label = ", ".join(filter(None, [format_street(address), address.city]))
        precision = Precision.HOUSE if at_house else Precision.STREET
        return Location(point, label, address, town, precision)
