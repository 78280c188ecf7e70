"""Open, closed or unknown, by the place's own clock and holidays."""

from datetime import UTC, date, datetime, timedelta

import holidays
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opening_hours import OpeningHours

from gazetteer.geometry import Point
from gazetteer.regions import _markers
from search.hours import is_valid, schedule_at
from search.hours.locality import public_holidays
from search.hours.rules import parse_rules

AACHEN, MUNICH, BERLIN = Point(50.776, 6.084), Point(48.137, 11.575), Point(52.52, 13.405)
LONDON, GLASGOW, ZURICH = Point(51.51, -0.12), Point(55.86, -4.25), Point(47.37, 8.54)
VANCOUVER = Point(49.28, -123.12)
DAYS = "Mo Tu We Th Fr Sa Su".split()
at = datetime.fromisoformat


def in_plain_week(text):
    """Turns "Tu 10:00" into a time in a week without holidays."""
    day, clock = text.split()
    return at(f"2027-02-{15 + DAYS.index(day)} {clock}")


@pytest.mark.parametrize(
    ("hours", "when", "is_open", "comment"),
    [
        ('"vorübergehend geschlossen"', "Tu 10:00", None, "vorübergehend geschlossen"),
        ('Tu,Th 09:00-11:00 || "by appointment"', "Tu 10:00", True, ""),
        ('Tu,Th 09:00-11:00 || "by appointment"', "Tu 12:00", None, "by appointment"),
        ('Tu,Th 09:00-11:00 || "by appointment"', "Su 03:00", None, "by appointment"),
        ('Tu 09:00-11:00 || Mo-Sa unknown "by appointment"', "Tu 12:00", None, "by appointment"),
        ('Tu 09:00-11:00 || Mo-Sa unknown "by appointment"', "Tu 10:00", True, ""),
        ('Tu 09:00-11:00 || Mo-Sa unknown "by appointment"', "Su 12:00", False, ""),
        ("Tu 11:00-14:00; Su off || unknown", "Tu 12:00", True, ""),
        ("Tu 11:00-14:00 || unknown", "Tu 18:00", None, ""),
        ('Mo 09:00-11:00 || "ask"; Su,PH off', "Su 03:00", False, ""),
        ('Mo 09:00-11:00; Sa "ask; PH off, 24/7"', "Sa 10:00", None, "ask; PH off, 24/7"),
        ('Sa 12:00-15:00 "ask"', "Sa 13:00", None, "ask"),
        ('Sa 12:00-15:00 open "lunch"', "Sa 13:00", True, "lunch"),
        ('closed "moving"', "Sa 13:00", False, "moving"),
        ("Mo-Fr 12:00-21:00; Sa, Su 11:00-20:00", "Sa 03:00", False, ""),
        ("Mo-Sa 10:00-19:00; Su, PH off", "Su 12:00", False, ""),
        ("Mo 08:00-12:00, 14:00-16:00, Tu 09:00-10:00", "Tu 15:00", False, ""),
        ("Mo 08:00-16:00; Mo 12:00-13:00 off", "Mo 14:00", True, ""),
        ("Mo 08:00-16:00; Mo 12:00-13:00 off", "Mo 12:00", False, ""),
        ("Mo 11:00+", "Mo 10:00", False, ""),
        ("Mo 11:00+", "Mo 23:30", None, ""),
        ("Mo 18:00-22:00+", "Mo 21:00", True, ""),
        ("Mo 18:00-22:00+", "Tu 01:00", None, ""),
        ("Mo-Fr", "Mo 03:00", None, ""),
        ("We,Su off", "Mo 12:00", None, ""),
        ("Mo-Fr 07:00-19:00; SH off", "Mo 12:00", None, ""),
        ("Mo-Fr 07:00-19:00; SH off", "Mo 20:00", False, ""),
        ("Su-Th 12:00-24:00; Fr-Sa 12:00-02:00", "Su 01:00", True, ""),
        ("Mo-Su 20:00-02:00; Mo off", "Tu 01:00", False, ""),
        ("Mo-Su 20:00-02:00; Mo off", "Mo 01:00", True, ""),
        ("Mo-Su 20:00-02:00; Mo off", "Mo 21:00", False, ""),
        ("Sa 20:00-03:00; Su 12:00-18:00", "Su 02:59", True, ""),
        ("Sa 20:00-03:00; Su 12:00-18:00", "Su 03:00", False, ""),
        ('Sa 20:00-03:00; Su "ask"', "Su 01:00", True, ""),
        ("Sa 20:00-03:00; Su 02:00-06:00 off", "Su 02:30", False, ""),
        ('Sa 20:00-03:00; closed "moving"', "Su 01:00", False, "moving"),
        ("Jun-Aug: 10:00-18:00", "Mo 12:00", False, ""),
        ("Mo[3] 10:00-18:00;", "Mo 12:00", True, ""),
        ("08:00-sunset", "Mo 17:30", True, ""),
        ("08:00-sunset", "Mo 18:15", False, ""),
        ("08:00-(sunset-01:00)", "Mo 17:30", False, ""),
        ("19:00-sunset", "Mo 22:00", False, ""),
    ],
)
def test_state_and_comment(hours, when, is_open, comment):
    status = schedule_at(hours, AACHEN).status(in_plain_week(when))
    assert (status.is_open, status.comment) == (is_open, comment)


@pytest.mark.parametrize(
    "hours", ["", ";", "Mo-Fr 9-17", "Mo 10:00", "25:00-26:00", 'Mo "ask', "soon", "Mo off; " * 200]
)
def test_other_text_has_no_schedule(hours):
    assert not is_valid(hours)


@pytest.mark.parametrize(
    ("point", "day", "is_open"),
    [
        (LONDON, "2027-01-01", False),
        (LONDON, "2027-03-29", False),
        (LONDON, "2027-08-30", False),
        (GLASGOW, "2027-08-30", True),
        (MUNICH, "2027-01-06", False),
        (BERLIN, "2027-01-06", True),
        (MUNICH, "2028-08-15", None),  # It is a holiday only in Bavaria's Catholic towns.
        (AACHEN, "2027-05-27", False),
        (ZURICH, "2027-03-26", False),
        (VANCOUVER, "2027-02-15", False),
        (Point(41.39, 2.17), "2026-09-11", False),  # Barcelona
        (Point(0, -30), "2027-01-01", True),  # The open sea
    ],
)
def test_holidays_are_those_of_the_region(point, day, is_open):
    assert schedule_at("08:00-20:00; PH off", point).state(at(f"{day} 12:00")) is is_open


def test_the_eve_of_a_holiday():
    schedule = schedule_at("08:00-20:00; PH -1 day 08:00-14:00", AACHEN)
    assert schedule.state(at("2026-12-30 15:00"))
    assert schedule.state(at("2026-12-31 15:00")) is False


def test_the_holidays_package_knows_every_region():
    for country, markers in _markers().items():
        regions = {region for _, _, region in markers}
        assert regions <= set(holidays.country_holidays(country).subdivisions)


@pytest.mark.parametrize(
    ("hours", "warning"),
    [
        ("Mo-Sa 08:00-20:00", "New Year's Day"),
        ("24/7", "New Year's Day"),
        ("Nov 01-Mar 31: 08:00-20:00", "New Year's Day"),
        ("08:00-20:00; PH Su off", "New Year's Day"),
        ("Mo-Sa 08:00-20:00; PH off", ""),
        ("Mo-Su,PH 08:00-20:00", ""),
        ('"closed for now"', ""),
        ("08:00-20:00; Jan 01 10:00-14:00", ""),
    ],
)
def test_a_holiday_that_the_hours_leave_out_is_named(hours, warning):
    schedule = schedule_at(hours, AACHEN)
    assert schedule.holiday_warning(date(2027, 1, 1)) == warning
    assert schedule.holiday_warning(date(2027, 1, 2)) == ""


@pytest.mark.parametrize(
    ("country", "day", "language", "name"),
    [
        ("FI", date(2027, 1, 1), "de", "Neujahr"),
        ("FI", date(2027, 6, 26), "sv", "Midsommardagen"),
        ("MC", date(2027, 11, 19), "fr", "Le jour de la Fête de S.A.S. le Prince Souverain"),
        ("US", date(2027, 12, 24), "fi", "Joulupäivä"),
        ("US", date(2027, 11, 25), "de", "Thanksgiving Day"),
        ("GB", date(2026, 12, 26), "en", "Boxing Day"),
    ],
)
def test_a_holiday_abroad_is_named_in_the_users_language(country, day, language, name):
    assert public_holidays(country, "", day.year, language)[day].name.lower() == name.lower()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Mo-Fr 07:30-19:00 Sa 08:00-19:00", "Mo-Fr 07:30-19:00; Sa 08:00-19:00"),
        ("Mo-fr 9-17;sa 10-14", "Mo-Fr 09:00-17:00; Sa 10:00-14:00"),
        ("Mon-Fri 8am - 5:30pm", "Mo-Fr 08:00-17:30"),
        ("Su-th 11-1;fr-sa 11-3", ""),
        ("Mo-Fr 9:15-1", ""),
        ("Mo-Fr 09:30 - 15:00. Lunch Mo-Fr 11:00 - 13:30", ""),
        ("Mo-Fr 9-17 except in July", ""),
        ("15 Jun-15 Sep", ""),
    ],
)
def test_hours_outside_the_syntax_are_read_if_they_leave_no_doubt(typed, meant):
    assert parse_rules(typed) == parse_rules(meant)


def test_vancouver_keeps_its_summer_time_in_winter():
    schedule = schedule_at("08:00-20:00", VANCOUVER)
    local = schedule.local_time(datetime(2027, 1, 12, 15, 30, tzinfo=UTC))
    assert local == at("2027-01-12 08:30")
    assert schedule.state(local)
    assert schedule.next_change(local).start == at("2027-01-12 20:00")


RULES = st.builds(
    "{}-{} {:02}:00-{:02}:30".format,
    st.sampled_from(DAYS),
    st.sampled_from(DAYS),
    st.integers(0, 11),
    st.integers(12, 23),
) | st.sampled_from(DAYS).map("{} off".format)


@given(st.lists(RULES, max_size=4), st.sampled_from(["; ", ", "]))
def test_plain_hours_mean_the_same_to_an_independent_reader(rules, separator):
    hours, monday = separator.join(["Mo 09:00-10:00", *rules]), in_plain_week("Mo 00:15")
    schedule, other = schedule_at(hours, AACHEN), OpeningHours(hours)
    for hour in range(7 * 24):
        when = monday + timedelta(hours=hour)
        assert schedule.state(when) is other.is_open(when)


PIECES = 'Mo Su PH SH Dec 24 - , ; || : + "x" " off open 24/7 09:00 22:00-02:00 sunset [1]'.split()


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=10))
def test_any_text_gives_periods_without_gaps_or_no_schedule(pieces):
    start, end = at("2026-12-24 12:00"), at("2026-12-27 12:00")
    if schedule := schedule_at("".join(pieces), AACHEN):
        periods = schedule.periods(start, end)
        assert [start, *(one.end for one in periods)] == [*(one.start for one in periods), end]
