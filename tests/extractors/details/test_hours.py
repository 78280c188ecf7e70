import json
from datetime import datetime, timedelta
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opening_hours import OpeningHours, validate

from extractors.details import find_opening_hours
from extractors.markup import read_markup
from extractors.page import Page


def hours(text, near_line=None):
    """Of a page with these lines, parted by "|"."""
    page = Page.parse("<p>" + "<br>".join(map(escape, text.split("|"))))
    return find_opening_hours(page, range(len(page.lines)), near_line=near_line)


def declared(**properties):
    data = json.dumps({"@type": "Store"} | properties)
    page = Page.parse(f'<script type="application/ld+json">{data}</script>')
    return find_opening_hours(page, range(0), read_markup(page)[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mon–Fri 9am–5pm", "Mo-Fr 09:00-17:00"),
        ("Monday through Friday, 8:30 a.m. to 5:30 p.m. EST", "Mo-Fr 08:30-17:30"),
        ("Hours: M-F 9-5, Sat 10-2", "Mo-Fr 09:00-17:00; Sa 10:00-14:00"),
        ("Open 9am-6pm Mon to Sat. Closed Sundays", "Mo-Sa 09:00-18:00; Su off"),
        ("Mon-Sat 9am-6pm, closed on Sundays", "Mo-Sa 09:00-18:00; Su off"),
        ("Mon closed, Tue-Sun noon-11pm", "Mo off; Tu-Su 12:00-23:00"),
        ("Closed Mondays|Tue-Sun 11-2pm & 5-10pm", "Mo off; Tu-Su 11:00-14:00,17:00-22:00"),
        ("Weekdays 7a-3p|Weekends 8a-1p", "Mo-Fr 07:00-15:00; Sa-Su 08:00-13:00"),
        ("Sun-Thu 5pm-11pm|Fri & Sat 5pm-2am", "Mo-Th,Su 17:00-23:00, Fr-Sa 17:00-02:00"),
        ("Open daily 10am-6pm|Thursday 10am-8pm", "Mo-We,Fr-Su 10:00-18:00; Th 10:00-20:00"),
        ("Mon-Fri|Sat|Sun|9am-5pm|10am-2pm|Closed", "Mo-Fr 09:00-17:00; Sa 10:00-14:00; Su off"),
        ("Mon-Fri 9am-5pm (ring the bell)|Sat 9am-1pm", "Mo-Fr 09:00-17:00; Sa 09:00-13:00"),
        ("Hours|Mon-Fri 8am-5pm|24/7 emergency calls", "Mo-Fr 08:00-17:00"),
        ("Open 24 hours", "24/7"),
        ("Open 24 hours a day, 7 days a week", "24/7"),
        ("Open Saturdays 8am-1pm", "Sa 08:00-13:00"),
        ("ma-pe 10-18", "Mo-Fr 10:00-18:00"),
        ("Avoinna ma–to klo 7.45–17, pe 7.45–16", "Mo-Th 07:45-17:00; Fr 07:45-16:00"),
        ("Arkisin 9-17|La 10-14|Su suljettu", "Mo-Fr 09:00-17:00; Sa 10:00-14:00; Su off"),
        ("Avoinna maanantaista perjantaihin kello 8-16", "Mo-Fr 08:00-16:00"),
        ("Avoinna pe-la 22-04", "Fr-Sa 22:00-04:00"),
        ("Lounas ma-pe 11-14|Avoinna ma-pe 8-16", "Mo-Fr 08:00-16:00"),
        ("Avoinna ma-pe 8-16|Lounas ma-pe 11-14", "Mo-Fr 08:00-16:00"),
        ("Öppet: Mån-Fre 11:00-16:00 Lör-Sön Stängt", "Mo-Fr 11:00-16:00; Sa-Su off"),
        ("Mo–Fr 8–12 und 13–17 Uhr", "Mo-Fr 08:00-12:00,13:00-17:00"),
        ("Di bis So von 11.30 Uhr bis 22 Uhr|Montag Ruhetag", "Mo off; Tu-Su 11:30-22:00"),
        ("Mo-Sa 9-18, Sonn- und Feiertage geschlossen", "Mo-Sa 09:00-18:00; Su off; PH off"),
        ("Du mardi au samedi de 9h à 12h30 et de 14h à 19h", "Tu-Sa 09:00-12:30,14:00-19:00"),
        ("Åbningstider|Mandag - fredag kl. 10.00 - 17.30", "Mo-Fr 10:00-17:30"),
        ("ma t/m vr 9.00 - 18.00 uur", "Mo-Fr 09:00-18:00"),
        ("De lunes a viernes de 9:00 a 14:00", "Mo-Fr 09:00-14:00"),
        ("Otevírací doba|Po–Pá 11:00 až 22:00|Ne zavřeno", "Mo-Fr 11:00-22:00; Su off"),
        ("Otevřeno od pondělí do pátku od 8 do 17 hodin", "Mo-Fr 08:00-17:00"),
        ("pon.-pt. 9:00-17:00|niedz. nieczynne", "Mo-Fr 09:00-17:00; Su off"),
        ("Czynne od poniedziałku do piątku w godz. 8.00 - 16.00", "Mo-Fr 08:00-16:00"),
        ("Mo-Do|8.00 - 13.30 Uhr|(Freitag bis 13.00 Uhr)", "Mo-Th 08:00-13:30; Fr 08:00-13:00"),
        ("Mon-Fri 9am-6pm, Fridays until 8pm", "Mo-Th 09:00-18:00; Fr 09:00-20:00"),
        ("Tue to Sat|Lunch 12-3pm|Dinner 5-9pm", "Tu-Sa 12:00-15:00,17:00-21:00"),
        ("Lunch Tue-Fri 12-2pm|Dinner Tue-Fri 6-10pm", "Tu-Fr 12:00-14:00,18:00-22:00"),
        ("Tue-Sat 11am-9pm|Sunday brunch 10am-2pm", "Tu-Sa 11:00-21:00; Su 10:00-14:00"),
        ("Mi Mittag 12-14|Mi-Fr Abend 18-21", "We 12:00-14:00,18:00-21:00; Th-Fr 18:00-21:00"),
        ("Täglich 18 bis 23 Uhr · Küche bis 21:30 Uhr", "Mo-Su 18:00-23:00"),
        ("Ma-To 11-21 (keittiö 20.30)|Pe 11-23", "Mo-Th 11:00-21:00; Fr 11:00-23:00"),
        ("Täglich außer Montag 11-22 Uhr", "Tu-Su 11:00-22:00"),
        ("Open daily 9am-5pm except Sunday", "Mo-Sa 09:00-17:00; Su off"),
        ("Open daily 9am-5pm except Sunday 10am-4pm", "Mo-Sa 09:00-17:00; Su 10:00-16:00"),
        ("Öffnungszeiten: 11-22 Uhr, Montag Ruhetag", "Mo off; Tu-Su 11:00-22:00"),
        ("Open 9am-5pm, Monday-Friday (closed at Easter)", "Mo-Fr 09:00-17:00"),
        ("Open Mon-Fri 9am-5pm|Closed for lunch 12-1pm", "Mo-Fr 09:00-12:00,13:00-17:00"),
        ("Aukioloajat|Ma-pe lounas klo 10.30-13.00", "Mo-Fr 10:30-13:00"),
        ("Öffnungszeiten|Montag / Monday 10-18|Dienstag (heute) 10-18", "Mo-Tu 10:00-18:00"),
        ("Urlaub 1.8. - 15.8.2026|Öffnungszeiten|Mo-Fr 9-18 Uhr", "Mo-Fr 09:00-18:00"),
        ("Mo-Fr 8⁰⁰ - 18⁰⁰|Sa|09:00|-|13:00", "Mo-Fr 08:00-18:00; Sa 09:00-13:00"),
        ("Dal lunedì al sabato dalle 9 alle 19", "Mo-Sa 09:00-19:00"),
    ],
)
def test_hours_in_text(text, expected):
    assert hours(text) == expected
    assert validate(expected)


ASK = 'unknown "by appointment"'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mon-Fri 9am-5pm|Sat by appointment|Sun closed", f"Mo-Fr 09:00-17:00; Sa {ASK}; Su off"),
        ("Mon-Fri 9am-5pm|Saturday|By appointment only", f"Mo-Fr 09:00-17:00; Sa {ASK}"),
        ("Mon by appt., Tue-Fri 9am-5pm", f"Mo {ASK}; Tu-Fr 09:00-17:00"),
        ("Mon-Fri 9am-5pm|By appointment on Saturdays", f"Mo-Fr 09:00-17:00; Sa {ASK}"),
        ("Mon-Fri 9am-5pm, Sat 9am-1pm by appointment only", f"Mo-Fr 09:00-17:00; Sa {ASK}"),
        ("Mon-Fri 9am-5pm|Evenings and weekends by appointment", f"Mo-Fr 09:00-17:00; Sa-Su {ASK}"),
        ("Mon-Fri|Sat|Sun|9am-5pm|On request|Closed", f"Mo-Fr 09:00-17:00; Sa {ASK}; Su off"),
        ("Mon-Fri 9am-5pm and by appointment", f"Mo-Fr 09:00-17:00 || {ASK}"),
        ("Mon-Fri 9am-5pm|Other times by appointment", f"Mo-Fr 09:00-17:00 || {ASK}"),
        ("Mo-Fr 9-12 Uhr|und nach Vereinbarung", f"Mo-Fr 09:00-12:00 || {ASK}"),
        ("Mon-Fri 9am-5pm|Catering on request", "Mo-Fr 09:00-17:00"),
        ("Mon-Fri 9am-5pm|Sat closed|Or by appointment", f"Mo-Fr 09:00-17:00 || Mo-Fr,Su {ASK}"),
        ("Open Fri-Sat 8pm-2am|Sun by appointment", f"Su {ASK}, Fr-Sa 20:00-02:00"),
        ("Mo-Fr 9-18 Uhr|Samstag nach Vereinbarung", f"Mo-Fr 09:00-18:00; Sa {ASK}"),
        ("ma-pe 9-17, la sopimuksen mukaan", f"Mo-Fr 09:00-17:00; Sa {ASK}"),
        ("Du lundi au vendredi 9h-18h|Samedi sur rendez-vous", f"Mo-Fr 09:00-18:00; Sa {ASK}"),
        ("Open Mon-Fri 9am-5pm by appointment only", None),
    ],
)
def test_a_day_by_appointment_is_unknown(text, expected):
    assert hours(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Open 10-18",
        "Concert on Friday 7pm-9pm",
        "Lunch Mon-Fri 11am-2pm",
        "Summer hours|Mon-Fri 9am-3pm",
        "Telefonische Erreichbarkeit|Mo-Fr 9-12 Uhr",
        "Open Mon-Fri 5-10",
        "Open T-F 9am-5pm",
        "Open Mon-Fri 9am-5am",
        "Open Mon-Fri 9am-5pm|Mon-Fri 10am-4pm",
        "Open Mon-Fri 9am-5pm|Sat 9am-2pm|Closed for lunch 12-1pm",
        "Open 9am-5pm, Sunday closed",
        "Open Mon-Sat 9am-6pm, Thursdays until 8",
        "17. Juli bis 23. August 2026|Öffnungszeiten: Di–Fr, 14–20 Uhr",
        "Tickets 030 123 456 78 (Mo-Fr 10-16 Uhr)",
        "Telephone lines open:|Monday-Friday 9am-7pm",
        "Tickethotline|Mo-Fr 9-18 Uhr",
        "Öffnungszeiten|Mo-Mi ab 17 Uhr|Do-Sa 11-22 Uhr",
        "Öffnungszeiten|Mo-Fr 11-22 Uhr|Samstag|ab 17 Uhr",
        "Öffnungszeiten|Mo-So 11-22 Uhr|Sonntag Abend geschlossen",
        "Avoinna|Lounas arkisin 11-13|Ravintola 8-15",
        "Open Mon-Fri 9am-5pm|Saturday from 10am",
        "Open Mon-Fri 9am-5pm|Saturday 10am until late",
        "Open Mon-Fri 9am-5pm|Tue 9am-late|Wed 9am-1pm",
        "Avoinna ma-pe 10.10.-14.10.",
        "Open Mo-Fr 08-12 plus 13-17",
        "Mo-Fr 03.02 - 07.02",
        "Mon-Fri 10-15 % off",
        "Mon-Fri 555-1234",
        "Our market 24 hours a day, 3 ways to pay.",
        "Support is available 24/7",
        "Mon, Mar 9|10am-6pm|Tue, Mar 10|10am-8pm|Wed, Mar 11|10am-6pm|Thu, Mar 12|10am-6pm",
    ],
)
def test_no_hours_when_in_doubt(text):
    assert hours(text) is None


def test_of_timetables_that_disagree_the_one_by_the_address_wins():
    text = "Alder Lane 1|Open Mon-Fri 9am-5pm" + "|More" * 12 + "|Open Mon-Sat 10am-6pm"
    assert hours(text) is None
    assert hours(text, near_line=0) == "Mo-Fr 09:00-17:00"


@pytest.mark.parametrize(
    ("title", "expected"), [("Lounasravintola Aamu", "Mo-Fr 11:00-14:00"), ("Aamu", None)]
)
def test_a_lunch_restaurant_is_open_for_lunch(title, expected):
    page = Page.parse(f"<title>{title}</title><p>Lounas arkisin klo 11-14")
    assert find_opening_hours(page, range(1)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Open Mon-Fri 10am-6pm", "Mo-Fr 10:00-18:00"), ("Open Sat 8am-4pm", "Mo-Sa 08:00-16:00")],
)
def test_a_whole_week_in_the_text_outdates_the_markup(text, expected):
    data = json.dumps({"@type": "Store", "openingHours": "Mo-Sa 08:00-16:00"})
    page = Page.parse(f'<script type="application/ld+json">{data}</script><p>{text}')
    assert find_opening_hours(page, range(1), read_markup(page)[0]) == expected


def test_only_the_services_own_lines_are_read():
    page = Page.parse("<p>Aamu<br>ma-pe 7-15<p>Ilta<br>Tikkakuja 9")
    assert find_opening_hours(page, range(2)) == "Mo-Fr 07:00-15:00"
    assert find_opening_hours(page, range(2, 4)) is None


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (["Mo-Fr 09:00-12:00", "Mo-Fr 13:00-18:00"], "Mo-Fr 09:00-12:00,13:00-18:00"),
        ("Mo,Tu,We 10:00-18:00 Sa 10:00-14:00", "Mo-We 10:00-18:00; Sa 10:00-14:00"),
        (["Tu-Su 10:00-18:00", "Mo closed"], "Tu-Su 10:00-18:00"),
        ("Mo-Su 00:00-23:59", "24/7"),
        ("24/7", "24/7"),
        ("Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday 09:00-17:00", None),
        ("Ask us", None),
    ],
)
def test_hours_declared_as_text(value, expected):
    assert declared(openingHours=value) == expected


def test_hours_declared_as_specifications():
    rules = [
        {"dayOfWeek": ["https://schema.org/Monday", "Tuesday"], "opens": "7:00", "closes": "11:00"},
        {"dayOfWeek": "Saturday", "opens": "10:00:00+02:00", "closes": "14:00:00+02:00"},
        {"dayOfWeek": "Sunday", "opens": "00:00", "closes": "00:00"},
        {"dayOfWeek": "Monday", "opens": "10:00", "closes": "12:00", "validThrough": "2026-12-24"},
    ]
    assert declared(openingHoursSpecification=rules) == "Mo-Tu 07:00-11:00; Sa 10:00-14:00"


STYLES = [
    ("Monday Tuesday Wednesday Thursday Friday Saturday Sunday", "%I:%M %p", "Closed"),
    ("ma ti ke to pe la su", "%H.%M", "suljettu"),
    ("Mån Tis Ons Tors Fre Lör Sön", "%H:%M", "stängt"),
    ("Mo. Di. Mi. Do. Fr. Sa. So.", "%H:%M Uhr", "geschlossen"),
    ("lundi mardi mercredi jeudi vendredi samedi dimanche", "%Hh%M", "fermé"),
]
SPANS = st.tuples(st.integers(12, 44), st.integers(2, 20))  # Start and length, in half hours.


@given(
    st.lists(st.none() | SPANS, min_size=7, max_size=7).filter(any),
    st.sampled_from(STYLES),
    st.sampled_from([" ", ": ", "|"]),
)
def test_any_week_means_the_same_to_an_independent_reader(week, style, separator):
    names, clock, closed = style
    monday, half_hour = datetime(2026, 3, 2), timedelta(minutes=30)  # noqa: DTZ001
    lines, open_at = ["Opening hours"], set()
    for day, (name, span) in enumerate(zip(names.split(), week, strict=True)):
        first, length = span or (0, 0)
        opens = monday + (48 * day + first) * half_hour
        times = f"{opens:{clock}} – {opens + length * half_hour:{clock}}"
        lines.append(name + separator + (times if span else closed))
        open_at |= {(48 * day + first + step) % 336 for step in range(length)}
    reader = OpeningHours(hours("|".join(lines)))
    assert {step for step in range(336) if reader.is_open(monday + step * half_hour)} == open_at


PIECES = "Mon Fri ma to So daily holidays closed open - – , | 9 17 24 0 9-17 22-02 5pm 9am-5pm 24/7"
PIECES += " by-appointment appointment-only except lunch dinner evening today"
PIECES += " bis 13.00 until Mittagspause or"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=14))
def test_any_text_gives_valid_hours_or_none(pieces):
    found = hours(" ".join(pieces))
    assert found is None or validate(found)
