"""Writes addresses from map extracts into pages in varied forms, and checks where they are pinned.

python -m benchmarks.pinning DATA [--count N] [--seed N] [--errors]

The gazetteer is what MOPSI_HOME holds: load DATA/osm and DATA/postcodes first.
"""

import argparse
import json
import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import django
import osmium

from extractors.addresses import find_addresses
from extractors.markup import read_markup
from extractors.page import Page
from gazetteer.folding import fold
from gazetteer.geometry import Point
from gazetteer.lookup import Lookup

MAX_ERROR_M = 100


class Extract(NamedTuple):
    towns: tuple[str, ...]
    """The local name comes first."""
    prefix: str
    country: str
    flats: tuple[str, ...]
    short_forms: dict[str, str]
    sentence: str


EXTRACTS = {
    "fi-helsinki-centre": Extract(
        ("Helsinki", "Helsingfors"), "FI-", "Finland", (" B 15", ", 3. krs", " lh 2"),
        {"katu$": "k.", "^Pohjoinen ": "Pohj. "}, "Löydät meidät osoitteesta {}, tervetuloa!",
    ),
    "de-aachen": Extract(
        ("Aachen",), "D-", "Deutschland", (", 2. OG", " (Hinterhaus)"),
        {"traße$": "tr.", "ß": "ss", "ü": "ue"}, "Sie finden uns hier: {}. Wir freuen uns!",
    ),
    "dk-copenhagen": Extract(
        ("København", "Copenhagen", "København K"), "DK-", "Danmark", (", 2. th.", ", st. tv"),
        {"^Gammel ": "Gl. ", "^Sankt ": "Skt. ", "å": "aa"}, "Besøg os på {} alle hverdage.",
    ),
}  # fmt: skip
LAYOUTS = {
    "one line": "<p>{street}, {town}</p>",
    "no comma": "<p>Aurora {street} {town}</p>",
    "footer": "<footer>Aurora<br>{street}<br>{town}<br>Tel. 040 123 4567</footer>",
    "table": "<table><tr><th>Address<td>{street}<tr><th><td>{town}</table>",
    "spans": "<div><span>{street}</span><span>{town}</span></div>",
    "list": "<ul><li>{street}<li>{town}<li>{country}</ul>",
    "bars": "<p>© 2026 Aurora | {street} | {town} | info@example.org</p>",
    "sentence": "<p>{sentence}</p>",
    "markup": '<script type="application/ld+json">{markup}</script>',
}


class House(NamedTuple):
    street: str
    number: str
    postcode: str
    city: str


def read_houses(path: Path) -> dict[House, list[Point]]:
    """Reads each address's points without the loader, so that the loader's mistakes count."""
    houses = defaultdict(list)
    wanted = osmium.filter.KeyFilter("addr:housenumber")
    for each in osmium.FileProcessor(path).with_locations().with_filter(wanted):
        parts = ("street", "housenumber", "postcode", "city")
        house = House(*(each.tags.get(f"addr:{part}") or "" for part in parts))
        nodes = getattr(each, "nodes", ())
        locations = [node.location for node in nodes if node.location.valid()]
        if isinstance(each, osmium.osm.Node):
            locations = [each.location]
        if locations and house.street and house.number[0].isdigit():
            lat = fmean(location.lat for location in locations)
            lon = fmean(location.lon for location in locations)
            houses[house].append(Point(lat, lon))
    return houses


def written(house: House, extract: Extract, rng: random.Random) -> tuple[str, str]:
    """Returns the house's street line and town line, in a random spelling."""
    street, number = house.street, house.number
    for pattern, short in extract.short_forms.items():
        if rng.random() < 0.3:
            street = re.sub(pattern, short, street)
    if rng.random() < 0.3:
        number = re.sub(r"(?<=\d) ?([a-zA-Z])$", lambda m: f" {m[1].swapcase()}", number)
    if rng.random() < 0.2:
        number += rng.choice(extract.flats)
    town = house.city
    if town in ("", extract.towns[0]):
        town = rng.choice(extract.towns)
    if house.postcode and rng.random() < 0.8:
        town = f"{house.postcode} {town}"
        if rng.random() < 0.15:
            town = extract.prefix + town
    line = f"{street} {number}"
    line = rng.choices([line, line.upper(), fold(line).title()], [8, 1, 1])[0]
    if rng.random() < 0.2:
        town = town.upper()
    return line, town


def page_of(street: str, town: str, layout: str, extract: Extract) -> Page:
    address = {"@type": "PostalAddress", "streetAddress": street, "addressLocality": town}
    coded = re.fullmatch(r"(\S*\d) (.+)", town)
    if coded:
        address |= {"postalCode": coded[1], "addressLocality": coded[2]}
    body = LAYOUTS[layout].format(
        street=escape(street),
        town=escape(town),
        country=extract.country,
        sentence=escape(extract.sentence.format(f"{street}, {town}")),
        markup=json.dumps({"@type": "Store", "name": "Aurora", "address": address}),
    )
    return Page.parse(f"<title>Aurora</title><h1>Aurora</h1><p>Open 9-17. Since 1998.</p>{body}")


def trials(
    data: Path, name: str, lookup: Lookup, count: int, seed: int
) -> Iterator[tuple[str, str | None]]:
    """Yields each trial's layout, and what went wrong if anything did."""
    extract, rng = EXTRACTS[name], random.Random(seed)
    houses = read_houses(data / "osm" / f"{name}.osm.pbf")
    points_by_address = defaultdict[tuple[str, str], list[Point]](list)
    for house, points in houses.items():
        points_by_address[house.street, house.number] += points
    for house in rng.sample(sorted(houses), min(count, len(houses))):
        layout, lines = rng.choice(list(LAYOUTS)), written(house, extract, rng)
        page = page_of(*lines, layout, extract)
        found = find_addresses(page, read_markup(page), lookup)
        written_as = ", ".join(lines)
        if len(found) != 1 or not found[0].pin:
            yield layout, f"{written_as}: {len(found)} addresses"
            continue
        pin = found[0].pin
        metres = min(map(pin.point.distance_to, points_by_address[house.street, house.number]))
        if metres > MAX_ERROR_M:
            yield layout, f"{written_as}: {metres:.0f} m off, as a {pin.precision}"
        else:
            yield layout, None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds osm/")
    parser.add_argument("--count", type=int, default=1_000, help="addresses from each extract")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--errors", action="store_true", help="list the misses")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
    django.setup()
    from gazetteer.current import current_gazetteer

    tried, right = Counter[str](), Counter[str]()
    for name in EXTRACTS:
        results = trials(options.data, name, current_gazetteer(), options.count, options.seed)
        for layout, fault in results:
            tried.update([name, layout, "all"])
            if fault is None:
                right.update([name, layout, "all"])
            elif options.errors:
                print(f"{layout}: {fault}")
    for group in (*EXTRACTS, *LAYOUTS, "all"):
        print(f"{group:<20}{right[group] / (tried[group] or 1):7.1%} of {tried[group]:,}")


if __name__ == "__main__":
    main()
