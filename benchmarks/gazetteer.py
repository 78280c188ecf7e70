"""Measures how loading, start-up and look-ups grow with the number of generated addresses.

Usage: python -m benchmarks.gazetteer [--format csv|ryhti|geojson|pbf] [COUNT...]
"""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import cos, radians, sin, tau
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from gazetteer.datasets.regions import region_for
from gazetteer.gazetteer import open_gazetteer
from gazetteer.geometry import Point
from gazetteer.index.combined import built_in_tables, radius_m
from gazetteer.index.records import HouseRecord
from gazetteer.lookup import Address, Location, Pin, Town

MOPSI = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
LOOK_UPS = 2_000
STARTS = 5
METRES_PER_DEGREE = 111_195
HOUSE_STEP_M = 15
SYLLABLES = [c + v for c in "hjklmnprstv" for v in "aeiouyäö"]
STREET_TYPES = ("tie", "katu", "kuja", "polku")
COMMON_NAMES, COMMON_SHARE = 2_000, 0.3  # Many towns have their own Church Street.


def finnish_towns() -> list[Town]:
    table = built_in_tables().towns
    towns = []
    for _, row in table.within(Point(64.5, 26), 700_000):
        place = table[row]
        if place.town.country_code == "FI" and not place.part_of:
            towns.append(place.town)
    return towns


def houses(count: int) -> Iterator[HouseRecord]:
    """Yields streets of 5 to 40 houses, in and around Finland's towns by their size."""
    rng, towns = random.Random(1), finnish_towns()

    def new_name() -> str:
        return "".join(rng.choices(SYLLABLES, k=4)).title() + "n" + rng.choice(STREET_TYPES)

    common = [new_name() for _ in range(COMMON_NAMES)]
    people = sum(town.population for town in towns)
    for at, town in enumerate(towns):
        left, taken = count * town.population // people + 1, set()
        while left > 0:
            street = rng.choice(common) if rng.random() < COMMON_SHARE else new_name()
            if street in taken:
                continue
            taken.add(street)
            out, turn = rng.expovariate(1 / radius_m(town.population)), rng.uniform(0, tau)
            heading, length = rng.uniform(0, tau), min(left, rng.randint(5, 40))
            left -= length
            for number in range(1, length + 1):
                north = out * cos(turn) + number * HOUSE_STEP_M * cos(heading)
                east = out * sin(turn) + number * HOUSE_STEP_M * sin(heading)
                lat = town.point.lat + north / METRES_PER_DEGREE
                lon = town.point.lon + east / METRES_PER_DEGREE / cos(radians(lat))
                postcode = f"{at:03}{int(turn)}0"
                yield HouseRecord(
                    round(lat, 7), round(lon, 7), street, str(number), postcode, town.name
                )


def write_csv(path: Path, rows: Iterable[HouseRecord]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("LON,LAT,NUMBER,STREET,UNIT,CITY,DISTRICT,REGION,POSTCODE,ID,HASH\n")
        for at, house in enumerate(rows):
            address = f"{house.number},{house.street},,{house.city},,,{house.postcode}"
            file.write(f"{house.lon},{house.lat},{address},,{at:x}\n")


def write_ryhti(path: Path, rows: Iterable[HouseRecord]) -> None:
    import pyproj

    project = pyproj.Transformer.from_crs(4326, 3067).transform
    with gzip.open(path, "wt", 1, "utf-8") as file:
        file.write(
            "address_name_fin,address_name_swe,number_part_of_address_number,postal_code,"
            "postal_office_fin,location_srid,location_geometry_data\n"
        )
        for house in rows:
            point = "POINT ({:.2f} {:.2f})".format(*project(house.lat, house.lon))
            address = f"{house.street},,{house.number},{house.postcode},{house.city.upper()}"
            file.write(f"{address},3067,{point}\n")


def write_geojson(path: Path, rows: Iterable[HouseRecord]) -> None:
    with gzip.open(path, "wt", 1, "utf-8") as file:
        for house in rows:
            fields = {"number": house.number, "street": house.street, "city": house.city}
            feature = {
                "type": "Feature",
                "properties": fields | {"postcode": house.postcode, "unit": "", "region": ""},
                "geometry": {"type": "Point", "coordinates": [house.lon, house.lat]},
            }
            file.write(json.dumps(feature) + "\n")


def write_pbf(path: Path, rows: Iterable[HouseRecord]) -> None:
    import osmium

    keys = [f"addr:{part}" for part in ("street", "housenumber", "postcode", "city")]
    with osmium.SimpleWriter(osmium.io.File(str(path), "pbf")) as writer:
        for at, house in enumerate(rows, 1):
            tags = dict(zip(keys, house[2:6], strict=True))
            writer.add_node(
                osmium.osm.mutable.Node(id=at, location=(house.lon, house.lat), tags=tags)
            )


WRITERS = {"csv": write_csv, "ryhti": write_ryhti, "geojson": write_geojson, "pbf": write_pbf}


def run(home: Path, *arguments: str | Path) -> tuple[float, float, float]:
    """Runs a command, and returns its seconds, CPU seconds and peak megabytes."""
    environment = os.environ | {"MOPSI_HOME": str(home), "MOPSI_OFFLINE": "1"}
    started, quiet = time.monotonic(), subprocess.DEVNULL
    process = subprocess.Popen([*MOPSI, *arguments], env=environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"mopsi {' '.join(map(str, arguments))} failed.")
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def start_up(home: Path) -> float:
    """Returns the CPU seconds of a search from the command line, which opens the gazetteer."""
    return median(run(home, "search", "pizza", "--near", "Joensuu")[1] for _ in range(STARTS))


def measure_look_ups(home: Path, sample: Sequence[HouseRecord]) -> None:
    started = time.process_time()
    gazetteer = open_gazetteer(home / "gazetteer")
    print(f"  opening the index: {(time.process_time() - started) * 1000:.1f} ms")

    def locate(house: HouseRecord) -> Location:
        place = gazetteer.reverse(Point(house.lat + 0.0003, house.lon))
        assert gazetteer.covers(place.point) and region_for(place)
        return place

    def geocode(house: HouseRecord) -> Location:
        return gazetteer.geocode(f"{house.street} {house.number}, {house.postcode} {house.city}")[0]

    def geocode_without_postcode(house: HouseRecord) -> Location:
        return gazetteer.geocode(f"{house.street} {house.number} {house.city}")[0]

    ways: dict[str, Callable[[HouseRecord], Any]] = {
        "pin": lambda house: gazetteer.pin(
            Address(house.street, house.number, house.postcode, house.city)
        ),
        "geocode": geocode,
        "geocode, no postcode": geocode_without_postcode,
        "reverse": lambda house: gazetteer.reverse(Point(house.lat, house.lon)),
        "reverse, covers and region": locate,
    }
    for name, ask in ways.items():
        milliseconds, right = [], 0
        for house in sample:
            started = time.process_time()
            found: Pin | Location = ask(house)
            milliseconds.append((time.process_time() - started) * 1000)
            is_there = found.point.distance_to(Point(house.lat, house.lon)) < 1
            right += is_there and found.address.street == house.street

        slow = quantiles(milliseconds, n=20)[-1]
        line = f"  {name}: median {median(milliseconds):.2f} ms, 95th percentile {slow:.2f} ms"
        if ask is not locate:
            line += f", {right / len(sample):.1%} right"
        print(line)


def measure(count: int, kind: str, scratch: Path) -> None:
    home, source, sample = scratch / "home", scratch / "addresses", []

    def sampled() -> Iterator[HouseRecord]:
        for at, house in enumerate(islice(houses(count), count)):
            if at % max(1, count // LOOK_UPS) == 0:
                sample.append(house)
            yield house

    WRITERS[kind](source, sampled())
    before = start_up(home)
    seconds, cpu, megabytes = run(home, "gazetteer", "load", source)
    size = sum(index.stat().st_size for index in home.glob("gazetteer/sets/*/index"))
    print(f"{count:,} addresses as {kind}")
    print(f"  load: {seconds:.0f} s, CPU {cpu:.0f} s, {megabytes:.0f} MB; index {size >> 20} MB")
    print(f"  mopsi search: CPU {before:.2f} s before the load, {start_up(home):.2f} s after")
    random.Random(2).shuffle(sample)
    measure_look_ups(home, sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[400_000, 4_000_000])
    parser.add_argument("--format", choices=WRITERS, default="csv")
    options = parser.parse_args()
    for count in options.counts:
        with tempfile.TemporaryDirectory() as scratch:
            measure(count, options.format, Path(scratch))


if __name__ == "__main__":
    main()
