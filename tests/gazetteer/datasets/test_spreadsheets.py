"""An operator's own list, as spreadsheets save it and people type it."""

import io

import openpyxl
import pytest

from gazetteer.datasets.formats.spreadsheet import Spreadsheet
from gazetteer.errors import GazetteerError
from tests.gazetteer.checks import assert_knows
from tests.gazetteer.files import HEADER, HOUSES, own_csv, text, to_finnish_grid

CLEAN = own_csv().decode()
NORDIC = CLEAN.replace(",", ";").replace(".", ",")


def table(header, row):
    return "\n".join([header, *map(row, HOUSES)])


def in_grid(house, separator=",", order=1):
    return separator.join(f"{metres:.2f}" for metres in to_finnish_grid(*house[:2])[::order])


def address(house):
    return ",".join(house[2:6])


PARTS = "street,number,postcode,city"
SAVED = {
    "semicolons and decimal commas": NORDIC,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title and empty rows": "Our addresses;;\n\n" + NORDIC.replace("\n", "\n;;;;;\n"),
    "separator line": "sep=;\n" + NORDIC,
    "repeated header": CLEAN + HEADER,
    "capitals": CLEAN.upper(),
    "Finnish headings": CLEAN.replace(
        HEADER, "Katu,Numero,Postinumero,Kunta,Leveysaste,Pituusaste"
    ),
    "remarks in headings": CLEAN.replace("latitude,longitude", "Lat. (WGS84),Long. (WGS84)"),
    "zeros lost": CLEAN.replace("00100", "100"),
    "numbers as floats": CLEAN.replace('"7",80100', "7.0,80100.0"),
    "one address column": table(
        "Address,Lat,Lon",
        lambda h: f'"{h.street} {h.number}, {h.postcode} {h.city}",{h.lat},{h.lon}',
    ),
    "one position column": table(
        f"{PARTS},coordinates", lambda h: f'{address(h)},"{h.lat}, {h.lon}"'
    ),
    "hemispheres": table(HEADER, lambda h: f"{address(h)},{h.lat}° N,{h.lon}° E"),
    "longitude first": table(f"{PARTS},x,y", lambda h: f"{address(h)},{h.lon},{h.lat}"),
    "system in a column": table(f"{PARTS},x,y,EPSG", lambda h: f"{address(h)},{in_grid(h)},3067"),
    "system in a heading": table(
        f"{PARTS},E (ETRS-TM35FIN),N (ETRS-TM35FIN)", lambda h: f"{address(h)},{in_grid(h)}"
    ),
    "system in the geometry": table(
        f"{PARTS},wkt", lambda h: f"{address(h)},SRID=3067;POINT({in_grid(h, ' ')})"
    ),
    "northing called x": table(
        f"{PARTS},x,y,crs", lambda h: f"{address(h)},{in_grid(h, order=-1)},EPSG:3067"
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_same_houses(load, form):
    assert load(SAVED[form].encode()).dataset.rejected == 0
    assert_knows(HOUSES)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "mac-roman", "cp850"])
def test_each_encoding_gives_the_same_houses(load, encoding):
    load(NORDIC.encode(encoding))
    assert_knows(HOUSES)


STREETS = {
    "cp1250 cp852": ["Łąkowa;Łódź", "Świętokrzyska;Warszawa", "Kościuszki;Kraków"],
    "cp1250": ["Nádražní;Plzeň", "Žižkova;České Budějovice"],
    "cp1252 mac-roman cp850": ["Rue de l'Église;Besançon", "Allée des Prés;Orléans"],
    "cp1252 mac-roman cp437": ["Königsallee;Düsseldorf", "Mühlenweg;Köln", "Südring;Nürnberg"],
    "cp1252": ["Nørregade;København"],
    "cp1251 cp866": ["Невский проспект;Петербург", "улица Ленина;Москва"],
    "cp1254": ["Bağdat Caddesi;İstanbul", "Atatürk Bulvarı;Eskişehir"],
}


@pytest.mark.parametrize(
    ("encoding", "rows"), [(e, rows) for names, rows in STREETS.items() for e in names.split()]
)
def test_a_few_accented_rows_among_many_tell_the_code_page(encoding, rows):
    plain = [f"Main Street;Salem;44.9{at}" for at in range(500)]
    content = "\r\n".join(["street;city;lat", *plain, *(f"{row};50.1234" for row in rows)])
    sheet = Spreadsheet(io.BytesIO(content.encode(encoding)), {"street": [], "city": []})
    assert [";".join(row.cells.values()) for row in sheet][500:] == rows


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


CELLS = [
    HEADER.split(","),
    *([h.street, h.number, int(h.postcode), h.city, h.lat, h.lon, "a note"] for h in HOUSES),
]


def test_a_workbook_gives_the_houses_of_its_fitting_sheet(load):
    content = workbook(Notes=[["Ask the town"]], Houses=[["Our addresses"], [], *CELLS])
    assert load(content, "town.xlsx").dataset.name == "town"
    assert_knows(HOUSES)


def test_a_workbooks_row_is_named_by_its_number(load):
    dataset = load(workbook(Houses=[[], *CELLS, [], ["Lost Lane", 1, None, None, "#REF!"]])).dataset
    assert [row.line for row in dataset.rejections] == [len(CELLS) + 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook(North=CELLS, South=CELLS), "North and South both fit"),
        (workbook(Houses=CELLS).replace(b"xl/worksheets", b"xl/worksheetz", 2), "damaged"),
        (workbook(), "empty"),
    ],
    ids=["two sheets", "damaged", "empty"],
)
def test_a_workbook_is_refused_with_the_cause(load, content, cause):
    with pytest.raises(GazetteerError, match=cause):
        load(content)


MISPLACED = {
    "swapped, by the towns": (table(HEADER, lambda h: f"{address(h)},{h.lon},{h.lat}"), "swapped"),
    "swapped, by the country": (
        table("street,country,lat,lon", lambda h: f"{h.street},Suomi,{h.lon},{h.lat}"),
        "swapped",
    ),
    "swapped into a desert": (
        table("street,lat,lon", lambda h: f"{h.street},{h.lon},{h.lat}"),
        "swapped",
    ),
    "swapped out of range": ("street,lat,lon\nAlder Lane,-123.03,44.94", "swapped"),
    "projected": (table(f"{PARTS},x,y", lambda h: f"{address(h)},{in_grid(h)}"), "EPSG column"),
    "wrong system": (
        table(f"{PARTS},x,y,srid", lambda h: f"{address(h)},{in_grid(h)},27700"),
        "outside the area",
    ),
    "unknown system": (
        table(f"{PARTS},x,y,srid", lambda h: f"{address(h)},{in_grid(h)},99999"),
        "EPSG:99999 is not a known",
    ),
}


@pytest.mark.parametrize("case", MISPLACED)
def test_misplaced_coordinates_are_named_as_the_cause(load, case):
    content, cause = MISPLACED[case]
    with pytest.raises(GazetteerError, match=cause):
        load(text(content))
