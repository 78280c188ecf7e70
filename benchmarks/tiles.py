"""Compares the CPU time and disk of drawing a map with those of loading its file.

Usage: python -m benchmarks.tiles FILE...

It then times a phone's first street-level view of the busiest spot, with nothing cached.
"""

import sys
import time
from collections import Counter
from itertools import product
from pathlib import Path

from benchmarks.scratch import scratch_home

VIEW_TILES = (2, 3)
"""A phone meets at most so many tiles across and down, at the first zoom that has every house."""


def measure(source: Path) -> None:
    import numpy as np

    from gazetteer.current import gazetteer_folder
    from gazetteer.tiles import builder, library  # noqa: F401  # Importing is not timed.
    from gazetteer.tiles.grid import EXTENT, MAX_ZOOM, Tile
    from gazetteer.tiles.layers import Language
    from gazetteer.tiles.rendering import render
    from gazetteer.tiles.shapes import project
    from search.jobs.models import Job
    from search.jobs.runner import Reporter
    from search.models import Listing
    from search.sources.map_data import maps
    from search.sources.map_data.store import dataset_store

    started = time.process_time()
    dataset = dataset_store().load(source).dataset
    loaded = time.process_time()
    maps.request_builds()
    job = Job.objects.filter(kind=maps.KIND)[0]
    Job.objects.filter(pk=job.pk).update(state="running")
    maps.build(job, Reporter(job))
    built = time.process_time()

    path = library.map_path(gazetteer_folder(), dataset)
    places = np.array(Listing.objects.filter(dataset=dataset.id).values_list("lon", "lat"))
    squares = (project(places) // EXTENT).astype(int).tolist()
    x, y = Counter(map(tuple, squares)).most_common(1)[0][0]
    before_view = time.process_time()
    for across, down in product(*map(range, VIEW_TILES)):
        render([path], Tile(MAX_ZOOM, x + across, y + down - 1), Language())
    view = time.process_time() - before_view
    print(
        f"{dataset.name:24} load {loaded - started:5.1f} s, map {built - loaded:5.1f} s"
        f" ({(built - loaded) / (loaded - started):.2f} of the load),"
        f" disk {path.stat().st_size / source.stat().st_size:.2f} of the file, view {view:.2f} s",
        flush=True,
    )
    dataset_store().remove(dataset.id)


if __name__ == "__main__":
    with scratch_home():
        for name in sys.argv[1:]:
            measure(Path(name))
