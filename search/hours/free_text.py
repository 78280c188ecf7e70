"""Reads opening hours as people type them, such as "Mon-Fri 8am - 5:30pm"."""

import re

from extractors.details.hours.text import read_timetables
from extractors.details.hours.tokens import TokenType, tokenise
from extractors.details.hours.week import to_osm

_REMARKS = (TokenType.WORD, TokenType.NUMBER, TokenType.OTHER_HOURS)
_SIGN_OF_CLOCK = re.compile(r"\d ?[ap]m\b|(?<![\d:.])(?:1[3-9]|2[0-4])(?!\d)", re.IGNORECASE)


def to_osm_syntax(text: str) -> str | None:
    """Returns the hours in OpenStreetMap's syntax, or None unless all of the text is one week."""
    # The parser skips remarks such as "closed in July", which would make the hours wrong.
    if any(token.kind in _REMARKS for token in tokenise({0: text}, None)):
        return None
    tables = read_timetables({0: text}, None)
    if len(tables) == 1 and tables[0].week:
        return to_osm(tables[0].week)
    return None


def shows_its_clock(text: str) -> bool:
    """Tells whether there is an am, a pm or an hour after 12. A bar's "11-1" has none."""
    return bool(_SIGN_OF_CLOCK.search(text))
