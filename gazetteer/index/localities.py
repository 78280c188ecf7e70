"""Settles a data set's postcodes and towns against the towns that are already known."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from rapidfuzz.distance import OSA

from gazetteer.geometry import Point
from gazetteer.index.combined import (
    POSTAL_REACH_M,
    SAME_PLACE_M,
    UNMISTAKABLE_POPULATION,
    CombinedIndex,
)
from gazetteer.index.records import PostcodeRecord, TownRecord
from gazetteer.index.tables import Placing
from gazetteer.locales import languages
from gazetteer.lookup import Town
from gazetteer.names.keys import town_key

SHORTEST_MISSPELT = 7
_POSTCODE = re.compile(r"(?=.*\d)[A-Za-z\d][A-Za-z\d -]{1,9}")
# Large German firms and offices have postcodes of their own, listed under their names.
COMPANY_NAME = re.compile(
    rf"\b{languages.any_as_written('streets.company_words')}\b"
    rf"|\w{languages.any_as_written('streets.company_endings')}\b|&"
)


@dataclass(slots=True)
class _Cluster:
    weight: int = 0
    lat: float = 0
    lon: float = 0
    labels: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def add(self, record: PostcodeRecord, weight: int) -> None:
        self.weight += weight
        self.lat += (record.lat - self.lat) * weight / self.weight
        self.lon += (record.lon - self.lon) * weight / self.weight
        self.labels[record.place, record.country, record.region] += weight

    def commonest(self) -> tuple[str, str, str]:
        """Its place, country and region: each the commonest that is given."""
        ranked = [label for label, _ in self.labels.most_common()]
        place, country, region = (
            next(filter(None, part), "") for part in zip(*ranked, strict=True)
        )
        return place, country, region


class Localities:
    """Also learns the postcodes and place names that occur only in addresses."""

    def __init__(self, known: CombinedIndex) -> None:
        self._known = known
        self._towns: list[TownRecord] = []
        self._postcodes: list[tuple[PostcodeRecord, Placing]] = []
        # By the square degree too, so that namesakes stay apart.
        self._codes: defaultdict[tuple[str, int, int], _Cluster] = defaultdict(_Cluster)
        self._names: defaultdict[tuple[str, int, int], _Cluster] = defaultdict(_Cluster)

    def add(self, record: PostcodeRecord | TownRecord) -> None:
        if isinstance(record, TownRecord):
            self._towns.append(record)
        elif town := self._town_far_from(record):
            self._postcodes.append(
                (record._replace(lat=town.point.lat, lon=town.point.lon), Placing.TOWN)
            )
        else:
            self._postcodes.append((record, Placing.LIST))
            if not COMPANY_NAME.search(record.place):
                self._names[record.place, int(record.lat), int(record.lon)].add(record, 1)

    def add_houses(self, where: PostcodeRecord, count: int) -> None:
        if _POSTCODE.fullmatch(where.code):
            self._codes[where.code, int(where.lat), int(where.lon)].add(where, count)
        if where.place:
            self._names[where.place, int(where.lat), int(where.lon)].add(where, count)

    def finish(self) -> tuple[list[tuple[PostcodeRecord, Placing]], list[TownRecord]]:
        """The postcodes, and the towns."""
        listed = {record.code for record, _ in self._postcodes}
        for (code, _, _), cluster in sorted(self._codes.items(), key=lambda c: -c[1].weight):
            if code not in listed:
                town = self._completed(TownRecord(cluster.lat, cluster.lon, *cluster.commonest()))
                record = PostcodeRecord(*town[:2], code, town.name, town.country, town.region)
                self._postcodes.append((record, Placing.ADDRESSES))

        towns = [town for town in self._towns if not town.name_only]
        localities = [town for town in self._towns if town.name_only] + [
            TownRecord(cluster.lat, cluster.lon, *cluster.commonest(), name_only=True)
            for cluster in sorted(self._names.values(), key=lambda cluster: -cluster.weight)
        ]
        taken: defaultdict[str, list[Point]] = defaultdict(list)
        for town in towns:
            taken[town_key(town.name)].append(Point(town.lat, town.lon))
        for locality in localities:
            key, point = town_key(locality.name), Point(locality.lat, locality.lon)
            is_taken = any(point.distance_to(other) < SAME_PLACE_M for other in taken[key])
            if key and not is_taken and not self._is_known(locality.name, point):
                taken[key].append(point)
                around = self._known.town_at(point)
                if not (around and _is_misspelt(key, town_key(around.name))):
                    towns.append(self._completed(locality))
        return self._postcodes, towns

    def _is_known(self, name: str, point: Point) -> bool:
        place = self._known.place_called(name, point, POSTAL_REACH_M)
        return place is not None and (
            place.town.population >= UNMISTAKABLE_POPULATION
            or place.town.point.distance_to(point) < SAME_PLACE_M
        )

    def _town_far_from(self, record: PostcodeRecord) -> Town | None:
        """GeoNames puts some codes of post office boxes hundreds of kilometres from their town."""
        point, key = Point(record.lat, record.lon), town_key(record.place)
        namesakes = [
            place.town
            for _, place in self._known.places_by_key(key)
            if place.town.country_code == record.country
            and (place.town.region or "") == record.region
        ]
        if not namesakes or any(t.point.distance_to(point) < POSTAL_REACH_M for t in namesakes):
            return None
        return namesakes[0] if namesakes[0].population >= UNMISTAKABLE_POPULATION else None

    def _completed(self, town: TownRecord) -> TownRecord:
        """With what it lacks taken from the town that it is named after, or else lies in."""
        point = Point(town.lat, town.lon)
        named = self._known.place_called(town.name, point, SAME_PLACE_M)
        around = named.town if named else self._known.town_at(point)
        if around is None:
            return town._replace(timezone=town.timezone or "UTC")
        country = town.country or around.country_code
        region = around.region if country == around.country_code else None
        return town._replace(
            name=town.name or around.name,
            country=country,
            region=town.region or region or "",
            timezone=town.timezone or around.timezone,
        )


def _is_misspelt(key: str, town: str) -> bool:
    """A mapper's "Heldinki" in Helsinki is no locality."""
    return len(town) >= SHORTEST_MISSPELT and OSA.distance(key, town) == 1
