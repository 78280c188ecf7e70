"""Whatever a file holds, it is loaded or refused in one line."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from gazetteer.datasets.catalogue import INDEX, SOURCE
from gazetteer.datasets.importer import Importer
from gazetteer.errors import GazetteerError
from gazetteer.index.file import IndexFile
from gazetteer.index.tables import Tables
from tests.gazetteer import files

SAMPLES = [
    *(write() for write in files.ADDRESS_FORMATS),
    files.postcodes(),
    files.text(files.town_row("Mopsikylä", 68.2, 28.9, 300)),
]
PACKED = [pack(files.own_csv()) for pack in files.PACKINGS.values()]


def index_of(content):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, SOURCE).write_bytes(content)
        made = Importer(Path(scratch, SOURCE)).run(lambda form, points: len(list(points)))
        return made, Tables(IndexFile(Path(scratch, INDEX)))


@given(st.sampled_from(SAMPLES + PACKED), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=9))
def test_a_damaged_file_is_refused_or_gives_a_whole_index(sample, share, length, noise):
    at = int(share * len(sample))
    with suppress(GazetteerError):
        made, _ = index_of(sample[:at] + noise + sample[at + length :])
        assert made.counts.total() > 0
        assert -90 <= made.area.south <= made.area.north <= 90


@given(st.lists(st.lists(st.text(max_size=12), min_size=4, max_size=4), max_size=5))
def test_each_row_is_either_used_or_listed(rows):
    lines = (",".join('"' + c.replace('"', '""').replace("\0", "") + '"' for c in r) for r in rows)
    made, tables = index_of(files.own_csv() + files.text(*(f"{line},62.6,29.7" for line in lines)))
    used = sum(len(tables.streets[row].houses) for row in range(len(tables.streets)))
    assert used + made.faults.total() >= len(rows) + len(files.HOUSES)
