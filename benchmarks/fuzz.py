"""Coverage-guided fuzzing of the code that reads other people's text. It needs the fuzz group.

python -m benchmarks.fuzz addresses|geocode|hours|loaders|reader [--seconds N] [--folder DIR]

It stops at the first crash or hang, and leaves that input in the folder. Keep each as a test.
"""

import argparse
import gzip
import io
import sys
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["extractors", "gazetteer"]):
    from extractors.addresses import find_addresses
    from extractors.details.hours import find_opening_hours
    from extractors.markup import read_markup
    from extractors.page import Page, PageError
    from extractors.reader.adapt import EmptyPageError
    from extractors.reader.filtering import Filter
    from extractors.reader.summary import read_page
    from gazetteer.datasets.catalogue import INDEX, SOURCE
    from gazetteer.datasets.importer import Importer
    from gazetteer.errors import GazetteerError
    from gazetteer.gazetteer import Gazetteer
    from gazetteer.index.file import IndexFile
    from gazetteer.index.tables import Tables

from opening_hours import validate

ROOT = Path(__file__).parents[1]
GAZETTEER = Gazetteer(ROOT, [])
LONGEST_INPUT = 4_000
HANG_SECONDS = 20
LIST = b'street,number,postcode,city,lat,lon,epsg\nPug Street,"7-9",80100,Joensuu,62.6,29.7,4326\n'


def page_of(data: bytes) -> Page:
    return Page.parse(data.decode(errors="replace"), "https://example.org/")


def addresses(data: bytes) -> None:
    page = page_of(data)
    for found in find_addresses(page, read_markup(page), GAZETTEER):
        assert found.address.street and all(found.mentions)


def geocode(data: bytes) -> None:
    for found in GAZETTEER.geocode(data.decode(errors="replace")):
        assert abs(found.point.lat) <= 90 and abs(found.point.lon) <= 180


def hours(data: bytes) -> None:
    page = page_of(data)
    for thing in (None, *read_markup(page)):
        written = find_opening_hours(page, range(len(page.lines)), thing, 0)
        assert written is None or validate(written), written


def loaders(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as scratch, suppress(GazetteerError):
        Path(scratch, SOURCE).write_bytes(data)
        Importer(Path(scratch, SOURCE)).run(lambda _, points: sum(1 for _ in points))
        tables = Tables(IndexFile(Path(scratch, INDEX)))
        assert all(tables.streets[row].houses for row in range(len(tables.streets)))
        assert all(tables.towns[row].town.name for row in range(len(tables.towns.populations)))


def reader(data: bytes) -> None:
    for wanted in (None, Filter("pizza", len(data) % 4, keep_structure=True)):
        with suppress(EmptyPageError):
            assert "<script" not in str(read_page(page_of(data), GAZETTEER, wanted)["html"])


def sample_pages() -> list[bytes]:
    return [path.read_bytes() for path in (ROOT / "search/sample/sites").glob("*/*.html")]


def written_addresses() -> list[bytes]:
    rows = (ROOT / "tests/extractors/addresses/written.txt").read_bytes().splitlines()
    return [row.partition(b" =>")[0].replace("¶".encode(), b"<br>") for row in rows]


def timetables() -> list[bytes]:
    return [
        b"Open Mon-Fri 9am - 5:30pm, Sat 10-2<br>Sunday closed",
        "Avoinna ma–to klo 10.30–22, pe-la 11-02<br>Öffnungszeiten: täglich 9 bis 18 Uhr".encode(),
        b'<script type="application/ld+json">{"openingHours": "Mo-Fr 09:00-17:00",'
        b'"openingHoursSpecification": {"dayOfWeek": "Mo", "opens": "9:00", "closes": "17:00"}}',
    ]


def data_files() -> list[bytes]:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("list.csv", LIST)
    return [
        LIST,
        gzip.compress(LIST),
        packed.getvalue(),
        LIST.decode().replace(",", ";").encode("utf-16"),
        b"address_name_fin,postal_code,location_srid,wkt\nTie,80100,3067,POINT (640000 6940000)\n",
        b"FI\t80100\tJoensuu\t\t13\t\t\t\t\t62.6\t29.7\t4\n",
        b"1\tKyla\t\tBy\t68.2\t28.9\tP\tPPL\tFI\t\t13\t\t\t\t300\t\t\tEurope/Helsinki\t\n",
        b'{"type": "Feature", "properties": {"street": "Tie", "number": "7"},'
        b' "geometry": {"coordinates": [29.7, 62.6]}}\n',
        b'<osm version="0.6"><node id="1" lat="62.6" lon="29.7"><tag k="name" v="Aamu"/>'
        b'<tag k="place" v="hamlet"/><tag k="shop" v="bakery"/></node><way id="1"><nd ref="1"/>'
        b'<tag k="name" v="Tie"/><tag k="highway" v="path"/></way></osm>',
    ]


TARGETS: dict[str, tuple[Callable[[bytes], None], list[Callable[[], list[bytes]]]]] = {
    "addresses": (addresses, [written_addresses, sample_pages]),
    "geocode": (geocode, [written_addresses]),
    "hours": (hours, [timetables, sample_pages]),
    "loaders": (loaders, [data_files]),
    "reader": (reader, [sample_pages]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "mopsi-fuzz"))
    options = parser.parse_args()
    target, sources = TARGETS[options.target]
    corpus = options.folder / options.target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seed for source in sources for seed in source()):
        (corpus / f"seed-{number}").write_bytes(seed)

    def attempt(data: bytes) -> None:
        with suppress(PageError):
            target(data)

    flags = {
        "max_total_time": options.seconds,
        "max_len": LONGEST_INPUT,
        "timeout": HANG_SECONDS,
        "artifact_prefix": f"{corpus}-",
    }
    atheris.Setup([sys.argv[0], str(corpus), *(f"-{k}={v}" for k, v in flags.items())], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
