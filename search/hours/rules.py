"""Parses OpenStreetMap's `opening_hours` syntax into rules.

The opening-hours library is left only the calendar and the sun. By itself it takes comments, open
ends and days without times for "open", and it has old time zones and no regional holidays.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from search.hours.days import Days, parse_days
from search.hours.free_text import shows_its_clock, to_osm_syntax

DAY_MINUTES = 24 * 60
MAX_CHARS = 1000
"""Hours come from anyone's page. OpenStreetMap itself allows 255 characters."""

_SUN = "(?:dawn|sunrise|sunset|dusk)"
_CLOCK = r"\d\d?:[0-5]\d"
_TIME = rf"(?:{_CLOCK}|{_SUN}|\({_SUN} ?[+-] ?{_CLOCK}\))"
_SPAN = re.compile(rf"({_TIME})(?: ?- ?({_TIME})(\+)?|(\+))")
_TOKEN = re.compile(
    rf"""(?P<comment>"[^"]*"):?
    | (?P<separator>;|\|\|)
    | (?P<comma>,)
    | (?P<always>24/7)
    | (?P<span>{_SPAN.pattern.replace(" ", "[ ]")})
    | \b(?P<state>(?i:open|closed|off|unknown))\b
    | (?P<other>.)""",
    re.VERBOSE,
)
_STATES = {"open": True, "closed": False, "off": False, "unknown": None}


@dataclass(frozen=True, slots=True)
class Time:
    minutes: int
    """They count from midnight, or from the sun's event if there is one."""
    sun_event: str = ""


@dataclass(frozen=True, slots=True)
class Span:
    start: Time
    end: Time | None
    has_open_end: bool = False


WHOLE_DAY = Span(Time(0), Time(DAY_MINUTES))


@dataclass(frozen=True, slots=True)
class Rule:
    days: Days
    spans: tuple[Span, ...]
    is_open: bool | None
    comment: str
    replaces_earlier: bool
    """On its days, the rules before it do not count."""
    is_fallback: bool
    """It holds only where the rules before it leave the place closed."""


class _RuleBuilder:
    """Collects the parts of one rule."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.days = ""
        self.spans: list[Span] = []
        self.state = ""
        self.comment = ""

    @property
    def is_past_days(self) -> bool:
        return bool(self.spans or self.state or self.comment)

    def add(self, kind: str, text: str) -> None:
        if kind == "comment":
            self.comment = f"{self.comment} {text[1:-1]}".strip()
        elif self.state:
            raise ValueError("Only a comment may follow the state.")
        elif kind == "state":
            self.state = text.lower()
        elif kind == "always":
            self.spans.append(WHOLE_DAY)
        elif kind == "span":
            self.spans.append(_parse_span(text))
        elif self.spans or text in '"|' or re.search(r"\d:\d", self.days + text):
            raise ValueError("The rule has a part that is neither days nor a span of time.")
        else:
            self.days += text

    def build(self) -> Rule:
        # Without a state, a comment is a condition, and days alone do not say at what time.
        is_open: bool | None = None
        if self.state:
            is_open = _STATES[self.state]
        elif self.spans and not self.comment:
            is_open = True
        is_break = is_open is False and bool(self.spans)
        return Rule(
            days=parse_days(self.days),
            spans=tuple(self.spans or [WHOLE_DAY]),
            is_open=is_open,
            comment=self.comment,
            replaces_earlier=self.separator == ";" and not is_break,
            is_fallback=self.separator == "||",
        )


def is_valid(hours: str) -> bool:
    """Tells whether the text is in the syntax as it stands."""
    return bool(_parse_syntax(hours))


@lru_cache(maxsize=4096)
def follows_sun(hours: str) -> bool:
    return bool(re.search(_SUN, hours))


@lru_cache(maxsize=4096)
def parse_rules(hours: str) -> tuple[Rule, ...]:
    """Returns no rules unless the whole text can be read, in the syntax or as a plain week."""
    rules = _parse_syntax(hours)
    if rules or len(hours) > MAX_CHARS or not shows_its_clock(hours):
        return rules
    return _parse_syntax(to_osm_syntax(hours) or "")


def _parse_syntax(hours: str) -> tuple[Rule, ...]:
    if len(hours) > MAX_CHARS:
        return ()
    try:
        builders = _split(" ".join(hours.split()))
        return tuple(one.build() for one in builders if one.is_past_days or one.days)
    except ValueError:
        return ()


def _split(hours: str) -> list[_RuleBuilder]:
    builders = [_RuleBuilder(";")]
    after_comma = False
    for token in _TOKEN.finditer(hours):
        kind, current = str(token.lastgroup), builders[-1]
        text = token[kind]
        if text == " " and (after_comma or current.spans or current.state or not current.days):
            continue
        if kind == "separator":
            builders.append(_RuleBuilder(text))
            after_comma = False
        elif kind == "comma" and current.is_past_days:
            after_comma = True
        else:
            # After the times, a comma leads either to more times or to an additional rule.
            if after_comma and (kind != "span" or current.state or current.comment):
                builders.append(_RuleBuilder(","))
            builders[-1].add(kind, text)
            after_comma = False
    return builders


def _parse_span(text: str) -> Span:
    times = [_parse_time(one) for one in re.findall(_TIME, text)]
    if times[0].minutes > DAY_MINUTES or times[-1].minutes > 2 * DAY_MINUTES:
        raise ValueError("There is no such time of day.")
    end = times[1] if len(times) > 1 else None
    return Span(times[0], end, has_open_end=text.endswith("+"))


def _parse_time(text: str) -> Time:
    minutes = 0
    clock = re.search(r"(\d+):(\d+)", text)
    if clock:
        minutes = int(clock[1]) * 60 + int(clock[2])
    event = re.search(_SUN, text)
    if not event:
        return Time(minutes)
    if "-" in text:
        minutes = -minutes
    return Time(minutes, event[0])
