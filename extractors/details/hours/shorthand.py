"""Rewrites the short cuts that timetables take, so that only plain days and times are left."""

from dataclasses import replace

from extractors.details.hours.tokens import HoursToken, TokenType, rest_of_line
from extractors.details.hours.week import DAY, HOLIDAY, Span

MAX_ASIDE_TOKENS = 4
"""An aside such as "kitchen closes at 9" has its time within this many words."""
MIN_DAYS_WITH_EXCEPTION = 5
MIN_MINUTES_AFTER_BREAK = 120
"""A day that ends sooner after the lunch break may well have none."""

_MEALS = (TokenType.MEAL, TokenType.DINNER)
_TIMES = (TokenType.SPAN, TokenType.CLOSING_TIME, TokenType.NUMBER)


def spelt_out(tokens: list[HoursToken]) -> list[HoursToken]:
    tokens = _without_today(tokens)
    tokens = _without_parts_of_day(tokens)
    tokens = _without_asides(tokens)
    tokens = _with_meals_first(tokens)
    tokens = _with_exceptions_as_rules(tokens)
    return _with_breaks_taken_out(_with_whole_spans(tokens))


def _kind_at(tokens: list[HoursToken], position: int) -> TokenType | None:
    if 0 <= position < len(tokens):
        return tokens[position].kind
    return None


def _without_today(tokens: list[HoursToken]) -> list[HoursToken]:
    """Drops the mark in "Monday (today) 9-5"."""
    kept: list[HoursToken] = []
    for token in tokens:
        if token.kind is not TokenType.TODAY:
            kept.append(token)
        elif _kind_at(kept, len(kept) - 1) is not TokenType.DAYS:
            kept.append(replace(token, kind=TokenType.WORD))
    return kept


def _without_parts_of_day(tokens: list[HoursToken]) -> list[HoursToken]:
    """Drops "evening" before a span. So go "lunch" and "dinner", where both lead spans."""
    before_spans = set()
    for position, token in enumerate(tokens):
        if _kind_at(tokens, position + 1) is TokenType.SPAN:
            before_spans.add(token.kind)
    dropped = {TokenType.PART_OF_DAY}
    if before_spans.issuperset(_MEALS):
        dropped.update(_MEALS)

    kept = []
    for position, token in enumerate(tokens):
        if token.kind in dropped and _kind_at(tokens, position + 1) is TokenType.SPAN:
            continue
        if token.kind is TokenType.PART_OF_DAY:
            # "Sunday evening closed" is about a part of a day that the timetable gives whole.
            is_closure = {_kind_at(tokens, position - 2), _kind_at(tokens, position + 1)}
            follows_days = _kind_at(tokens, position - 1) is TokenType.DAYS
            is_doubt = follows_days and TokenType.CLOSED in is_closure
            token = replace(token, kind=TokenType.DOUBT if is_doubt else TokenType.WORD)
        kept.append(token)
    return kept


def _without_asides(tokens: list[HoursToken]) -> list[HoursToken]:
    """Drops remarks such as "(kitchen until 21)" that follow a span and name no days first."""
    kept: list[HoursToken] = []
    position = 0
    while position < len(tokens):
        length = 0
        if kept and kept[-1].kind is TokenType.SPAN:
            length = _aside_length(tokens, position)
        if not length:
            kept.append(tokens[position])
        position += length or 1
    return kept


def _aside_length(tokens: list[HoursToken], start: int) -> int:
    if tokens[start].kind not in (*_MEALS, TokenType.OTHER_HOURS):
        return 0
    line = rest_of_line(tokens, start, tokens[start].line)
    for length, kind in enumerate(line[: MAX_ASIDE_TOKENS + 1]):
        if kind is TokenType.DAYS:
            return 0
        if kind in _TIMES:
            while length < len(line) and line[length] in _TIMES:
                length += 1
            # Days that no times follow are the aside's own.
            return length if TokenType.SPAN in line[length:] else len(line)
    return 0


def _with_meals_first(tokens: list[HoursToken]) -> list[HoursToken]:
    """Turns "Mon-Fri lunch 11-14" into "lunch Mon-Fri 11-14"."""
    moved: list[HoursToken] = []
    for position, token in enumerate(tokens):
        place = len(moved)
        if token.kind in _MEALS and _kind_at(tokens, position + 1) is TokenType.SPAN:
            while place and _is_day_on(moved[place - 1], token.line):
                place -= 1
        moved.insert(place, token)
    return moved


def _is_day_on(token: HoursToken, line: int) -> bool:
    return token.line == line and token.kind in (TokenType.DAYS, TokenType.UNTIL)


def _with_exceptions_as_rules(tokens: list[HoursToken]) -> list[HoursToken]:
    """Reads "daily except Monday", "9-5 except Sunday" and "9-5 except Sunday 10-4"."""
    rules: list[HoursToken] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        position += 1
        if token.kind is not TokenType.EXCEPT:
            rules.append(token)
            continue
        end = position
        days: list[int] = []
        while _kind_at(tokens, end) is TokenType.DAYS and tokens[end].line == token.line:
            days += tokens[end].days
            end += 1
        previous = _kind_at(rules, len(rules) - 1)
        following = [one.kind for one in tokens[end : end + 1] if one.line == token.line]
        if not days or following == [TokenType.UNTIL]:
            rules.append(replace(token, kind=TokenType.DOUBT))
        elif previous is TokenType.DAYS and len(rules[-1].days) >= MIN_DAYS_WITH_EXCEPTION:
            remaining = tuple(day for day in rules[-1].days if day not in days)
            rules[-1] = replace(rules[-1], days=remaining)
            position = end
        elif previous is TokenType.CLOSED and days == [HOLIDAY]:
            position = end
        elif previous is TokenType.SPAN and not following:
            rules.append(replace(token, kind=TokenType.CLOSED))
        elif previous is not TokenType.SPAN or following[0] not in _TIMES:
            rules.append(replace(token, kind=TokenType.DOUBT))
    return rules


def _with_whole_spans(tokens: list[HoursToken]) -> list[HoursToken]:
    """Gives "Friday until 13.00" the opening time of the rule before it."""
    whole: list[HoursToken] = []
    for token in tokens:
        if token.kind is TokenType.CLOSING_TIME:
            token = _completed(token, whole)
        whole.append(token)
    return whole


def _with_breaks_taken_out(tokens: list[HoursToken]) -> list[HoursToken]:
    """Turns "9-17, closed for lunch 12-13" into two spans."""
    for position, token in enumerate(tokens):
        if token.kind is not TokenType.BREAK:
            continue
        rest = rest_of_line(tokens, position + 1, token.line)
        if rest[:1] == [TokenType.SPAN] and rest[1:] in ([], [TokenType.WORD]):
            earlier = _split_by(tokens[position + 1].span, tokens[:position])
            if earlier:
                return earlier + _with_breaks_in_doubt(tokens[position + 2 :])
        break
    return _with_breaks_in_doubt(tokens)


def _split_by(pause: Span, tokens: list[HoursToken]) -> list[HoursToken] | None:
    """Takes the pause out of each span. Returns None if that is unclear, or changes nothing."""
    split = []
    for token in tokens:
        start, end = token.span
        if token.kind is not TokenType.SPAN or end <= pause[0] or start >= pause[1]:
            split.append(token)
        elif start < pause[0] and end >= pause[1] + MIN_MINUTES_AFTER_BREAK:
            split += [replace(token, span=(start, pause[0])), replace(token, span=(pause[1], end))]
        else:
            return None
    return split if len(split) > len(tokens) else None


def _with_breaks_in_doubt(tokens: list[HoursToken]) -> list[HoursToken]:
    doubted = []
    for token in tokens:
        if token.kind is TokenType.BREAK:
            token = replace(token, kind=TokenType.DOUBT)
        doubted.append(token)
    return doubted


def _completed(token: HoursToken, earlier: list[HoursToken]) -> HoursToken:
    position = len(earlier) - 1
    while _kind_at(earlier, position) in (TokenType.DAYS, TokenType.UNTIL, TokenType.OPEN):
        position -= 1
    has_days = any(one.kind is TokenType.DAYS for one in earlier[position + 1 :])
    follows_span = _kind_at(earlier, position) is TokenType.SPAN
    # After a day in two parts, it is not known which of them is meant.
    if not (has_days and follows_span) or _kind_at(earlier, position - 1) is TokenType.SPAN:
        return replace(token, kind=TokenType.NUMBER)
    start, end = earlier[position].span[0], token.span[1]
    if end <= start:
        end += DAY
    return replace(token, kind=TokenType.SPAN, span=(start, end))
