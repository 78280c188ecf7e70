"""Loading generated Overture places with the real command, while searches go on.

Usage: python -m benchmarks.overture [COUNT] [--again] [--write FILE]
"""

import argparse
import random
import struct
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import pyarrow
import pyarrow.parquet

from benchmarks.gazetteer import SYLLABLES, houses, run
from benchmarks.scratch import scratch_home
from gazetteer.datasets.formats.overture_kinds import PARENTS

GROUP_ROWS = 20_000
# The shares of places that belong to a chain, that share a door with the one before, and that are
# the one before, as another supplier has it.
CHAINS, SHARED_DOORS, TWINS = 0.1, 0.25, 0.03
COMMON_KINDS = "restaurant cafe pizza_restaurant hair_salon grocery_store bar hotel dentist".split()
COMMON_WORDS = "Ravintola Kahvila Pizzeria Parturi Kauppa Studio Palvelu Hotelli Oy Oy".split()
QUERIES = ("pizza", "kahvila", "dentist", "hotel")
SECONDS_BETWEEN_SEARCHES = 1


def places(count: int) -> Iterator[dict[str, Any]]:
    """Along the streets of Finland's towns, each with a site and a phone."""
    chance, kinds, doors = random.Random(1), PARENTS.read_text().split(), houses(count)

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3)).title()

    chains, door = [word() for _ in range(300)], next(doors)
    name = phone = kind = ""
    for _ in range(count):
        if not name or chance.random() > TWINS:
            door = door if chance.random() < SHARED_DOORS else next(doors)
            own_name = f"{chance.choice(COMMON_WORDS)} {word()}"
            name = chance.choice(chains) if chance.random() < CHAINS else own_name
            phone = f"+35840{chance.randrange(10**7):07}"
            kind = chance.choice(COMMON_KINDS if chance.random() < 0.4 else kinds)
        key = str(uuid.UUID(int=chance.getrandbits(128)))
        source = {"property": "", "dataset": "meta", "update_time": "2026-07-01T00:00:00.000Z"}
        street = {"freeform": f"{door.street} {door.number}", "postcode": door.postcode}
        yield {
            "id": key,
            "geometry": struct.pack("<bIdd", 1, 1, door.lon, door.lat),
            "names": {"primary": name},
            "taxonomy": {"primary": kind, "alternates": chance.choices(kinds, k=2)},
            "confidence": chance.betavariate(5, 1),
            "websites": [f"https://www.{name.split()[-1].encode('ascii', 'ignore').hex()}.fi/"],
            "phones": [phone],
            "addresses": [street | {"locality": door.city, "country": "FI"}],
            "sources": [source | {"record_id": key}, source | {"property": "/confidence"}],
        }


def write(path: Path, count: int, skipped: int = 0) -> None:
    rows, writer = islice(places(count), skipped, None), None
    while group := list(islice(rows, GROUP_ROWS)):
        table = pyarrow.Table.from_pylist(group)
        writer = writer or pyarrow.parquet.ParquetWriter(path, table.schema, compression="zstd")
        writer.write_table(table)
    assert writer
    writer.close()


def measure(title: str, home: Path, path: Path) -> None:
    from search.pipeline import search
    from search.request import Parameters, make_request

    waits: list[float] = []
    with ThreadPoolExecutor() as pool:
        load = pool.submit(run, home, "gazetteer", "load", path)
        while not load.done():
            started = time.monotonic()
            search(make_request(Parameters(q=QUERIES[len(waits) % len(QUERIES)], near="Helsinki")))
            waits.append(time.monotonic() - started)
            time.sleep(SECONDS_BETWEEN_SEARCHES)
    seconds, cpu, megabytes = load.result()
    print(f"{title}: {seconds:.0f} s, CPU {cpu:.0f} s, {megabytes:.0f} MB")
    print(f"  {len(waits)} searches: median {median(waits):.2f} s, slowest {max(waits):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--again", action="store_true", help="then replace it by a newer release")
    parser.add_argument("--write", type=Path, metavar="FILE", help="only write the places there")
    options = parser.parse_args()
    if options.write:
        write(options.write, options.count)
        return
    with scratch_home(MOPSI_PROVIDERS="none", MOPSI_CRAWL="0") as home:
        path = home.with_name("places.parquet")
        write(path, options.count)
        measure(f"{options.count:,} places", home, path)
        if options.again:
            write(path, options.count, skipped=options.count // 100)
            measure("A newer release", home, path)


if __name__ == "__main__":
    main()
