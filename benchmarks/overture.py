"""Measures loading generated Overture places with the real command, while searches go on.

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
CHAIN_SHARE = 0.1
SAME_ADDRESS_SHARE = 0.25
DUPLICATE_SHARE = 0.03
"""This share of places repeat the one before, as another supplier has it."""
COMMON_KINDS = "restaurant cafe pizza_restaurant hair_salon grocery_store bar hotel dentist".split()
COMMON_WORDS = "Ravintola Kahvila Pizzeria Parturi Kauppa Studio Palvelu Hotelli Oy Oy".split()
QUERIES = ("pizza", "kahvila", "dentist", "hotel")
SECONDS_BETWEEN_SEARCHES = 1


def places(count: int) -> Iterator[dict[str, Any]]:
    """Yields places along the streets of Finland's towns, each with a site and a phone."""
    rng, kinds, addresses = random.Random(1), PARENTS.read_text().split(), houses(count)

    def word() -> str:
        return "".join(rng.choices(SYLLABLES, k=3)).title()

    chains, house = [word() for _ in range(300)], next(addresses)
    name = phone = kind = ""
    for _ in range(count):
        if not name or rng.random() > DUPLICATE_SHARE:
            if rng.random() >= SAME_ADDRESS_SHARE:
                house = next(addresses)
            name = f"{rng.choice(COMMON_WORDS)} {word()}"
            if rng.random() < CHAIN_SHARE:
                name = rng.choice(chains)
            phone = f"+35840{rng.randrange(10**7):07}"
            kind = rng.choice(COMMON_KINDS if rng.random() < 0.4 else kinds)
        key = str(uuid.UUID(int=rng.getrandbits(128)))
        source = {"property": "", "dataset": "meta", "update_time": "2026-07-01T00:00:00.000Z"}
        street = {"freeform": f"{house.street} {house.number}", "postcode": house.postcode}
        yield {
            "id": key,
            "geometry": struct.pack("<bIdd", 1, 1, house.lon, house.lat),
            "names": {"primary": name},
            "taxonomy": {"primary": kind, "alternates": rng.choices(kinds, k=2)},
            "confidence": rng.betavariate(5, 1),
            "websites": [f"https://www.{name.split()[-1].encode('ascii', 'ignore').hex()}.fi/"],
            "phones": [phone],
            "addresses": [street | {"locality": house.city, "country": "FI"}],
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
