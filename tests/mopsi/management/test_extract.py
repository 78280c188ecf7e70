import io
import json

import pytest
from django.core.management import CommandError, call_command

from search.errors import SearchError
from tests.support.pdfs import pdf_of
from tests.support.sites import Reply
from tests.support.warc import write_warc

pytestmark = pytest.mark.django_db

BAKERY = """<title>Contact – Leipomo Aamu</title><h1>Leipomo Aamu</h1><p>Avoinna ma-pe 7-17</p>
    <footer>© Leipomo Aamu<br>Tikkakuja 7<br>80100 Joensuu<br>Puh. 013 123 456</footer>"""


def run(*arguments, output=None):
    output = output or io.StringIO()
    call_command("extract", *map(str, arguments), stdout=output, stderr=io.StringIO())
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.fixture
def bakery(tmp_path):
    path = tmp_path / "bakery.html"
    path.write_text(f"<meta charset=utf-8>{BAKERY}", encoding="utf-8")
    return path


def test_an_html_file(bakery):
    [record] = run(bakery, "--url", "https://aamu.example/contact")
    [service] = record.pop("services")
    assert record == {
        "url": "https://aamu.example/contact",
        "function": "single",
        "name": "Leipomo Aamu",
        "image": None,
        "updated": None,
        "items": [],
    }
    assert (service.pop("lat"), service.pop("lon")) == pytest.approx((62.6, 29.76), abs=0.05)
    assert service == {
        "name": "Leipomo Aamu",
        "street": "Tikkakuja",
        "housenumber": "7",
        "postcode": "80100",
        "city": "Joensuu",
        "country_code": "FI",
        "precision": "town",
        "phone": "+35813123456",
        "opening_hours": "Mo-Fr 07:00-17:00",
        "image": None,
        "link": None,
    }


def test_a_url(serve_site):
    url = serve_site({"/": BAKERY}).url
    assert [(r["url"], r["name"]) for r in run(url)] == [(url, "Leipomo Aamu")]


def test_explain_gives_the_reasons_for_each_choice(bakery):
    explanation = run(bakery, "--explain")[0]["explanation"]
    assert {"function", "name", "image", "addresses"} <= explanation.keys()
    assert explanation["name"][0]["value"] == "Leipomo Aamu"
    assert explanation["name"][0]["reasons"]


def test_a_broken_page_has_its_line_and_costs_no_other(tmp_path):
    pages = {"https://a.example/": "<div>" * 5000, "https://b.example/": BAKERY}
    broken, sound = run(write_warc(tmp_path / "a.warc.gz", pages))
    assert (broken["url"], broken["services"]) == ("https://a.example/", [])
    assert "nested too deeply" in broken["error"]
    assert sound["name"] == "Leipomo Aamu"


def test_a_missing_source_loses_no_page(bakery):
    output = io.StringIO()
    with pytest.raises(SearchError, match=r"missing\.html"):
        run(bakery, bakery.with_name("missing.html"), output=output)
    assert json.loads(output.getvalue())["name"] == "Leipomo Aamu"


def test_a_sites_pages_name_one_another(tmp_path):
    cakes = "<title>Kakut ja leivät</title><p>Tikkakuja 7, 80100 Joensuu</p>"
    pages = {"http://192.0.2.1/a": cakes, "http://192.0.2.2/": cakes, "http://192.0.2.1/b": BAKERY}
    helped, stranger, _ = run(write_warc(tmp_path / "a.warc.gz", pages))
    assert helped["name"] == helped["services"][0]["name"] == "Leipomo Aamu"
    assert stranger["name"] != "Leipomo Aamu"


def test_many_pages_come_in_order_from_several_processes(mopsi, tmp_path):
    pages = {f"https://site{n}.example/ä": BAKERY for n in range(50)}
    result = mopsi.run("extract", write_warc(tmp_path / "a.warc.gz", pages))
    assert [json.loads(line)["url"] for line in result.stdout.splitlines()] == list(pages)


def test_ocr_without_its_extra_is_refused(bakery, monkeypatch):
    monkeypatch.setattr("extractors.names.logo_text.is_available", lambda: False)
    with pytest.raises(CommandError, match=r"mopsi\[ocr\]"):
        run(bakery, "--ocr")


def test_items_of_pages_and_pdfs_are_read_on_the_records_date(tmp_path):
    pages = {
        "https://klubi.example/": "<h1>Keikat</h1><h2>Routa</h2><p>pe 15.3. klo 21, liput 12 €",
        "https://aamu.example/menu.pdf": Reply(
            pdf_of(["Lunch", "Monday 11.3.", "Fish soup 9,50 €"]), content_type="application/pdf"
        ),
    }
    club, menu = run(write_warc(tmp_path / "a.warc", pages, date="2019-03-11T08:00:00Z"))
    fields = ("name", "price", "currency", "date", "weekday", "time", "event")
    assert [[item[field] for field in fields] for item in club["items"] + menu["items"]] == [
        ["Routa", 12, "EUR", "2019-03-15", "Fr", "21:00", True],
        ["Fish soup", 9.5, "EUR", "2019-03-11", "Mo", None, False],
    ]


def test_a_pdf_file(tmp_path):
    path = tmp_path / "prices.pdf"
    path.write_bytes(pdf_of(["Haircut 35 €"]))
    [record] = run(path)
    assert [(item["name"], item["price"]) for item in record["items"]] == [("Haircut", 35)]
