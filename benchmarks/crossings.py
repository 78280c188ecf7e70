"""Measures how far a typed crossing lands from the node that its two streets share on the map.

Usage: python -m benchmarks.crossings MAP.osm.pbf...
"""

import sys
from collections import defaultdict
from itertools import combinations
from math import inf
from pathlib import Path
from statistics import median

import osmium
from osmium.filter import TagFilter

from benchmarks.scratch import scratch_home
from gazetteer.geometry import Point

ROADS = "trunk primary secondary tertiary unclassified residential living_street pedestrian".split()
MAX_ERROR_M = 30


def junctions(path: Path) -> dict[str, list[Point]]:
    names: defaultdict[Point, set[str]] = defaultdict(set)
    roads = TagFilter(*(("highway", road) for road in ROADS))
    for way in osmium.FileProcessor(path).with_locations().with_filter(roads):
        name = way.tags.get("name")
        if not (name and isinstance(way, osmium.osm.Way)):
            continue
        for node in way.nodes:
            if node.location.valid():
                names[Point(node.lat, node.lon)].add(name)
    found = defaultdict(list)
    for point, streets in names.items():
        for pair in combinations(sorted(streets), 2):
            found[" & ".join(pair)].append(point)
    return found


def main(paths: list[Path]) -> None:
    from gazetteer.current import current_gazetteer
    from search.sources.map_data.store import dataset_store

    for path in paths:
        dataset_store().load(path)
        errors = []
        for text, points in junctions(path).items():
            spot = current_gazetteer().position_or_crossing(text, points[0])
            if spot:
                errors.append(min(map(spot.point.distance_to, points)))
            else:
                errors.append(inf)
        close = sum(error <= MAX_ERROR_M for error in errors) / len(errors)
        print(
            f"{path.name}: {len(errors)} crossings, median {median(errors):.0f} m, "
            f"{close:.0%} within {MAX_ERROR_M} m, {errors.count(inf)} not found"
        )


if __name__ == "__main__":
    with scratch_home():
        main(list(map(Path, sys.argv[1:])))
