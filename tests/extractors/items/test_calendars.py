from datetime import date, time
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from extractors.items.calendars import (
    MAX_CALENDAR_BYTES,
    calendar_items,
    calendar_links,
    is_calendar,
)
from extractors.page import Page, PageError

TODAY = date(2026, 3, 9)
PROGRAMME = (Path(__file__).parent / "programme.ics").read_bytes()


def test_coming_public_events_are_given_by_the_local_clock():
    items = calendar_items(PROGRAMME, TODAY, ZoneInfo("Europe/Helsinki"))
    assert [(item.name, item.date, item.end_date, item.time) for item in items] == [
        ("Record fair", date(2026, 3, 8), date(2026, 3, 10), None),
        ("Quiz", date(2026, 3, 10), None, time(19)),
        ("Routa, live", date(2026, 3, 14), None, time(0, 30)),
        ("Quiz", date(2026, 3, 24), None, time(19)),
    ]


def test_without_a_zone_an_event_in_utc_has_no_sure_day():
    assert {item.name for item in calendar_items(PROGRAMME, TODAY)} == {"Record fair", "Quiz"}


def test_a_rule_finer_than_days_is_not_written_out():
    endless = PROGRAMME.replace(b"WEEKLY;COUNT=4", b"SECONDLY")
    assert [item.name for item in calendar_items(endless, TODAY)] == ["Record fair"]


def test_a_series_from_a_mistyped_year_is_not_written_out():
    ancient = PROGRAMME.replace(b";COUNT=4", b"").replace(b":20260303T190000", b":00260303T190000")
    assert [item.name for item in calendar_items(ancient, TODAY)] == ["Record fair"]


def test_a_byte_order_mark_and_windows_line_ends_change_nothing():
    saved = b"\xef\xbb\xbf" + PROGRAMME.replace(b"\n", b"\r\n")
    assert is_calendar(saved)
    assert calendar_items(saved, TODAY) == calendar_items(PROGRAMME, TODAY)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"<html>", "damaged"), (PROGRAMME[:200], "damaged"), (b" " * MAX_CALENDAR_BYTES * 2, "2 MB")],
    ids=["a page", "cut short", "too large"],
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(PageError, match=message):
        calendar_items(content, TODAY)


@pytest.mark.parametrize(
    ("html", "paths"),
    [
        ('<link rel=alternate type="text/calendar" href="/?ical=1">', ["/?ical=1"]),
        ('<a href="webcal://club.example/all.ics">Subscribe</a>', ["/all.ics"]),
        ('<a href="1.ics">Add</a><a href="2.ics">Add</a><a href="3.ics">Add</a>', []),
        ('<a href="/physics">Physics</a>', []),
    ],
)
def test_links_to_the_whole_calendar_are_found(html, paths):
    page = Page.parse(html, "https://club.example/")
    assert calendar_links(page) == [f"https://club.example{path}" for path in paths]
