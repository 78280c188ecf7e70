"""The inputs that fuzzing starts from."""

import gzip
import io
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

import openpyxl

from gazetteer.locales.languages import FOLDER
from tests.gazetteer import overture
from tests.gazetteer.pasted_places import ADDRESSES, LINKS
from tests.support.pdfs import pdf_of

ROOT = Path(__file__).parents[2]
LIST = b'street,number,postcode,city,lat,lon,epsg\nPug Street,"7-9",80100,Joensuu,62.6,29.7,4326\n'
SERVICES = "Name;Address;Phone;Opening hours;Lat;Lon\nKukka;Tie 7, Joensuu;013 12;ma 9-17;62,6;29,7"


def sample_pages() -> list[bytes]:
    return [path.read_bytes() for path in (ROOT / "search/sample/sites").glob("*/*.html")]


def item_pages() -> list[bytes]:
    return [path.read_bytes() for path in (ROOT / "tests/extractors/items/cases").glob("*/*.html")]


def calendars() -> list[bytes]:
    return [(ROOT / "tests/extractors/items/programme.ics").read_bytes()]


def written_addresses() -> list[bytes]:
    rows = (ROOT / "tests/extractors/addresses/written.txt").read_bytes().splitlines()
    return [row.partition(b" =>")[0].replace("¶".encode(), b"<br>") for row in rows]


def osm_hours() -> list[bytes]:
    return [
        b'Mo-Fr 09:00-12:00,13:00-18:00+; Sa, PH off || "by appointment"',
        b'Apr-Oct: (sunrise+01:00)-dusk open "gate", SH Tu 20:00-02:00; PH -1 day unknown',
        b"24/7; 2026 Dec 24-2027 Jan 02 closed; week 01-53/2 Su[-1] 17:00+; easter -2 days off",
    ]


def result_pages() -> list[bytes]:
    return [
        b'https://a.example/x+y\n<a href="https://a.example/x%20y">A</a>',
        b'https://a.example/?b\n<a href="/l/?u=https%3A%2F%2Fa.example%2F%3Fb%26c&amp;r=1">A</a>',
    ]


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


def queries() -> list[bytes]:
    """The first byte picks the language and the position, and a tab begins `near`."""
    typed = [
        "vegan pizza open now near me",
        "halpa kahvila Helsingissä auki huomenna klo 18",
        "Bäckerei in der Nähe vom Dom\tAachen",
        "pharmacie de garde ouverte dimanche à Monaco",
        "McDonald's 24h drive-through\t60°10'N 24°56'E",
        "resturant utan gluten nära Mannerheimintie 10",
        "pub within a 5-minute walk under €12.50 a head on 24.12. after half past 7 pm",
        "寿司 🍣 مطعم кафе İSTANBUL",
        '"bar" OR pub* -(wifi) NEAR/2 ^a:b',
    ]
    return [bytes([number * 31]) + text.encode() for number, text in enumerate(typed)]


def search_words() -> list[str]:
    def texts(value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield from value.split(",")
        elif isinstance(value, dict):
            yield from texts(list(value.values()))
        elif isinstance(value, list):
            for inner in value:
                yield from texts(inner)

    words = set()
    for path in FOLDER.glob("*.toml"):
        for text in texts(tomllib.loads(path.read_text())):
            words.add(text.strip())
    return sorted(words)


def positions() -> list[bytes]:
    written = ["62.6, 29.76", "62°36'0\"N 29°45′36″E", "S 33 51.5 E 151 12.1", "geo:62,6;-29,7"]
    return [text.encode() for text in written]


def pasted_places() -> list[bytes]:
    written = [*ADDRESSES, *LINKS, "9F4734RC+7H", "34RC+7H2 Binnenstad, Utrecht"]
    return [text.encode() for text in written]


def overture_files() -> list[bytes]:
    more = {"websites": ["https://aamu.example"], "addresses": [{"freeform": "Tie 7"}]}
    places, houses = [overture.place("Aamu", **more)], [overture.address("Tie", "7")]
    writers = (overture.lines, overture.collection, overture.parquet)
    files = []
    for write in writers:
        files += [write(places), write(houses)]
    return files


def pdfs() -> list[bytes]:
    columns = [(50, 700, "Pizza ....."), (300, 700, "12,50"), (50, 680, "Tea 3.00 Cake 4.00")]
    days = [(60, 700, "Monday"), (200, 700, "Tuesday"), (340, 700, "Friday"), (60, 680, "Soup")]
    return [
        pdf_of(days),
        pdf_of(["Menu", "Soup 8,50", "Tie 7, 80100 Joensuu"]),
        pdf_of(columns, ["Open 9-17"]),
    ]


def literals() -> list[bytes]:
    return [
        b"{name: 'Soup', /* hot */ price: 8.5e0, tags: [`a`, !0, , null], f(a) { b }, ...c}",
        rb"""["\xe9 \u00e4 \u{1F355} \ud83c\udf55", 12 * 2, (a, b) => [a], `${c}`] // end""",
    ]


def script_pages() -> list[bytes]:
    menu = '{"items": [{"name": "Soup", "price": 8.5, "description": "<b>Hot</b> and thick"}]}'
    return [
        f'<div id=root></div><script type="application/json">{menu}</script>'.encode(),
        b"<div id=app></div><script>window.__STATE__ = {title: 'Aamu', a: [1, {price: '3'}]}",
        f"<script>self.__next_f.push([1, {menu!r}]); x = JSON.parse({menu!r})</script>".encode(),
    ]


def spreadsheets() -> list[bytes]:
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in SERVICES.splitlines():
        book.active.append(line.split(";"))
    book.save(file)
    titled = f"Services\n\n{SERVICES}".replace(";", "\t")
    return [SERVICES.encode(), titled.encode("utf-16"), file.getvalue()]


def other_scripts() -> list[bytes]:
    """Returns typed words, each with a name after a tab."""
    pairs = (
        "渋谷駅近くのカフェバー\tきゃっぷ食堂", "附近的國際書局\t달빛커피", "ร้านขายยาใกล้ฉัน\tशौचालय",
        "zhyoltyj klyuch\tЖёлтый ключ", "bakaliko\tΜπακάλικο", "☕️📶 🧑🏽‍⚕️ 🇬🇷\tالصيدلية",
    )  # fmt: skip
    return [pair.encode() for pair in pairs]
