"""Defines Mopsiville, the fictional town in the South Atlantic where the sample pages are."""

from collections.abc import Iterator

from gazetteer.geometry import Point
from gazetteer.index.records import HouseRecord, PostcodeRecord, TownRecord
from gazetteer.lookup import FICTIONAL_COUNTRY, Address

NAME = "Mopsiville"
CENTRE = Point(-35.0, -20.0)
POSTCODE = "99901"
HOUSES_PER_STREET = 30
# Where each street starts, and the step from one house to the next, in degrees north and east.
STREETS = {
    "Harbour Lane": ((-0.0030, -0.0040), (0, 0.00028)),
    "Lighthouse Road": ((-0.0025, 0.0048), (0.00030, 0.00012)),
    "Pug Street": ((-0.0026, -0.0020), (0.00022, 0)),
    "Market Row": ((0.0005, -0.0016), (0, 0.00018)),
}


def is_in_sample_town(address: Address) -> bool:
    """Tells whether the address is in the sample town."""
    return address.country_code == FICTIONAL_COUNTRY


def sample_records() -> Iterator[HouseRecord | PostcodeRecord | TownRecord]:
    yield TownRecord(CENTRE.lat, CENTRE.lon, NAME, FICTIONAL_COUNTRY, "", "UTC", population=900)
    yield PostcodeRecord(CENTRE.lat, CENTRE.lon, POSTCODE, NAME, FICTIONAL_COUNTRY)
    for street, ((north, east), (step_north, step_east)) in STREETS.items():
        for number in range(1, HOUSES_PER_STREET + 1):
            lat = CENTRE.lat + north + number * step_north
            lon = CENTRE.lon + east + number * step_east
            yield HouseRecord(lat, lon, street, str(number), POSTCODE, NAME, FICTIONAL_COUNTRY)
