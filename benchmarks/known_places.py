"""Measures how long a search of known places takes, as their number grows.

Usage: python -m benchmarks.known_places [COUNT...]

With MOPSI_DATABASE_URL it runs on that database, which must be empty. Each search has a position
of its own. Its time runs from the parameters to the GeoJSON.
"""

import sys
import time
from collections.abc import Callable
from statistics import quantiles

from benchmarks.country import Country
from benchmarks.scratch import scratch_home

COUNTS = (100_000, 1_000_000)
SEARCHES = 400


def store(country: Country, count: int) -> None:
    from django.db import connection

    from gazetteer.datasets.formats.osm import OPENSTREETMAP
    from gazetteer.datasets.progress import quietly
    from search.models import Listing
    from search.places.bulk_indexing import index_places
    from search.sources.map_data.store import DatasetListings

    last_pk = Listing.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    DatasetListings().add("", OPENSTREETMAP, country.places(count))
    index_places(Listing.objects.filter(pk__gt=last_pk), quietly)
    if connection.vendor == "postgresql":  # As its autovacuum would, a minute later.
        connection.cursor().execute("VACUUM ANALYZE")


def milliseconds(country: Country, word: Callable[[], str]) -> tuple[float, float]:
    """Returns the median and the 95th percentile of the searches' times."""
    from search import pipeline
    from search.formats.geojson import feature_collection
    from search.request import Parameters, make_request

    times = []
    for _ in range(SEARCHES):
        point, words = country.somewhere(), word()
        started = time.perf_counter()
        request = make_request(Parameters(q=words, lat=point.lat, lon=point.lon))
        feature_collection(pipeline.search(request), "http://localhost")
        times.append(1000 * (time.perf_counter() - started))
    cuts = quantiles(times, n=100)
    return cuts[49], cuts[94]


def main(counts: list[int]) -> None:
    country, stored = Country(), 0
    first: dict[str, float] = {}
    with scratch_home(MOPSI_PROVIDERS="archive") as home:
        for count in sorted(counts):
            started = time.monotonic()
            store(country, count - stored)
            size = sum(path.stat().st_size for path in home.rglob("*")) / 1e6
            print(f"{count:,} places ({time.monotonic() - started:.0f} s to add, {size:.0f} MB)")
            stored = count
            for label, word in ("common", country.common_word), ("rare", country.rare_word):
                median, slow = milliseconds(country, word)
                growth = slow / first.setdefault(label, slow)
                print(
                    f"  {label:6} median {median:.1f} ms, 95 % {slow:.1f} ms ({growth:.2f} times)"
                )


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or list(COUNTS))
