"""The functions that are fuzzed. Each takes any bytes, and may raise only expected errors."""

import io
import json
import math
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from django.test import RequestFactory, override_settings

from benchmarks.fuzz import seeds
from extractors.addresses import find_addresses
from extractors.details.hours import find_opening_hours
from extractors.html.urls import web_url
from extractors.items import find_items
from extractors.items.calendars import calendar_items
from extractors.js_literals import LiteralReader
from extractors.markup import read_markup
from extractors.page import Page, PageError
from extractors.reader.adapt import EmptyPageError
from extractors.reader.filtering import Filter
from extractors.reader.summary import read_page
from gazetteer.datasets.catalogue import INDEX, SOURCE
from gazetteer.datasets.importer import Importer
from gazetteer.errors import GazetteerError
from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.envelope import envelopes
from gazetteer.geocode.forward import MAX_TEXT_CHARS
from gazetteer.geocode.positions import position_in, without_position
from gazetteer.geometry import Point
from gazetteer.index.file import IndexFile
from gazetteer.index.tables import Tables
from gazetteer.romanisation import native_spellings
from search.directory.planning import plan_import
from search.directory.sheets import DirectoryFileError
from search.errors import ParameterError
from search.formats.geojson import feature_collection
from search.hours import is_valid, schedule_at
from search.photon import views as photon_views
from search.pipeline import search
from search.providers import Hit
from search.providers.ddgs_links import restore_urls
from search.query.amounts import find_amounts
from search.query.emergencies import find_emergencies
from search.query.emoji import spell_out_emoji
from search.query.languages import QUERY_LANGUAGES
from search.query.names import likeness, romanised_terms
from search.query.other_languages import likely_languages
from search.query.questions import find_questions
from search.query.reference import preset_languages
from search.query.sentence import Sentence, tokens_of
from search.query.spacing import space_words
from search.query.terms import name_groups
from search.query.times import combined, find_times
from search.query.when import When, written_time
from search.request import Parameters, make_request
from search.responses import Document
from search.sources.web.listings import listings_of
from search.sources.web.understanding import PageTask, read_record

GAZETTEER = Gazetteer(seeds.ROOT, [])
TODAY = date(2026, 3, 9)
COUNTRIES = (None, "FI", "US")
POSITIONS = [Point(60.17, 24.94), Point(50.78, 6.08), Point(43.74, 7.42), Point(40.72, -73.99)]


def page_of(data: bytes) -> Page:
    return Page.parse(data.decode(errors="replace"), "https://example.org/")


def addresses(data: bytes) -> None:
    page = page_of(data)
    for found in find_addresses(page, read_markup(page), GAZETTEER):
        assert found.address.street and all(found.mentions)


def photon(data: bytes) -> None:
    text = data.decode(errors="replace")
    first, _, rest = text.partition(",")
    requests = [
        (photon_views.search, {"q": text}),
        (photon_views.search, {"q": first, "osm_tag": rest}),
        (photon_views.structured, {"street": first, "housenumber": rest, "city": rest}),
    ]
    with override_settings(MOPSI_RATE_LIMIT=0):
        for view, given in requests:
            assert view(RequestFactory().get("/", given)).status_code in (200, 400)


def geocode(data: bytes) -> None:
    for found in GAZETTEER.geocode(data.decode(errors="replace")):
        assert abs(found.point.lat) <= 90 and abs(found.point.lon) <= 180


def hours(data: bytes) -> None:
    page = page_of(data)
    for thing in (None, *read_markup(page)):
        written = find_opening_hours(page, range(len(page.lines)), thing, 0)
        assert written is None or is_valid(written), written


def schedules(data: bytes) -> None:
    schedule = schedule_at(data.decode(errors="replace"), POSITIONS[1])
    if schedule:
        when = schedule.local_time(datetime(2026, 12, 24, 22, tzinfo=UTC))
        assert schedule.status(when).is_open == schedule.state(when)
        following = schedule.next_change(when)
        assert following is None or schedule.state(following.start) != schedule.state(when)


def loaders(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as scratch, suppress(GazetteerError):
        Path(scratch, SOURCE).write_bytes(data)
        Importer(Path(scratch, SOURCE)).run(lambda _, points: sum(1 for _ in points))
        tables = Tables(IndexFile(Path(scratch, INDEX)))
        assert all(tables.streets[row].houses for row in range(len(tables.streets)))
        assert all(tables.towns[row].town.name for row in range(len(tables.towns.populations)))


def drawn_map(data: bytes) -> None:
    from gazetteer.tiles.builder import build_map
    from gazetteer.tiles.layers import Language
    from gazetteer.tiles.rendering import render
    from tests.support.drawn_maps import kinds_at, scribble, tile_at

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build_map(scribble(data).write(folder / SOURCE), folder / "map", folder)
        for zoom in (9, 14):  # Reading a tile checks that its shapes are valid.
            kinds_at(render([folder / "map"], tile_at(0, 0, zoom), Language()), 0, 0, zoom)


def reader(data: bytes) -> None:
    for wanted in (None, Filter("pizza", len(data) % 4, keep_structure=True)):
        with suppress(EmptyPageError):
            assert "<script" not in str(read_page(page_of(data), GAZETTEER, wanted)["html"])


def pages(data: bytes) -> None:
    """Reads HTML, script data or a PDF, as a search and the crawler do."""
    task = PageTask(Document("https://example.org/", data, "text/html", None), POSITIONS[0])
    listings_of(read_record(task))
    read_record(replace(task, for_crawler=True))


def items(data: bytes) -> None:
    page = page_of(data)
    for item in find_items(page, read_markup(page), TODAY, COUNTRIES[len(data) % 3]).items:
        assert item.name and item.lines.stop <= len(page.lines)
        assert item.price is None or 0 < item.price < math.inf
        assert not (item.event and item.date) or (item.end_date or item.date) >= TODAY


def calendars(data: bytes) -> None:
    with suppress(PageError):
        for item in calendar_items(data, TODAY, UTC if len(data) % 2 else None):
            assert item.name and item.date and (item.end_date or item.date) >= TODAY


def literals(data: bytes) -> None:
    """Reads a JavaScript literal alone, which is far quicker than within a page."""
    LiteralReader().read(data.decode(errors="replace"))


def query(data: bytes) -> None:
    """Runs a search, from the typed words to the reply."""
    choice = data[0] if data else 0
    words, _, near = data[1:].decode(errors="replace").partition("\t")
    here = POSITIONS[choice % len(POSITIONS)]
    given = Parameters(q=words, near=near, lat=here.lat, lon=here.lon, limit=3)
    with suppress(ParameterError):
        spoken = sorted(preset_languages())
        request = make_request(given, spoken=spoken[choice % len(spoken)])
        if choice < 64:  # Finding places takes far longer than reading the words.
            json.dumps(feature_collection(search(request)), allow_nan=False)


def other_scripts(data: bytes) -> None:
    """Reads emoji and other scripts, as a query and as a name, which needs no database."""
    typed, _, name = data.decode(errors="replace").partition("\t")
    text = space_words(spell_out_emoji(typed))
    likely_languages([token.word for token in tokens_of(text)], ("en",))
    assert all(map(all, name_groups(text, ("ru", "en"), unfinished=False)))
    assert 0 <= likeness(text, name, ("el", "en")) <= 1
    romanised_terms(name)
    native_spellings(typed, name.startswith)


def recognisers(data: bytes) -> None:
    """Reads amounts, times, questions and emergencies, which needs no database."""
    choice = data[0] if data else 0
    language = QUERY_LANGUAGES[choice % len(QUERY_LANGUAGES)]
    country_code = ("FI", "US", "DE", None)[choice // 64]
    sentence = Sentence(data[1:].decode(errors="replace"), (language, "en"), country_code)
    whens = []
    for recognise in (find_amounts, find_times, find_questions, find_emergencies):
        for span in recognise(sentence):
            sentence.excerpt(span.positions)
            if isinstance(span.meaning, When):
                whens.append(span.meaning)
    when = combined(whens)
    if when:
        now = datetime.fromisoformat("2027-01-01T02:30")
        if not (when.spans(now) and when.window(now) and written_time(str(when.dated(now)))):
            raise AssertionError(when)


def coordinates(data: bytes) -> None:
    text = data.decode(errors="replace")
    point = position_in(text) or without_position(text)[1]
    if point:
        assert math.isfinite(point.lat) and math.isfinite(point.lon)
        with suppress(GazetteerError):  # It is not on the globe.
            geocode(data)


def pasted(data: bytes) -> None:
    """Reads a link, a Plus Code or an address, among streets that are all known or unknown."""
    text = data.decode(errors="replace")
    list(envelopes(text[:MAX_TEXT_CHARS], lambda street: len(street) % 3 > 0))
    GAZETTEER.pasted_address(text, POSITIONS[0])
    for found in GAZETTEER.geocode(text, POSITIONS[0]):
        assert abs(found.point.lat) <= 90 and abs(found.point.lon) <= 180


def spreadsheets(data: bytes) -> None:
    with suppress(DirectoryFileError):
        plan_import(io.BytesIO(data))


def result_links(data: bytes) -> None:
    """The first line is the URL that the library gave, and the rest is the result page."""
    url, _, page = data.partition(b"\n")
    hit = Hit(url.decode(errors="replace"), "", "")
    [restored] = restore_urls([hit], page)
    assert restored == hit or web_url(restored.url)


class Target(NamedTuple):
    attempt: Callable[[bytes], None]
    sources: list[Callable[[], list[bytes]]]
    max_input_bytes: int = 4_000
    words: Callable[[], list[str]] = list
    """The fuzzer splices these words into its inputs."""


TARGETS = {
    "addresses": Target(addresses, [seeds.written_addresses, seeds.sample_pages]),
    "calendars": Target(calendars, [seeds.calendars], 1_500),
    "coordinates": Target(coordinates, [seeds.positions], 100),
    "drawn-map": Target(drawn_map, [seeds.positions], 200),
    "geocode": Target(geocode, [seeds.written_addresses, seeds.positions]),
    "hours": Target(hours, [seeds.timetables, seeds.sample_pages]),
    "items": Target(items, [seeds.item_pages], 1_500),
    "loaders": Target(loaders, [seeds.data_files]),
    "overture": Target(loaders, [seeds.overture_files], 8_000),
    "literals": Target(literals, [seeds.literals], 2_000),
    "pasted": Target(pasted, [seeds.pasted_places], 400),
    "pdf": Target(pages, [seeds.pdfs]),
    "photon": Target(photon, [seeds.written_addresses, seeds.queries], 250),
    "query": Target(query, [seeds.queries], 250, seeds.search_words),
    "recognisers": Target(recognisers, [seeds.queries], 120, seeds.search_words),
    "other_scripts": Target(other_scripts, [seeds.other_scripts], 250),
    "reader": Target(reader, [seeds.sample_pages]),
    "schedules": Target(schedules, [seeds.osm_hours], 300),
    "result-links": Target(result_links, [seeds.result_pages]),
    "scripts": Target(pages, [seeds.script_pages]),
    "spreadsheets": Target(spreadsheets, [seeds.spreadsheets], 6_000),
}
