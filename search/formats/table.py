"""An answer as a table for a terminal."""

from search.answer import Answer
from search.ranking.results import Result

_WIDEST = (9, 36, 44)


def table(answer: Answer) -> str:
    request = answer.request
    heading = f"“{request.words}” within {_length(request.radius)} of {request.origin.label}"
    if not answer.results:
        outcome = "Nothing found." if answer.complete else "Nothing found, but a source failed."
        return f"{_printable(heading)}\n{outcome}"
    rows = [("Distance", "Name", "Address", "Link"), *map(_row, answer.results)]
    widths = [min(most, max(len(row[n]) for row in rows)) for n, most in enumerate(_WIDEST)]
    lines = ("  ".join([*map(_fitted, row, widths), row[-1]]).rstrip() for row in rows)
    return "\n".join(map(_printable, [heading, *lines]))


def _row(result: Result) -> tuple[str, str, str, str]:
    distance = "~" * result.approximate + _length(result.distance_m)
    return distance, result.place.name, result.place.address_text, result.match.url or ""


def _length(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 999.5 else f"{round(metres / 1000, 1):g} km"


def _fitted(text: str, width: int) -> str:
    return text.ljust(width) if len(text) <= width else text[: width - 1] + "…"


def _printable(text: str) -> str:
    """A page's text must not be able to command the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)
