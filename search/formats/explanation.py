"""Explains for a terminal how the words were read: the places and readings tried, with costs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from search.answer import Answer
from search.formats.text import printable
from search.query.clauses import Query
from search.query.concepts import Concept
from search.query.reading import Reading
from search.query.spans import COSTS

MAX_KINDS_SHOWN = 3


def explanation(answer: Answer) -> str:
    """Marks the place and the reading that were taken with a star."""
    lines = []
    for number, place in enumerate(answer.request.typed_places):
        label = place.location.label if place.location else "the user's own town"
        lines += _entry(number == 0, place.cost, f"“{place.cut.typed}” is {label}", place.doubts)
    for trial in answer.trials:
        is_taken = bool(trial.found) and trial.reading == answer.reading
        text = f"{'; '.join(_parts(trial.reading))}: {len(trial.found)} found"
        lines += _entry(is_taken, trial.cost, text, (*trial.reading.doubts, *trial.doubts))
    return "\n".join(map(printable, ["   Cost  Reading", *lines]))


def _entry(is_taken: bool, cost: float, text: str, doubts: Sequence[str]) -> list[str]:
    steps = [f"{doubt} {COSTS[doubt] * count:g}" for doubt, count in Counter(doubts).items()]
    return [f"{'*' if is_taken else ' '} {cost:5.2f}  {text}", f"{'':9}{', '.join(steps)}".rstrip()]


def _parts(reading: Reading) -> Iterator[str]:
    yield " or ".join(map(_clause, reading.wanted))
    for clause in reading.unwanted:
        yield f"not {_clause(clause)}"
    details = {
        "open": reading.when,
        "within": reading.max_distance and f"{reading.max_distance:.0f} m",
        "price at most": reading.max_price and f"{reading.max_price.amount:g}",
        "order": reading.nearest and "nearest",
        "asking": " ".join(filter(None, [reading.question, *reading.asked_facts])),
        "urgency": reading.is_emergency and "emergency",
        "set aside": ", ".join(reading.set_aside),
        "without": ", ".join(reading.dropped),
    }
    for label, value in details.items():
        if value:
            yield f"{label} {value}"


def _clause(clause: Query) -> str:
    if not clause.concepts:
        return f"name “{clause.text}”"
    return f"({' and '.join(map(_concept, clause.concepts))})"


def _concept(concept: Concept) -> str:
    text = f"word “{concept.typed}”"
    if concept.fact:
        text = f"fact {concept.fact.id}"
    elif concept.kinds:
        text = "kind " + "|".join([kind.id for kind in concept.kinds][:MAX_KINDS_SHOWN])
    return f"preferably {text}" if concept.unmet else text
