"""How the words were read, as the API gives it."""

from collections.abc import Iterable

from django.utils import timezone
from typing_extensions import TypedDict  # pydantic cannot read the standard one before Python 3.12

from gazetteer.lookup import Location
from search.answer import Answer
from search.query.clauses import Query
from search.query.spans import Question
from search.request import Sort


class Origin(TypedDict):
    lat: float
    lon: float
    label: str


class Clause(TypedDict):
    what: str
    kinds: list[str]
    words: list[str]
    facts: list[str]


class Price(TypedDict):
    amount: float
    currency: str | None
    per: str | None


class Understood(Clause):
    any_of: list[Clause]
    without: list[Clause]
    where: Origin | None
    when: str | None
    max_distance_m: int | None
    max_price: Price | None
    sort: Sort
    question: Question | None
    asked_facts: list[str]
    emergency: bool
    set_aside: list[str]
    dropped: list[str]


def understood(answer: Answer) -> Understood:
    request, reading = answer.request, answer.reading
    whole = _clause(reading.text, reading.wanted)
    where = None
    if request.spot or request.place_typed:
        where = origin_json(request.spot or request.origin)
    when = request.when or reading.when
    alternatives = reading.wanted if len(reading.wanted) > 1 else ()
    price: Price | None = None
    if reading.max_price:
        limit = reading.max_price
        price = {"amount": limit.amount, "currency": limit.currency, "per": limit.per or None}
    is_question = reading.is_name or reading.question is not Question.FACT
    return {
        "what": whole["what"],
        "kinds": whole["kinds"],
        "words": [] if request.spot else whole["words"],
        "facts": list(dict.fromkeys([*whole["facts"], *request.facts])),
        "any_of": [_clause(one.text, [one]) for one in alternatives],
        "without": [_clause(one.text, [one]) for one in (*reading.unwanted, *request.without)],
        "where": where,
        "when": str(when.dated(request.local_time(timezone.now()))) if when else None,
        "max_distance_m": round(reading.max_distance) if reading.max_distance else None,
        "max_price": price,
        "sort": request.sort,
        "question": reading.question if is_question else None,
        "asked_facts": list(reading.asked_facts),
        "emergency": reading.is_emergency,
        "set_aside": list(reading.set_aside),
        "dropped": list(reading.dropped),
    }


def origin_json(location: Location) -> Origin:
    return {"lat": location.point.lat, "lon": location.point.lon, "label": location.label}


def _clause(text: str, clauses: Iterable[Query]) -> Clause:
    kinds, words, facts = [], [], []
    for clause in clauses:
        if clause.text and not clause.concepts:
            words.append(clause.text)
        for concept in clause.concepts:
            if not concept.typed:
                continue
            kinds += [kind.id for kind in concept.kinds]
            if concept.is_plain:
                words.append(concept.typed)
            if concept.fact:
                facts.append(concept.fact.id)
    return {
        "what": text,
        "kinds": list(dict.fromkeys(kinds)),
        "words": list(dict.fromkeys(words)),
        "facts": list(dict.fromkeys(facts)),
    }
