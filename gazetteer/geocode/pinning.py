"""Puts an address on the map: first by its town and postcode, then by street and house."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from gazetteer.geometry import Box, Point
from gazetteer.index.combined import (
    MAJOR_TOWN_POPULATION,
    POSTAL_REACH_M,
    WORLD,
    CombinedIndex,
    proximity_bonus,
    radius_m,
)
from gazetteer.index.tables import House, PositionSource, PostalArea, Settlement, StreetSegment
from gazetteer.locales.countries import conventions
from gazetteer.lookup import FICTIONAL_COUNTRY, Address, Pin, Postcode, Precision, Town
from gazetteer.names.countries import region_code, same_country
from gazetteer.names.keys import house_keys, postcode_key, town_key

NEIGHBOURHOOD_M = 3_000  # Segments this close are one street, whatever their postcodes.
NEAR_USER_M = 25_000  # How far from the user an address with no town is looked for.
POSTCODE_REACH_M = 15_000  # How far from its middle a rural postcode may reach.
METROPOLIS_POPULATION = 2_000_000  # Such a city repeats street names, and its postcodes are small.
METROPOLIS_POSTCODE_REACH_M = 4_000
SAME_POINT_M = 100
MAX_SEGMENTS = 200  # Enough to tell a unique street from a common one.
MAX_LIKELIHOOD_GAP = (
    1.0  # The street may decide for a namesake that is up to ten times less likely.
)
MAX_HOUSE_NUMBER_GAP = 12  # An unknown house is pinned beside a known one this close in number.
POSTCODE_LIKELIHOOD = 3.0  # A postcode alone is as likely as a town of a thousand people.
POSTCODE_BONUS = 0.1  # This puts a postcode ahead of the small towns that it disagrees with.


@dataclass(frozen=True, slots=True)
class Vicinity:
    """An area that the town and postcode of an address may refer to."""

    likelihood: float
    place: Settlement | None
    area: PostalArea | None
    is_certain: bool = True
    """If this is false, the area counts only when the street is found in it."""

    @property
    def postcode(self) -> Postcode | None:
        """Returns the postcode if it has a position of its own, rather than its town's."""
        if self.area and self.area.position_source is not PositionSource.TOWN:
            return self.area.postcode
        return None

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
            return self._pin_without_town(address, near)
        vicinities = self.vicinities(address, near)
        for vicinity in vicinities:
            if vicinity.likelihood < vicinities[0].likelihood - MAX_LIKELIHOOD_GAP:
                break
            pin = self.pin_on_street(address, vicinity)
            if pin:
                return pin
        for vicinity in vicinities:
            if vicinity.is_certain:
                return self.pin_on_area(address, vicinity)
        return None

    def _pin_without_town(self, address: Address, near: Point | None) -> Pin | None:
        """Returns a match near the user or, with no user position, the only matching house."""
        pins = self.street_pins(address, near)
        if near:
            for pin in pins:
                if pin.point.distance_to(near) <= NEAR_USER_M:
                    return pin
            return None
        houses = [pin for pin in pins if pin.precision is Precision.HOUSE]
        return houses[0] if len(houses) == 1 else None

    def vicinities(self, address: Address, near: Point | None) -> list[Vicinity]:
        """Returns the areas that the town and postcode may refer to, likeliest first."""
        areas = []
        for area in self._index.areas(address.postcode or ""):
            is_fictional = area.postcode.country_code == FICTIONAL_COUNTRY
            if is_fictional and not self._in_sample(address, near):
                continue
            if _lies_in(area.postcode, address):
                areas.append(area)
        vicinities = []
        for likelihood, place in self._index.postal_places(address.city or ""):
            if _lies_in(place.town, address):
                likelihood += proximity_bonus(place.town.point, near)
                agreeing = _area_of(place, areas, address.city or "")
                vicinities.append(Vicinity(likelihood, place, agreeing))
        with_postcode = [vicinity for vicinity in vicinities if vicinity.area]
        if with_postcode:
            vicinities = with_postcode
        else:
            vicinities += _by_postcode(address, areas, vicinities, near)
        return sorted(vicinities, key=lambda vicinity: -vicinity.likelihood)

    def pin_on_area(self, address: Address, vicinity: Vicinity) -> Pin:
        """Returns a pin at the centre of the postcode or town."""
        source: Town | Postcode
        if vicinity.place:
            source, city = vicinity.place.town, vicinity.place.town.name
        else:
            assert vicinity.area
            source, city = vicinity.area.postcode, vicinity.area.postcode.place
        known = replace(address, city=city, region=source.region, country_code=source.country_code)
        precision = Precision.POSTCODE if vicinity.postcode else Precision.TOWN
        return Pin(vicinity.point, precision, known)

    def pin_on_street(self, address: Address, vicinity: Vicinity) -> Pin | None:
        """Returns a pin on the house or street, or None if the area has no such street."""
        box = Box.around(vicinity.point, POSTAL_REACH_M)
        code = postcode_key(address.postcode or "")
        segments = list(self._segments(address, box))
        same_code = [s for s in segments if code and postcode_key(s.postcode) == code]
        if same_code:
            adjoining = [s for s in segments if s not in same_code and _adjoins(s, same_code)]
            segments = same_code + adjoining
        else:
            segments = [s for s in segments if self.belongs(s, vicinity)]
            segments.sort(key=lambda segment: segment.point.distance_to(vicinity.point))
        if not segments:
            return None
        return self._pin_among(segments, address, self.pin_on_area(address, vicinity).address)

    def street_pins(self, address: Address, near: Point | None) -> list[Pin]:
        """Returns a pin on each street of that name, nearest first, for an address with no town."""
        around = []
        if near:
            around = list(self._segments(address, Box.around(near, NEAR_USER_M)))
            around.sort(key=lambda segment: segment.point.distance_to(near))
        towns: dict[Town, list[StreetSegment]] = {}
        for segment in around or islice(self._segments(address, WORLD), MAX_SEGMENTS):
            town = self.town_for(segment, address, near)
            if town:
                towns.setdefault(town, []).append(segment)
        pins = [self._pin_among(own, address, address_in(town)) for town, own in towns.items()]
        return sorted(pins, key=lambda pin: pin.precision is not Precision.HOUSE)

    def town_for(self, segment: StreetSegment, address: Address, near: Point | None) -> Town | None:
        """Returns the segment's town, if an address that names no town may be there."""
        town = self.town_of_segment(segment)
        is_real = segment.country != FICTIONAL_COUNTRY or self._in_sample(address, near)
        if town and is_real and _lies_in(town, address):
            return town
        return None

    def town_of_segment(self, segment: StreetSegment) -> Town | None:
        named = self._index.place_called(segment.city, segment.point, POSTAL_REACH_M)
        if named:
            return self._index.town_of(named)
        return self._index.town_at(segment.point)

    def _segments(self, address: Address, box: Box) -> Iterator[StreetSegment]:
        for key in self._index.street_keys(address.street or ""):
            yield from self._index.segments(key, box)

    def _in_sample(self, address: Address, near: Point | None) -> bool:
        """Tells whether the sample town is meant, whose postcode and streets real places share."""
        if address.country_code == FICTIONAL_COUNTRY:
            return True
        towns = [place.town for _, place in self._index.places(address.city or "")]
        if near and not address.city:
            users_town = self._index.town_at(near)
            if users_town:
                towns.append(users_town)
        return any(town.country_code == FICTIONAL_COUNTRY for town in towns)

    def belongs(self, segment: StreetSegment, vicinity: Vicinity) -> bool:
        """Tells whether a segment lies in the area, although its postcode does not match."""
        metres = segment.point.distance_to(vicinity.point)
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
            if segment.postcode and metres > POSTCODE_REACH_M:
                return False
        named = self._index.place_called(segment.city, segment.point, POSTAL_REACH_M)
        if named:
            return named.town == place.town or self._index.town_of(named) == town
        # The map names no town here, and our idea of where a town ends is rough.
        reach = NEIGHBOURHOOD_M if vicinity.postcode else radius_m(place.town.population)
        if metres > POSTCODE_REACH_M + radius_m(town.population):
            return False
        return metres <= reach or self._index.town_at(segment.point) == town

    def _pin_among(self, segments: Sequence[StreetSegment], asked: Address, area: Address) -> Pin:
        """Returns a pin on the house, or else on the street. The segments come best first."""
        number = _without_unit(segments, asked.housenumber or "", area.country_code)
        found = _house(segments, number)
        if found:
            segment, house = found
            postcode = segment.postcode or asked.postcode or None
            known = replace(area, street=segment.street, housenumber=house.label, postcode=postcode)
            return Pin(house.point, Precision.HOUSE, known)
        segment, point = _neighbour(segments, number)
        postcode = asked.postcode or None
        known = replace(
            area, street=segment.street, housenumber=asked.housenumber, postcode=postcode
        )
        return Pin(point, Precision.STREET, known)


def address_in(town: Town) -> Address:
    return Address(city=town.name, region=town.region, country_code=town.country_code)


def _lies_in(where: Town | Postcode, address: Address) -> bool:
    """Tells whether a town or postcode agrees with the country and region of the address."""
    if address.country_code and not same_country(address.country_code, where.country_code):
        return False
    region = region_code(address.region or "", where.country_code)
    if region and where.region:
        return region == where.region
    # "Dover, DE" without a country is not in England, whose addresses have no such region.
    return bool(address.country_code) or not region_code(address.region or "", None)


def _area_of(place: Settlement, areas: Sequence[PostalArea], city: str) -> PostalArea | None:
    """Returns the postal area that lies near the place, preferring one that has its name."""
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
    """Returns the areas that the postcode alone gives, for when no town agrees with it."""
    by_country: dict[str, PostalArea] = {}
    for area in areas:
        by_country.setdefault(area.postcode.country_code, area)
    vicinities = []
    for country, area in by_country.items():
        rivals = []
        largest_population = 0
        for rival in towns:
            if rival.place and rival.place.town.country_code == country:
                rivals.append(rival.likelihood)
                largest_population = max(largest_population, rival.place.town.population)
        if largest_population >= MAJOR_TOWN_POPULATION:
            continue  # A typo in a postcode is likelier than one in a well-known town.
        point = area.postcode.point
        is_near = near is not None and point.distance_to(near) <= POSTAL_REACH_M
        is_certain = bool(
            address.country_code
            or rivals
            or region_code(address.region or "", country)
            or is_near
            or (len(by_country) == 1 and not (address.city and area.postcode.code.isdigit()))
        )
        likelihood = max(rivals, default=POSTCODE_LIKELIHOOD) + POSTCODE_BONUS
        likelihood += proximity_bonus(point, near)
        vicinities.append(Vicinity(likelihood, None, area, is_certain))
    return vicinities


def _adjoins(segment: StreetSegment, others: Sequence[StreetSegment]) -> bool:
    return any(segment.point.distance_to(other.point) <= NEIGHBOURHOOD_M for other in others)


def _without_unit(segments: Sequence[StreetSegment], label: str, country: str | None) -> str:
    """Returns 45 for Australia's "3/45" and Canada's "3-45", unless the map has it as written."""
    separator = conventions(country).unit_separator
    if not separator or separator not in label:
        return label
    found = _house(segments, label)
    if found and found[1].label == label:
        return label
    return label.partition(separator)[2]


def _house(segments: Sequence[StreetSegment], label: str) -> tuple[StreetSegment, House] | None:
    """Returns the house whose number fits the label best, with its segment."""
    wanted = house_keys(label)
    for number, letter in wanted:
        ranked = []
        for at, segment in enumerate(segments):
            for house in segment.table.numbered(segment, number, number):
                ranked.append((_mismatch(house.label, wanted, number, letter), at, house))
        if ranked:
            _, at, house = min(ranked, key=lambda each: each[:2])
            return segments[at], house
    return None


def _mismatch(label: str, wanted: Sequence[tuple[int, str]], number: int, letter: str) -> int:
    """Ranks a house: as written (0), with the same letter, with no letter, or with any letter."""
    keys = house_keys(label)
    if keys == wanted:
        return 0
    if (number, letter) in keys:
        rank = 1
    elif (number, "") in keys:
        rank = 3
    else:
        rank = 5
    if len(keys) > 1:  # A house with several numbers comes after one with just this number.
        rank += 1
    return rank


def _neighbour(segments: Sequence[StreetSegment], label: str) -> tuple[StreetSegment, Point]:
    """Returns a segment and a point for a house that is not on the map.

    The point is at the known house that is nearest in number, on the same side if possible.
    If there is none, it is at the middle of the nearby segment with the most houses.
    """
    for number, _ in house_keys(label)[:1]:
        lowest, highest = max(0, number - MAX_HOUSE_NUMBER_GAP), number + MAX_HOUSE_NUMBER_GAP
        ranked = []
        for at, segment in enumerate(segments):
            for house in segment.table.numbered(segment, lowest, highest):
                gap = abs(house.number - number)
                ranked.append((gap % 2, gap, at, house))
        if ranked:
            *_, at, house = min(ranked, key=lambda each: each[:3])
            return segments[at], house.point
    nearby = [segment for segment in segments if _adjoins(segment, segments[:1])]
    fullest = max(nearby, key=lambda segment: len(segment.houses))
    return fullest, fullest.point
