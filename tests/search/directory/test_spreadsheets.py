import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.directory import sheets
from search.directory.exporting import export_services
from search.directory.models import Service
from search.directory.sheets import DirectoryFileError
from search.models import Listing
from tests.support.directory import load, workbook

CLEAN = """name,kinds,street,postcode,city,lat,lon,phone,hours
Café Lokki,"cafe, lunch",Lokkikuja 5,00100,Helsinki,60.17,24.94,09 1234567,Mon-Fri 7-17
"""
LOKKI = ("Café Lokki", "Lokkikuja", "5", "00100", "Helsinki", 60.17, "+35891234567")
FINNISH = """Palvelut 2026;;;;;;

Puhelin;NIMI;Osoite;Postinumero;Kaupunki;Leveysaste;Pituusaste
91234567; Café Lokki ;Lokkikuja 5;100;Helsinki;60,17;24,94
;;;;;;
"""
WHOLE_ADDRESS = """Name\tAddress\tCoordinates\tTel.
Café Lokki\tLokkikuja 5, 00100 Helsinki, Finland\t60.17, 24.94\t'+358 9 1234567
"""


def exported():
    return export_services(Service.objects.all())


def stored():
    fields = ("name", "street", "housenumber", "postcode", "city", "lat", "phone")
    return list(Service.objects.values_list(*fields))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN + CLEAN,
        CLEAN.replace("é", "e\N{COMBINING ACUTE ACCENT}"),
        FINNISH.encode("cp1252"),
        WHOLE_ADDRESS.encode("utf-16"),
        workbook(
            ["Nimi", "Osoite", "Postinumero", "Kaupunki", "Lat", "Lon", "Puhelin"],
            ["Café Lokki", "Lokkikuja 5", 100, "Helsinki", 60.17, 24.94, 91234567],
        ),
    ],
    ids=["clean", "windows", "pasted twice", "mac", "finnish excel", "whole address", "xlsx"],
)
def test_a_file_as_people_save_it_gives_the_same_service(content):
    load(content)
    assert stored() == [LOKKI]


@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        ("Piekarnia Łąka,Świeży chleb i bułki,Łódź", "cp1250"),
        ("Pyöräpaja Häkä,Pyörät ja säädöt,Jyväskylä", "mac_roman"),
        ("Bäckerei Müller,Brötchen und süßes Gebäck,Köln", "cp850"),
    ],
)
def test_an_old_encoding_is_read_right(row, encoding):
    load(f"name,description,city\r\n{row}\r\n".encode(encoding))
    assert ",".join(Service.objects.values_list("name", "description", "city").get()) == row


def test_one_name_in_another_script_does_not_garble_the_rest():
    load(CLEAN + "蠢戒昂仇,,,,Oulu\nPyöräpaja,,Sepänkuja 3,,Joensuu\n")
    assert {name for name, *_ in stored()} == {"Café Lokki", "蠢戒昂仇", "Pyöräpaja"}


def test_importing_again_corrects_and_keeps_what_the_file_does_not_say():
    load(CLEAN)
    assert str(load(CLEAN)) == "0 added, 0 changed, 1 unchanged."

    load('name,address,lat,lon,website\nCafé Lokki,"lokkikuja 5, Helsinki",,,lokki.example')
    load(f"id,street\n{Service.objects.get().id},Lokkikuja 5")

    assert stored() == [LOKKI]
    assert Service.objects.get().url == "https://lokki.example"


def test_an_export_moves_the_directory_with_its_ids_and_rough_pins():
    load(CLEAN)
    load('name,city,description\n=Aamu,Oulu,"Rye\n-and ""wheat"""')
    before, ids = exported(), set(Listing.objects.values_list("place_id", "precision"))
    assert str(load(before)).endswith(" 2 unchanged.")

    Service.objects.all().delete()
    load(before)

    assert exported() == before
    assert set(Listing.objects.values_list("place_id", "precision")) == ids


def test_coordinates_typed_into_an_export_make_the_pin_exact():
    load("name,city\nAamu,Oulu")
    load(exported().replace(str(Service.objects.get().lat).encode(), b"65.02"))
    assert Service.objects.values_list("lat", "precision").get() == (65.02, "house")


def test_no_exported_cell_can_become_a_formula():
    load('name,city,kinds,description,phone\n=1+1,Oulu,@SUM(A1),"-2;=3",+358 9 1234567')

    [row] = csv.DictReader(io.StringIO(exported().decode("utf-8-sig")))

    cells = [row[column] for column in ("name", "kinds", "description", "phone")]
    assert cells == ["'=1+1", "'@SUM(A1)", "'-2;=3", "'+35891234567"]


def test_branches_of_one_name_stay_apart():
    load("name,lat,lon\nKiosk,60.17,24.94\nKiosk,60.18,24.95")
    assert Service.objects.count() == 2


@pytest.mark.parametrize("nothing", ["-", "–", "?", "N/A", "ei ole", "(keine Angabe)"])
def test_a_cell_that_says_that_there_is_no_value_is_empty(nothing):
    columns = "kinds,description,number,postcode,region,country,lat,lon,phone,hours,website,picture"
    load("name,city\nAamu,Oulu")
    bare = Service.objects.get().details
    Service.objects.all().delete()

    plan = load(f"name,city,{columns}\nAamu,Oulu" + f",{nothing}" * 12)

    assert (Service.objects.get().details, plan.changes[0].notes) == (bare, [])


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("url", "katso Facebook"),
        ("url", "info@aamu.example"),
        ("url", "http://[aamu"),
        ("image", "C:\\Kuvat\\aamu.jpg"),
        ("phone", "ask at the desk"),
        ("phone", "013 123456 (shop) or 013 654321 (bakery) or 013 111111"),
        ("opening_hours", "Mo 9-17 " * 70),
    ],
    ids=lambda text: text[:20],
)
def test_a_cell_that_cannot_be_used_costs_neither_the_row_nor_the_old_value(column, cell):
    load("name,city,url,image,phone,hours\nAamu,Oulu,aamu.example,aamu.example/1.jpg,08 1234,24/7")
    before = Service.objects.get().details

    plan = load(f"name,city,{column}\nAamu,Oulu,{cell}\nIlta,Oulu,{cell}")

    assert (str(plan), Service.objects.first().details) == (
        "1 added, 0 changed, 1 unchanged.",
        before,
    )
    assert all(f"Left out: {column}" in change.notes[0] for change in plan.changes)


def test_a_link_under_a_label_is_the_website():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Services")
    for row in (["Services"], [], ["name", "city", "website"]):
        sheet.append(row)
    for name, label in [("Aamu", "Kotisivu"), ("Ilta", "ilta.example"), ("Yö", "Linkki")]:
        sheet.append([name, "Oulu", label])
    sheet["C4"].hyperlink = "https://aamu.example/?a=1&b=2"
    sheet["C5"].hyperlink = "https://before-the-edit.example/"
    sheet["C6"] = '=HYPERLINK("https://yo.example/","Linkki")'
    book.save(file)

    load(file.getvalue())

    links = ["https://aamu.example/?a=1&b=2", "https://ilta.example", "https://yo.example/"]
    assert [service.url for service in Service.objects.all()] == links


def test_columns_and_hours_that_were_not_understood_are_told_of():
    plan = load("name,city,owner,hours\nAamu,Oulu,Aino,when it suits")
    assert plan.sheet.unread == ["owner"]
    assert "shown as text" in plan.changes[0].notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (b"PK\x03\x04\0\0\0\x08\0\xff\xfe\xfd", "cut short or damaged"),
        ("street,city\nTikkakuja 7,Joensuu", "no column called name"),
        ("name,city\nAamu,Oulu\nBread, cakes,Oulu", "Line 3: it has 3 cells"),
        ("name,city\nAamu,Xyzzyqwerty", "Line 2: This address was not found"),
        ("name,city,lat,lon\nAamu,Joensuu,29.76,62.6", "swapped"),
        ("name,city,phone\nAamu,Oulu,3.58501E+11", "has rounded"),
        ("name,city,phone\nAamu,Oulu,1\nAamu,Oulu,2", "Line 3: line 2 has the same service"),
        ("name,city\n#REF!,Oulu", "Line 2: name “#REF!”: a formula has failed"),
        ("name,city,phone\nAamu,Oulu,#PUUTTUU!", "Line 2: phone"),
        ("name,city,mopsi_format\nAamu,Oulu,2", "mopsi_format is not 1"),
        ("name,city\n" + "Aamu,\n" * 100, "Line 21: Give an address.* 80 more lines"),
        ("name,city\n" + "Aamu,Oulu\n" * (sheets.MAX_ROWS + 1), "over 10,000 rows"),
        (bytes(sheets.MAX_FILE_BYTES + 1), "over 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "file",
)
def test_a_bad_file_is_refused_whole_with_the_cause(content, message):
    with pytest.raises(DirectoryFileError, match=message):
        load(content)
    assert stored() == []


_CELLS = st.sampled_from(["", "Oulu", "Tikkakuja 7, Oulu", "65", "-0", "'=", "Mo 9-5"]) | st.text(
    st.characters(codec="utf-8"), max_size=12
)


@given(st.dictionaries(st.sampled_from(list(sheets.COLUMNS)), _CELLS, max_size=3))
def test_any_row_is_refused_or_comes_back_from_an_export_unchanged(cells):
    row, written = {"name": "Aamu", "city": "Oulu"} | cells, io.StringIO()
    csv.writer(written).writerows([row, row.values()])
    Service.objects.all().delete()
    try:
        load(written.getvalue().encode("utf-8-sig"))
    except DirectoryFileError:
        assert stored() == []
    else:
        assert str(load(exported())).startswith("0 added, 0 changed")
