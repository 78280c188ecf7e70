"""Measures how often the first answer at /photon/ is right, for things sampled from the maps.

Usage: python -m benchmarks.photon [--seed N] [--count N] [--errors] MAP.osm.pbf...

All the maps are loaded together. The samples come from the files' own tags, not from the index.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median, quantiles
from string import ascii_lowercase
from typing import Any, NamedTuple
from urllib.parse import urlencode

import osmium
from osmium.filter import KeyFilter

from benchmarks.scratch import scratch_home
from gazetteer.folding import fold
from gazetteer.geometry import Point

PLACE_KEYS = ("amenity", "shop", "tourism", "leisure")
ROADS = frozenset("primary secondary tertiary unclassified residential pedestrian".split())
MAX_HOUSE_ERROR_M = 300
MAX_NAMESAKE_M = 15_000
MAX_BIAS_DEGREES = 0.005
TYPED_SHARE = 0.7
FAR_TOWN = "Lisbon"

Properties = dict[str, Any]


class Sample(NamedTuple):
    tags: dict[str, str]
    point: Point


class Case(NamedTuple):
    kind: str
    route: str
    parameters: dict[str, str | float]
    is_right: Callable[[Properties, Point], bool] | None
    """It is None if there should be no answer."""


def samples_in(path: Path) -> dict[str, list[Sample]]:
    found = defaultdict(list)
    wanted = KeyFilter("name", "addr:housenumber")
    for element in osmium.FileProcessor(path).with_locations().with_filter(wanted):
        if isinstance(element, osmium.osm.Node):
            location = element.location
        elif isinstance(element, osmium.osm.Way):
            location = element.nodes[0].location
        else:
            continue
        if not location.valid():
            continue
        tags = dict(element.tags)
        sample = Sample(tags, Point(location.lat, location.lon))
        if "addr:street" in tags and "addr:housenumber" in tags:
            found["houses"].append(sample)
        if "name" in tags and tags.get("highway") in ROADS:
            found["streets"].append(sample)
        elif "name" in tags and any(key in tags for key in PLACE_KEYS):
            found["places"].append(sample)
    return found


def house_cases(house: Sample, town: str, chance: random.Random) -> Iterator[Case]:
    from gazetteer.current import current_gazetteer
    from gazetteer.lookup import Address
    from gazetteer.names.formatting import format_street

    street, number = house.tags["addr:street"], house.tags["addr:housenumber"]
    country = current_gazetteer().reverse(house.point).address.country_code

    def line(name: str) -> str:
        return format_street(Address(name, number, country_code=country))

    def is_right(found: Properties, point: Point) -> bool:
        is_same = _same(found.get("street"), street) and _same(found.get("housenumber"), number)
        return is_same and point.distance_to(house.point) <= MAX_HOUSE_ERROR_M

    whole = f"{line(street)}, {house.tags.get('addr:postcode', '')} {town}"
    parts: dict[str, str | float] = {"street": street, "housenumber": number, "city": town}
    bias = _bias(house, chance)
    yield Case("Address with its town", "api", {"q": whole}, is_right)
    yield Case("Address alone, biased", "api", {"q": line(street), **bias}, is_right)
    misspelt = f"{line(_misspelt(street, chance))} {town}"
    yield Case("Address with a typo, and its town", "api", {"q": misspelt}, is_right)
    yield Case("Structured address", "structured", parts, is_right)
    yield Case("Address in the wrong town", "api", {"q": f"{line(street)}, {FAR_TOWN}"}, None)


def name_cases(what: str, named: Sample, town: str, chance: random.Random) -> Iterator[Case]:
    name, bias = named.tags["name"], _bias(named, chance)

    def is_right(found: Properties, point: Point) -> bool:
        return _same(found.get("name"), name) and point.distance_to(named.point) <= MAX_NAMESAKE_M

    begun = name[: max(4, round(TYPED_SHARE * len(name)))]
    yield Case(f"{what}, biased", "api", {"q": name, **bias}, is_right)
    yield Case(f"{what} alone", "api", {"q": name}, is_right)
    yield Case(f"{what} with its town", "api", {"q": f"{name} {town}"}, is_right)
    yield Case(f"{what} 70 % typed, biased", "api", {"q": begun, **bias}, is_right)
    misspelt = _misspelt(name, chance)
    yield Case(f"{what} with a typo, biased", "api", {"q": misspelt, **bias}, is_right)


def cases_in(path: Path, count: int, chance: random.Random) -> Iterator[Case]:
    from gazetteer.current import current_gazetteer

    for group, samples in sorted(samples_in(path).items()):
        for sample in chance.sample(samples, min(count, len(samples))):
            around = current_gazetteer().reverse(sample.point).address.city
            town = sample.tags.get("addr:city") or around or ""
            if group == "houses":
                yield from house_cases(sample, town, chance)
            else:
                yield from name_cases(group[:-1].capitalize(), sample, town, chance)


def measure(paths: list[Path], seed: int, count: int, shows_errors: bool) -> None:
    from django.test import Client

    client, chance = Client(SERVER_NAME="localhost"), random.Random(seed)
    ranks, seconds = defaultdict(list), []
    for path in paths:
        for case in cases_in(path, count, chance):
            started = time.process_time()
            reply = client.get(f"/photon/{case.route}?{urlencode(case.parameters)}")
            features = reply.json()["features"]
            seconds.append(time.process_time() - started)
            rank = _rank(case, features)
            ranks[case.kind].append(rank)
            if rank != 1 and shows_errors:
                first = features and list(features[0]["properties"].values())[:9]
                print(f"{case.kind}: {list(case.parameters.values())[:3]}, rank {rank}: {first}")
    for kind, own in ranks.items():
        first_share = own.count(1) / len(own)
        five_share = sum(0 < rank <= 5 for rank in own) / len(own)
        print(f"{kind:36} {len(own):4}  first {first_share:.2f}  in five {five_share:.2f}")
    typical, slow = 1000 * median(seconds), 1000 * quantiles(seconds, n=20)[-1]
    print(f"CPU time: median {typical:.0f} ms, 95th percentile {slow:.0f} ms")


def _rank(case: Case, features: list[dict[str, Any]]) -> int:
    """Returns the rank of the right answer, or 0 if it is missing."""
    if case.is_right is None:
        return int(not features)
    for rank, feature in enumerate(features, 1):
        lon, lat = feature["geometry"]["coordinates"]
        if case.is_right(feature["properties"], Point(lat, lon)):
            return rank
    return 0


def _same(found: str | None, wanted: str) -> bool:
    return "".join(fold(found or "").split()) == "".join(fold(wanted).split())


def _bias(sample: Sample, chance: random.Random) -> dict[str, float]:
    return {
        "lat": sample.point.lat + chance.uniform(-MAX_BIAS_DEGREES, MAX_BIAS_DEGREES),
        "lon": sample.point.lon + chance.uniform(-MAX_BIAS_DEGREES, MAX_BIAS_DEGREES),
    }


def _misspelt(name: str, chance: random.Random) -> str:
    """Drops, adds, changes or swaps a letter of the longest word."""
    word = max(name.split(), key=len)
    at, letter = chance.randrange(len(word)), chance.choice(ascii_lowercase)
    head, tail = word[:at], word[at:]
    endings = [tail[1:], letter + tail, letter + tail[1:], tail[1:2] + tail[:1] + tail[2:]]
    return name.replace(word, head + chance.choice(endings), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20, help="samples of each sort from each map")
    parser.add_argument("--errors", action="store_true")
    given = parser.parse_args()
    with scratch_home(MOPSI_RATE_LIMIT="0"):
        from search.sources.map_data.store import dataset_store

        for path in given.maps:
            dataset_store().load(path)
        measure(given.maps, given.seed, given.count, given.errors)


if __name__ == "__main__":
    main()
