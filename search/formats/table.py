"""An answer as a table for a terminal."""

from django.utils import timezone

from search.answer import Answer
from search.formats.replies import replies
from search.formats.text import printable
from search.query.emergencies import emergency_advice
from search.ranking.results import Result

_MAX_COLUMN_WIDTHS = (9, 36, 44)


def table(answer: Answer) -> str:
    request = answer.request
    heading = f"“{request.words}” within {_distance_text(request.radius)} of {request.origin.label}"
    lines = [printable(heading)]
    if answer.emergency:
        lines.insert(0, emergency_advice(answer.emergency.number))
    if not answer.results:
        outcome = "Nothing found." if answer.complete else "Nothing found, but a source failed."
        return "\n".join([*lines, outcome])
    rows = [("Distance", "Name", "Address", "Link"), *map(_row, answer.results)]
    widths = []
    for column, max_width in enumerate(_MAX_COLUMN_WIDTHS):
        longest = max(len(row[column]) for row in rows)
        widths.append(min(longest, max_width))
    first = answer.results[0]
    for reply in replies(first.match, timezone.now()):
        lines.append(printable(f"{first.place.name} – {reply}"))
    for *cells, link in rows:
        padded = map(_fitted, cells, widths)
        lines.append(printable("  ".join([*padded, link]).rstrip()))
    return "\n".join(lines)


def _row(result: Result) -> tuple[str, str, str, str]:
    distance = _distance_text(result.distance_m)
    if result.approximate:
        distance = f"~{distance}"
    name = result.place.name
    if result.place.judgement.doubts:
        name = f"(doubtful) {name}"
    return distance, name, result.place.address_text, result.match.url or ""


def _distance_text(metres: float) -> str:
    if metres < 999.5:
        return f"{metres:.0f} m"
    return f"{round(metres / 1000, 1):g} km"


def _fitted(text: str, width: int) -> str:
    if len(text) > width:
        return text[: width - 1] + "…"
    return text.ljust(width)
