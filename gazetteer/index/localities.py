"""Reconciles a data set's postcodes and towns with the towns that are already known."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from rapidfuzz.distance import OSA

from gazetteer.geometry import Point
from gazetteer.index.combined import (
    MAJOR_TOWN_POPULATION,
    POSTAL_REACH_M,
    SAME_PLACE_M,
    CombinedIndex,
)
from gazetteer.index.records import PostcodeRecord, TownRecord
from gazetteer.index.tables import PositionSource
from gazetteer.locales import languages
from gazetteer.lookup import Town
from gazetteer.names.keys import town_key

MIN_MISSPELT_CHARS = 7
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
        """Returns the most common place, country and region, ignoring empty values."""
        place = country = region = ""
        for label, _ in self.labels.most_common():
            place = place or label[0]
            country = country or label[1]
            region = region or label[2]
        return place, country, region


class Localities:
    """Collects postcodes and towns, including those that occur only in addresses."""

    def __init__(self, known: CombinedIndex) -> None:
        self._known = known
        self._towns: list[TownRecord] = []
        self._postcodes: list[tuple[PostcodeRecord, PositionSource]] = []
        # The keys include whole degrees, so that distant places of one name stay apart.
        self._codes: defaultdict[tuple[str, int, int], _Cluster] = defaultdict(_Cluster)
        self._names: defaultdict[tuple[str, int, int], _Cluster] = defaultdict(_Cluster)

    def add(self, record: PostcodeRecord | TownRecord) -> None:
        if isinstance(record, TownRecord):
            self._towns.append(record)
            return
        town = self._town_far_from(record)
        if town:
            self._postcodes.append(
                (record._replace(lat=town.point.lat, lon=town.point.lon), PositionSource.TOWN)
            )
        else:
            self._postcodes.append((record, PositionSource.LIST))
            if not COMPANY_NAME.search(record.place):
                self._names[record.place, int(record.lat), int(record.lon)].add(record, 1)

    def add_houses(self, where: PostcodeRecord, count: int) -> None:
        where = where._replace(place=where.place.partition(",")[0])  # "Vancouver, BC"
        if _POSTCODE.fullmatch(where.code):
            self._codes[where.code, int(where.lat), int(where.lon)].add(where, count)
        if where.place:
            self._names[where.place, int(where.lat), int(where.lon)].add(where, count)

    def finish(self) -> tuple[list[tuple[PostcodeRecord, PositionSource]], list[TownRecord]]:
        """Returns the postcodes and the towns to index."""
        listed = {record.code for record, _ in self._postcodes}
        for (code, _, _), cluster in sorted(self._codes.items(), key=lambda c: -c[1].weight):
            if code not in listed:
                town = self._completed(TownRecord(cluster.lat, cluster.lon, *cluster.commonest()))
                record = PostcodeRecord(*town[:2], code, town.name, town.country, town.region)
                self._postcodes.append((record, PositionSource.ADDRESSES))

        towns, localities = [], []
        for town in self._towns:
            if town.name_only:
                localities.append(town)
            else:
                towns.append(town)
        for cluster in sorted(self._names.values(), key=lambda cluster: -cluster.weight):
            place, country, region = cluster.commonest()
            localities.append(
                TownRecord(cluster.lat, cluster.lon, place, country, region, name_only=True)
            )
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
            place.town.population >= MAJOR_TOWN_POPULATION
            or place.town.point.distance_to(point) < SAME_PLACE_M
        )

    def _town_far_from(self, record: PostcodeRecord) -> Town | None:
        """Returns the well-known town that a postcode names, if the postcode lies far from it.

        GeoNames puts some codes of post office boxes hundreds of kilometres from their town.
        """
        point = Point(record.lat, record.lon)
        namesakes = []
        for _, place in self._known.places_by_key(town_key(record.place)):
            town = place.town
            if town.country_code == record.country and (town.region or "") == record.region:
                if town.point.distance_to(point) < POSTAL_REACH_M:
                    return None
                namesakes.append(town)
        if namesakes and namesakes[0].population >= MAJOR_TOWN_POPULATION:
            return namesakes[0]
        return None

    def _completed(self, town: TownRecord) -> TownRecord:
        """Fills in missing fields from the known town of that name, or else the one around it."""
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
    """Tells whether a name is a typo for the town around it, as "Heldinki" is in Helsinki."""
    return len(town) >= MIN_MISSPELT_CHARS and OSA.distance(key, town) == 1
