"""Answers a question about a place: its hours on a day, its phone number, whether it has wifi."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extractors.html.urls import site_of, web_url
from search.formats.address import address_line
from search.formats.hours import hours_asked_about
from search.formats.text import phone_link, spaced_phone
from search.places.place import Place
from search.query.facts import NO, YES, all_facts
from search.query.lexicon import Role
from search.query.phrases import phrases_in
from search.query.reading import Reading
from search.query.spans import Question
from search.query.times import combined
from search.query.when import When
from search.ranking.results import Match
from search.ranking.timeliness import hours_status, state_when

_TODAY = When(days_ahead=0)


@dataclass(frozen=True, slots=True)
class Reply:
    about: str
    """This is a question such as "phone", or the id of a fact."""
    label: str
    value: bool | str | None
    """None means that it is not known."""
    text: str
    link: str | None = None

    def __str__(self) -> str:
        return f"{self.label}: {self.text}"


def replies(match: Match, now: datetime) -> list[Reply]:
    """Returns what the words ask about a place. That is nothing in a plain search for a kind."""
    place, reading, question = match.place, match.reading, match.reading.question
    if reading.is_emergency:  # Not every hospital has an emergency department.
        return [_fact(place, "emergency")]
    if place.is_spot or place.is_post:
        return []
    when, facts = reading.when, list(reading.asked_facts)
    is_named = bool(question) and reading.is_name
    if reading.dropped and match.content.name_similarity:
        # "Kiasma on Monday" found Kiasma closed, which is the answer.
        when, facts = _dropped_time(reading), facts + _dropped_facts(reading)
        is_named = bool(when or facts)
    found = []
    if question is Question.HOURS or (is_named and when):
        found.append(_hours(place, when or reading.when, now))
    if question and question in _DETAILS:
        found.append(_DETAILS[question](place))
    for name in facts:
        found.append(_fact(place, name))
    if is_named and not found and question is not Question.FACT:
        found.append(Reply(Question.OTHER, question_label(Question.OTHER), None, _("Not known")))
    return found


def question_label(question: Question) -> str:
    labels = {
        Question.HOURS: _("Opening hours"),
        Question.PHONE: _("Phone"),
        Question.ADDRESS: _("Address"),
        Question.WEBSITE: _("Website"),
        Question.PRICES: _("Prices"),
    }
    return labels.get(question, _("Your question"))


def _dropped_time(reading: Reading) -> When | None:
    if reading.when_typed not in reading.dropped:
        return None
    return combined(span.meaning for span in reading.spans if isinstance(span.meaning, When))


def _dropped_facts(reading: Reading) -> list[str]:
    facts = []
    for phrase in phrases_in(reading.spans):
        if reading.sentence.excerpt(phrase.positions) in reading.dropped:
            facts += phrase.meaning(Role.FACT)[:1]
    return facts


def _hours(place: Place, when: When | None, now: datetime) -> Reply:
    label = question_label(Question.HOURS)
    if place.closed:
        return Reply(Question.HOURS, label, False, _("Closed"))
    is_open = state_when(place, when or When(), now)
    holiday = hours_status(place, now, when).holiday
    if when is None or when == When():
        when = _TODAY
    days = hours_asked_about(place, when, now)
    if not days:
        return Reply(Question.HOURS, label, None, _("Not known"))
    (label, text), *later = days
    for day, hours in later:
        text += f" · {day}: {hours}"
    if is_open is False and (when.clock or when.part) and _("Closed") not in text:
        text = _("Closed at that time (%(hours)s)") % {"hours": text}
    if holiday and is_open:
        text = _("%(hours)s (%(holiday)s: hours may differ)") % {"hours": text, "holiday": holiday}
        is_open = None
    return Reply(Question.HOURS, label, is_open, text)


def _detail(question: Question, value: str | None, link: str | None = None) -> Reply:
    return Reply(question, question_label(question), value or None, value or _("Not known"), link)


def _phone(place: Place) -> Reply:
    phone = place.phone or ""
    return _detail(Question.PHONE, spaced_phone(phone), phone_link(phone))


def _address(place: Place) -> Reply:
    line = address_line(place)
    if line != place.address_text:  # A neighbour's address leads there, but is not its own.
        return Reply(Question.ADDRESS, question_label(Question.ADDRESS), None, line)
    return _detail(Question.ADDRESS, place.address.street and place.address_text)


def _website(place: Place) -> Reply:
    url = web_url(place.url or "")
    if not url:
        return _detail(Question.WEBSITE, None)
    return Reply(Question.WEBSITE, question_label(Question.WEBSITE), url, site_of(url), url)


def _prices(place: Place) -> Reply:
    price = place.facts.get("price")
    if not price and place.facts.get("free") == YES:
        price = _fact_label("free")
    return _detail(Question.PRICES, price)


_DETAILS = {
    Question.PHONE: _phone,
    Question.ADDRESS: _address,
    Question.WEBSITE: _website,
    Question.PRICES: _prices,
}


def _fact(place: Place, name: str) -> Reply:
    value = {YES: True, NO: False}.get(place.facts.get(name, ""))
    texts = {True: _("Yes"), False: _("No"), None: _("Not known")}
    text = texts[value]
    if value is None and f"{name}=limited" in place.tags.split():
        return Reply(name, _fact_label(name), "limited", _("In part"))
    return Reply(name, _fact_label(name), value, text)


def _fact_label(name: str) -> str:
    return str(capfirst(all_facts()[name].label(get_language() or "en")))
