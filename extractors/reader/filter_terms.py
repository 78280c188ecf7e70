"""Parses a filter's words as people type them, and builds the patterns that find them."""

import re
from collections.abc import Iterable

MAX_TERMS = 12
MAX_WHOLE_WORD_CHARS = 2
"""A term this short must be a whole word: "AI" is not in "air". A longer one may be its start."""
# A term may also be a later part of a compound, as in "cheesecake". "Rice" is not in "price".
MIN_LATER_PART_CHARS, MIN_COMPOUND_CHARS = 4, 8
MIN_FIRST_PART_CHARS = 3

_QUOTES = '"“”„‟«»‹›＂「」'
_DASHES = "-‐‑‒–—−"
_PART = re.compile(
    rf"""[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]
    | (?<![^\s,])['‘’‚](?P<single>[^\s'‘’][^'‘’]*)['‘’](?![^\s,])
    | (?P<word>(?:[^\s,{_QUOTES}]|(?<=\d),(?=\d))+)
    | ,""",
    re.VERBOSE,
)
# The scripts from Thai on are mostly written without spaces, so a word may begin anywhere.
_LETTER = r"[^\W\d_\u0e00-\U0010ffff]"
_IS_LETTER = re.compile(_LETTER).fullmatch
# "C#" and "10%" end in signs that belong to them.
_PUNCTUATION = ".,;:!?¿¡…()[]{}<>*'‘’。、？！" + _DASHES
_CURRENCY = "[€$£¥₹]"
_AMOUNT = r"\d+(?:[.,]\d\d?)?"
_PRICE = re.compile(
    rf"(?P<sign>{_CURRENCY}) ?(?P<amount>{_AMOUNT})"
    rf"|(?P<first>{_AMOUNT}) ?(?P<unit>{_CURRENCY}|e|eur)"
)
_EURO = r"(?:€|(?<![a-z])e(?:ur[a-z]*)?\b)"
_DIGITS_OF_PHONE = re.compile(r"\+?\d{7,}")
_PIECE = re.compile(rf"\d+|(?<=\d)[.,:](?=\d)|[ {re.escape(_DASHES)}]+|.")


def alternatives(typed: str) -> list[list[str]]:
    """Returns the words and quoted phrases of each comma-separated group.

    A decimal comma does not separate groups. Punctuation around a word is no part of it.
    """
    groups: list[list[str]] = [[]]
    terms_left = MAX_TERMS
    for part in _PART.finditer(typed):
        if not part.lastgroup:  # It is a comma.
            groups.append([])
            continue
        term = " ".join(part[part.lastgroup].split())
        if part.lastgroup == "word":
            term = term.strip(_PUNCTUATION)
        if term and terms_left:
            groups[-1].append(term)
            terms_left -= 1
    return [group for group in groups if group]


def pattern_for(terms: Iterable[str]) -> re.Pattern[str]:
    """Returns a pattern that finds any of the folded terms, and prefers the longest."""
    longest_first = sorted(filter(None, terms), key=len, reverse=True)
    return re.compile("|".join(map(_expression, longest_first)) or "(?!)")


def _expression(term: str) -> str:
    price = _PRICE.fullmatch(term)
    if price:
        return _price_expression(price["amount"] or price["first"], price["sign"] or price["unit"])
    start = end = ""
    if term[0].isdigit():
        start = r"(?<!\d)"
    elif _IS_LETTER(term[0]):
        start = f"(?<!{_LETTER})"
        if len(term.partition(" ")[0]) >= MIN_LATER_PART_CHARS:
            first_part = max(MIN_FIRST_PART_CHARS, MIN_COMPOUND_CHARS - len(term))
            start = f"(?:{start}|(?<={_LETTER}{{{first_part}}}))"
    if term[-1].isdigit():
        end = r"(?!\d)"
    elif _IS_LETTER(term[-1]) and len(term) <= MAX_WHOLE_WORD_CHARS:
        end = f"(?!{_LETTER})"
    return start + _in_any_spelling(term) + end


def _price_expression(amount: str, unit: str) -> str:
    """Finds the amount with its currency on either side, and with or without zeros for cents."""
    whole, _, cents = amount.replace(",", ".").partition(".")
    cents = cents.rstrip("0")
    fraction = rf"[.,]{cents}0?" if cents else rf"(?:[.,](?:00?|[{_DASHES}]))?"
    number = rf"(?<!\d)(?<!\d[.,]){whole}{fraction}(?![.,]?\d)"
    sign = _EURO if unit in ("€", "e", "eur") else re.escape(unit)
    return rf"{number}\s*{sign}|{sign}\s*{number}"


def _in_any_spelling(term: str) -> str:
    """Allows for the spaces, dashes and points that a page sets otherwise than they were typed."""
    if _DIGITS_OF_PHONE.fullmatch(term):
        return rf"[\s()/{re.escape(_DASHES)}]{{0,3}}".join(map(re.escape, term))
    expression = ""
    for piece in _PIECE.finditer(term):
        text = piece[0]
        before, after = term[: piece.start()][-1:], term[piece.end() :][:1]
        are_digits = [before.isdigit(), after.isdigit()]
        if text[0] == " " or text[0] in _DASHES:
            is_optional = any(are_digits) and not all(are_digits)  # "33 cl" is "33cl".
            expression += rf"[\s{re.escape(_DASHES)}]" + ("*" if is_optional else "+")
        elif text in ".,:" and all(are_digits):
            expression += "[.,:]"
        elif text.isdigit() and (after.isalpha() or after == "%"):
            expression += rf"{text}\s*"
        else:
            expression += re.escape(text)
    return expression
