"""Reads the prices on a line, and tells their currency."""

import re
from dataclasses import dataclass, replace

from babel.numbers import get_territory_currencies

from extractors.items.item import Item
from extractors.items.vocabulary import EXTRAS, PRICE_WORDS, has_only
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_SIZE_LABEL_CHARS = 30
_CURRENCIES = dict(languages.pairs("items.currencies"))
_SHARED_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP".split(),
    "kr": "SEK NOK DKK ISK".split(),
    "¥": ["JPY", "CNY"],
}
_UNIT = "(?:{})".format("|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True))))
_LEADING_UNIT = rf"(?!e\b){_UNIT}"
_NUMBER = re.compile(
    r"(?<!\d)(?<!\d[.,:])(?P<whole>[1-9]\d?[.,' ]\d00(?!\d)|[1-9]\d?[.,']\d{3}(?!\d)|\d{1,5})"
    r"(?:(?:[.,]|€(?=\d\d\b))(?P<cents>\d\d?))?"
    r"(?![.,:]?\d)(?P<dash> ?[,.:][-–—]{1,2}(?!\d))?"
)
_UNIT_AFTER = re.compile(rf" ?({_UNIT})(?![^\W\d_]|-\w)(?:(?<=\w)\.)?", re.IGNORECASE)
_UNIT_BEFORE = re.compile(rf"((?<![^\W\d_])(?:{_LEADING_UNIT})|[€£$])\.? ?$", re.IGNORECASE)
_NOT_MONEY_WORD = languages.any_as_written("items.not_money")
_NOT_MONEY = re.compile(
    rf" ?(?:%|/ ?(?:kg|100 ?g)\b|{_NOT_MONEY_WORD}\b(?![ .:]*[$£€]?\d))",
    re.IGNORECASE,
)
_SIGNS = re.escape("".join(unit[-1] for unit in _CURRENCIES if not unit.isalpha()))
_AFTER_CODE = "|".join(
    rf"(?<={code}\ \d)|(?<={code}\.\ \d)"
    for code in languages.words("prices.before")
    if code.isalpha()
)
MAY_HAVE_PRICE = re.compile(
    rf"""\d(?: (?<!\d\d\d\d)(?<!:\d\d)(?<!\d,\ \d)(?<!\d,\ \d\d) [ *(),/vegfd]*$  # at the end
    | (?<![.\d]\d\d\d)[.,]\d\d\  | \ ?[,.:][-–—]  # with cents, or a dash for them
    | \ ?{_UNIT}(?![a-z]) | (?<=[{_SIGNS}]\d) | (?<=[{_SIGNS}]\ \d) | {_AFTER_CODE}
    )""",
    re.IGNORECASE | re.VERBOSE,
)
"""This is a quick test that most lines with numbers fail."""
_RAISED_CENTS = re.compile(r"([$£] ?\d\d?) (\d[059])$")
_MARKS_ONLY = re.compile(r"[ *]*(?:\(?(?:V|VE|VG|GF|DF|v|ve|vg|gf|df)\b[,/ )]*)*")
_DESCRIPTION_START = re.compile(r" [-–|·(]? ?[^\W\d_]{4}")
_ADDITION = re.compile(rf"(?:^|[.(,*+|] ?){languages.any_of('items.additions')}\b[^.|]*$")
_SPAN_START = re.compile(r"\d ?[-–] ?$")


@dataclass(slots=True)
class Amount:
    value: float
    start: int
    end: int
    unit: str | None
    """This is a currency's code, or a sign that several share."""
    is_marked: bool
    """A currency or a dash, as in "95:-", tells that it is money."""
    has_cents: bool


@dataclass(slots=True)
class Priced:
    """A line's price, with the text on each side of it."""

    amount: Amount
    before: str
    after: str


def read_price(text: str) -> Priced | None:
    """Returns the line's first price, or the lowest of the sizes that follow it.

    A number without a currency counts only if it stands apart, and the caller must judge it.
    """
    text = _RAISED_CENTS.sub(r"\1.\2", text)
    amounts = []
    for amount in _amounts(text):
        if not _is_extra(text, amount):
            amounts.append(amount)
    if not amounts:
        return None
    first = lowest = last = amounts[0]
    for amount in amounts[1:]:
        label = text[last.end : amount.start]
        if len(label) > MAX_SIZE_LABEL_CHARS or not has_only(PRICE_WORDS, label):
            break
        last = amount
        if amount.value < lowest.value:
            lowest = amount
    return Priced(lowest, text[: first.start].strip(), text[last.end :].strip())


def first_amount(text: str) -> Amount | None:
    """Returns the first amount in running text. One without a currency must be the first number."""
    for place, number in enumerate(_numbers(text)):
        is_span = text[number.end :].lstrip().startswith(("-", "–"))
        is_span |= text[number.start] == "0" or bool(re.match(r"\. ?[-–\d]", text[number.end :]))
        is_price = number.is_marked or (number.has_cents and not place and not is_span)
        if is_price and not _is_extra(text, number):
            return number
    return None


def _is_extra(text: str, amount: Amount) -> bool:
    before = text[: amount.start]
    if before.rstrip().endswith("+") or _NOT_MONEY.match(text, amount.end):
        return True
    return not amount.value or EXTRAS.end(before) or bool(_ADDITION.search(fold(before[-60:])))


def _amounts(text: str) -> list[Amount]:
    """Returns the numbers that may be prices. In "4,00/5,00 zł" the currency is of both."""
    numbers = _numbers(text)
    amounts: list[Amount] = []
    has_marked = any(number.is_marked for number in numbers)
    for number in reversed(numbers):
        if number.is_marked:
            amounts.append(number)
        elif amounts:
            following = amounts[-1]
            joint = text[number.end : following.start]
            is_alike = following.value / 3 < number.value < following.value
            if (
                is_alike
                and _joins_sizes(joint, number, following)
                and text[following.start].isdigit()
            ):
                number.unit, number.is_marked = following.unit, following.is_marked
                amounts.append(number)
        elif not has_marked and _stands_apart(text, number):
            amounts.append(number)
    return amounts[::-1]


def _joins_sizes(joint: str, number: Amount, following: Amount) -> bool:
    if joint in ("/", " / ", "|", " | ", "-", "–"):
        return number.has_cents or not following.has_cents
    if not (number.has_cents and following.has_cents):
        return False
    return joint in (" ", " - ", " – ") or (len(joint) > 4 and has_only(PRICE_WORDS, joint))


def _stands_apart(text: str, number: Amount) -> bool:
    """Returns whether the number stands where a price would, and is no code, phone or span."""
    before = text[: number.start]
    is_last = _MARKS_ONLY.fullmatch(text, number.end)
    is_before_description = (
        before
        and number.has_cents
        and number.value >= 1
        and _DESCRIPTION_START.match(text, number.end)
    )
    if not is_last and not is_before_description:
        return False
    if _SPAN_START.search(before[-4:]) or (text[number.start] == "0" and number.value >= 1):
        return False
    if not number.has_cents and re.search(r"\b\d{2,3} $", before):
        return False
    return not before or before[-1] in " .…|–" or (number.has_cents and before[-1] in ")/-")


def _numbers(text: str) -> list[Amount]:
    numbers: list[Amount] = []
    taken = 0
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        unit = _UNIT_BEFORE.search(text, max(taken, start - 6), start)
        if unit:
            start = unit.start()
        else:
            unit = _UNIT_AFTER.match(text, end)
            # In "Menu 2 € 12" the sign is the next number's.
            if unit and not match["cents"] and re.match(r" ?\d+(?:[.,]\d\d|$)", text[unit.end() :]):
                unit = None
            if unit and unit[1] == "E" and not match["cents"]:  # This is a point of the compass.
                unit = None
            if unit:
                end = unit.end()
        taken = end
        whole = re.sub(r"\D", "", match["whole"])
        value = float(f"{whole}.{match['cents'] or 0}")
        code = _CURRENCIES.get(unit[1].lower()) if unit else None
        if "€" in match[0]:
            code = "EUR"
        is_marked = bool(code or match["dash"])
        numbers.append(Amount(value, start, end, code, is_marked, len(match["cents"] or "") == 2))
    return numbers


def with_price(item: Item, amount: Amount | None, country: str | None) -> Item:
    if not amount:
        return item
    return replace(item, price=amount.value, currency=currency_code(amount.unit, country))


def currency_code(unit: str | None, country: str | None) -> str | None:
    """Returns the code for a unit. The country decides for "$", for "kr", and for no unit."""
    if unit and unit not in _SHARED_SIGNS:
        return unit
    for code in get_territory_currencies(country or "ZZ"):
        if not unit or code in _SHARED_SIGNS[unit]:
            return code
    return None
