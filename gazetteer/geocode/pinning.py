"""Puts an address on the map: first by its town and postcode, then by street and house."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from gazetteer.geometry import Box, Point
from gazetteer.index.combined import (
    POSTAL_REACH_M,
    UNMISTAKABLE_POPULATION,
    WORLD,
    CombinedIndex,
    nearness,
    radius_m,
)
from gazetteer.index.tables import House, Placing, PostalArea, Settlement, Stretch
from gazetteer.lookup import FICTIONAL_COUNTRY, Address, Pin, Postcode, Precision, Town
from gazetteer.names.countries import region_code, same_country
from gazetteer.names.keys import house_keys, postcode_key, town_key

NEIGHBOURHOOD_M = 3_000  # Stretches this close are one street, whatever their postcodes.
NEAR_USER_M = 25_000  # How far from the user an address with no town is looked for.
POSTCODE_REACH_M = 15_000  # How far from its middle a rural postcode may reach.
METROPOLIS_POPULATION = 2_000_000  # Such a city repeats street names, and its postcodes are small.
METROPOLIS_POSTCODE_REACH_M = 4_000
SAME_POINT_M = 100
MOST_STRETCHES = 200  # Enough to tell a unique street from a common one.
RIVAL_MARGIN = 1.0  # The street may decide for a namesake that is up to ten times less likely.
NEIGHBOUR_NUMBERS = 12  # An unknown house is pinned beside a known one this close in number.


@dataclass(frozen=True, slots=True)
class Vicinity:
    """One way to understand an address's town and postcode."""

    likelihood: float
    place: Settlement | None
    area: PostalArea | None
    is_certain: bool = True
    """False if it counts only when the street is found there."""

    @property
    def postcode(self) -> Postcode | None:
        return self.area.postcode if self.area and self.area.placing is not Placing.TOWN else None

    @property
    def point(self) -> Point:
        if self.place and not self.postcode:
            return self.place.town.point
        assert self.area
        return self.area.postcode.point


class Pinner:
    def __init__(self, index: CombinedIndex) -> None:
        self._index = index

    def pin(self, address: Address, near: Point | None) -> Pin | None:
        if not address.city and not address.postcode:
            pins = self.street_pins(address, near)
            if near:
                return next((p for p in pins if p.point.distance_to(near) <= NEAR_USER_M), None)
            houses = [pin for pin in pins if pin.precision is Precision.HOUSE]
            return houses[0] if len(houses) == 1 else None
        vicinities = self.vicinities(address, near)
        for vicinity in vicinities:
            is_rival = vicinity.likelihood >= vicinities[0].likelihood - RIVAL_MARGIN
            if is_rival and (pin := self.pin_on_street(address, vicinity)):
                return pin
        return next((self.pin_on_area(address, r) for r in vicinities if r.is_certain), None)

    def vicinities(self, address: Address, near: Point | None) -> list[Vicinity]:
        """Likeliest first."""
        places = [
            (likelihood + nearness(place.town.point, near), place)
            for likelihood, place in self._index.postal_places(address.city or "")
            if _lies_in(place.town, address)
        ]
        areas = [
            area
            for area in self._index.areas(address.postcode or "")
            if _lies_in(area.postcode, address)
            and (area.postcode.country_code != FICTIONAL_COUNTRY or self._in_sample(address, near))
        ]
        vicinities = [
            Vicinity(likelihood, place, area)
            for likelihood, place in places
            if (area := _area_of(place, areas, address.city or ""))
        ]
        if not vicinities:
            vicinities = [Vicinity(likelihood, place, None) for likelihood, place in places]
            vicinities += _by_postcode(address, areas, vicinities, near)
        return sorted(vicinities, key=lambda vicinity: -vicinity.likelihood)

    def pin_on_area(self, address: Address, vicinity: Vicinity) -> Pin:
        source = vicinity.place.town if vicinity.place else vicinity.area and vicinity.area.postcode
        assert source
        known = replace(
            address,
            city=source.name if isinstance(source, Town) else source.place,
            region=source.region,
            country_code=source.country_code,
        )
        return Pin(
            vicinity.point,
            Precision.POSTCODE if vicinity.postcode else Precision.TOWN,
            known,
        )

    def pin_on_street(self, address: Address, vicinity: Vicinity) -> Pin | None:
        box, code = (
            Box.around(vicinity.point, POSTAL_REACH_M),
            postcode_key(address.postcode or ""),
        )
        stretches = list(self._stretches(address, box))
        if same_code := [s for s in stretches if code and postcode_key(s.postcode) == code]:
            stretches = same_code + [
                s for s in stretches if s not in same_code and _adjoins(s, same_code)
            ]
        else:
            stretches = [s for s in stretches if self.belongs(s, vicinity)]
            stretches.sort(key=lambda stretch: stretch.point.distance_to(vicinity.point))
        if not stretches:
            return None
        return self._pin_among(stretches, address, self.pin_on_area(address, vicinity).address)

    def street_pins(self, address: Address, near: Point | None) -> list[Pin]:
        """A pin on each street of that name, nearest first, for an address that has no town."""
        around = list(self._stretches(address, Box.around(near, NEAR_USER_M))) if near else []
        if near:
            around.sort(key=lambda stretch: stretch.point.distance_to(near))
        towns: dict[Town, list[Stretch]] = {}
        for stretch in around or islice(self._stretches(address, WORLD), MOST_STRETCHES):
            if town := self.town_for(stretch, address, near):
                towns.setdefault(town, []).append(stretch)
        pins = [self._pin_among(own, address, address_in(town)) for town, own in towns.items()]
        return sorted(pins, key=lambda pin: pin.precision is not Precision.HOUSE)

    def town_for(self, stretch: Stretch, address: Address, near: Point | None) -> Town | None:
        """A stretch's town, if an address that names none may be there."""
        town = self.town_of_stretch(stretch)
        is_real = stretch.country != FICTIONAL_COUNTRY or self._in_sample(address, near)
        return town if town and is_real and _lies_in(town, address) else None

    def town_of_stretch(self, stretch: Stretch) -> Town | None:
        named = self._index.place_called(stretch.city, stretch.point, POSTAL_REACH_M)
        return self._index.town_of(named) if named else self._index.town_at(stretch.point)

    def _stretches(self, address: Address, box: Box) -> Iterator[Stretch]:
        for key in self._index.street_keys(address.street or ""):
            yield from self._index.stretches(key, box)

    def _in_sample(self, address: Address, near: Point | None) -> bool:
        """The sample town shares its postcode and street names with real places."""
        towns = [place.town for _, place in self._index.places(address.city or "")]
        if near and not address.city and (town := self._index.town_at(near)):
            towns.append(town)
        return FICTIONAL_COUNTRY in {address.country_code, *(t.country_code for t in towns)}

    def belongs(self, stretch: Stretch, vicinity: Vicinity) -> bool:
        """Whether a stretch that does not have the postcode is still the one meant."""
        metres = stretch.point.distance_to(vicinity.point)
        place = vicinity.place
        if place is None and vicinity.area:
            place = self._index.place_called(
                vicinity.area.postcode.place, vicinity.point, POSTAL_REACH_M
            )
        if place is None:
            return metres <= NEIGHBOURHOOD_M
        town = self._index.town_of(place)
        # Some lists put all of a city's postcodes at its centre, which rules nothing out.
        if vicinity.postcode and vicinity.point.distance_to(town.point) > SAME_POINT_M:
            if town.population >= METROPOLIS_POPULATION:
                return metres <= METROPOLIS_POSTCODE_REACH_M
            if stretch.postcode and metres > POSTCODE_REACH_M:
                return False
        if named := self._index.place_called(stretch.city, stretch.point, POSTAL_REACH_M):
            return named.town == place.town or self._index.town_of(named) == town
        # The map names no town here, and our idea of where a town ends is rough.
        reach = NEIGHBOURHOOD_M if vicinity.postcode else radius_m(place.town.population)
        if metres > POSTCODE_REACH_M + radius_m(town.population):
            return False
        return metres <= reach or self._index.town_at(stretch.point) == town

    def _pin_among(self, stretches: Sequence[Stretch], asked: Address, area: Address) -> Pin:
        """The house on one of the stretches, which come best first, or else the street."""
        found = _house(stretches, asked.housenumber or "")
        precision = Precision.HOUSE if found else Precision.STREET
        stretch, house = found or _neighbour(stretches, asked.housenumber or "")
        known = replace(
            area,
            street=stretch.street,
            housenumber=found[1].label if found else asked.housenumber,
            postcode=(found and stretch.postcode) or asked.postcode or None,
        )
        return Pin(house.point if house else stretch.point, precision, known)


def address_in(town: Town) -> Address:
    return Address(city=town.name, region=town.region, country_code=town.country_code)


def _lies_in(where: Town | Postcode, address: Address) -> bool:
    if address.country_code and not same_country(address.country_code, where.country_code):
        return False
    region = region_code(address.region or "", where.country_code)
    if region and where.region:
        return region == where.region
    # "Dover, DE" without a country is not in England, whose addresses have no such region.
    return bool(address.country_code) or not region_code(address.region or "", None)


def _area_of(place: Settlement, areas: Sequence[PostalArea], city: str) -> PostalArea | None:
    """The postcode's area that agrees with the place: by name if possible, and by lying near it."""
    town, names = place.town, {town_key(city), town_key(place.town.name)}
    agreeing = []
    for area in areas:
        if same_country(area.postcode.country_code, town.country_code):
            metres = area.postcode.point.distance_to(town.point)
            has_name = town_key(area.postcode.place) in names
            reach = POSTAL_REACH_M if has_name else POSTCODE_REACH_M + radius_m(town.population)
            if metres <= reach:
                agreeing.append((not has_name, area))
    # Areas come most exact first, and a whole code beats a name that fits its first part.
    best = min(agreeing, key=lambda a: (-len(a[1].postcode.code), a[0]), default=None)
    return best[1] if best else None


def _by_postcode(
    address: Address,
    areas: Sequence[PostalArea],
    towns: Sequence[Vicinity],
    near: Point | None,
) -> list[Vicinity]:
    """By postcode alone, for when no town of the address agrees with it."""
    by_country: dict[str, PostalArea] = {}
    for area in areas:
        by_country.setdefault(area.postcode.country_code, area)
    vicinities = []
    for country, area in by_country.items():
        rivals = [r for r in towns if r.place and r.place.town.country_code == country]
        if any(r.place and r.place.town.population >= UNMISTAKABLE_POPULATION for r in rivals):
            continue  # A slip in a postcode is likelier than one in a well-known town.
        point = area.postcode.point
        is_near = near is not None and point.distance_to(near) <= POSTAL_REACH_M
        is_certain = bool(
            address.country_code
            or rivals
            or region_code(address.region or "", country)
            or is_near
            or (len(by_country) == 1 and not (address.city and area.postcode.code.isdigit()))
        )
        # Ahead of small namesakes, which the postcode has ruled out.
        likelihood = max((r.likelihood for r in rivals), default=3.0) + 0.1 + nearness(point, near)
        vicinities.append(Vicinity(likelihood, None, area, is_certain))
    return vicinities


def _adjoins(stretch: Stretch, others: Sequence[Stretch]) -> bool:
    return any(stretch.point.distance_to(other.point) <= NEIGHBOURHOOD_M for other in others)


def _house(stretches: Sequence[Stretch], label: str) -> tuple[Stretch, House] | None:
    """The house as written, else the one with its letter, the plain number, or any letter."""
    wanted = house_keys(label)
    for number, letter in wanted:
        ranked = [
            (_mismatch(house.label, wanted, number, letter), at, house)
            for at, stretch in enumerate(stretches)
            for house in stretch.table.numbered(stretch, number, number)
        ]
        if ranked:
            _, at, house = min(ranked, key=lambda each: each[:2])
            return stretches[at], house
    return None


def _mismatch(label: str, wanted: Sequence[tuple[int, str]], number: int, letter: str) -> int:
    keys = house_keys(label)
    if keys == wanted:
        return 0
    is_shared = len(keys) > 1
    return is_shared + (1 if (number, letter) in keys else 3 if (number, "") in keys else 5)


def _neighbour(stretches: Sequence[Stretch], label: str) -> tuple[Stretch, House | None]:
    """The known house nearest in number, on the same side if possible."""
    for number, _ in house_keys(label)[:1]:
        lowest, highest = max(0, number - NEIGHBOUR_NUMBERS), number + NEIGHBOUR_NUMBERS
        ranked = [
            ((house.number - number) % 2, abs(house.number - number), at, house)
            for at, stretch in enumerate(stretches)
            for house in stretch.table.numbered(stretch, lowest, highest)
        ]
        if ranked:
            *_, at, house = min(ranked, key=lambda each: each[:3])
            return stretches[at], house
    return max(
        (s for s in stretches if _adjoins(s, stretches[:1])), key=lambda s: len(s.houses)
    ), None
