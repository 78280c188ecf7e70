"""The index terms by which the stops of a line are found."""

import re

from gazetteer.lines import Line, Mode
from gazetteer.names.keys import words_of

_PREFIXED_NUMBER = re.compile(r"[a-z]{1,3}(\d+[a-z]?)")


def line_term(mode: Mode, ref: str) -> str:
    """Returns one term for all spellings of a line: "U2" and "u 2", or "7" and "07"."""
    key = re.sub(r"(?<!\d)0+(?=\d)", "", "".join(words_of(ref)))
    return f"_line_{mode}_{key}"


def terms_of_line(line: Line) -> list[str]:
    """Returns a line's terms. Metro 2 is U2 or M2, but bus 4 is not the night bus N4."""
    terms = [line_term(*line)]
    prefixed = _PREFIXED_NUMBER.fullmatch("".join(words_of(line.ref)))
    if prefixed and line.mode not in (Mode.BUS, Mode.TROLLEYBUS):
        terms.append(line_term(line.mode, prefixed[1]))
    return terms
