"""Spots a price in any text. `extractors.items.amounts` reads its amount and currency."""

import re

from gazetteer.locales import languages

MAX_ITEM_CHARS = 400

_AMOUNT = r"\d{1,6}(?:[.,]\d\d?)?"
_SIGN = r"[$£€¥₹]"
_BEFORE = languages.any_as_written("prices.before")
_AFTER = rf"{languages.any_as_written('prices.after')}\b\.?"
PRICE = re.compile(
    rf"(?:{_SIGN}|\b{_BEFORE}) ?{_AMOUNT}"
    rf"|\b{_AMOUNT} ?(?:{_SIGN}|{_AFTER}|[,.:][-–](?!\w))"
    # Many menus leave the currency out. At the end of a span of time, it is the clock.
    r"|(?<![\d.,:–-])(?<![-–] )(?!0\d)\d{1,3}[.,]\d\d$",
    re.IGNORECASE,
)
_BARE_AMOUNT = re.compile(r"\d{1,3}(?:[.,]\d)?")
_WORD = re.compile(r"[^\W\d_]{4}")


def is_bare_price(text: str) -> bool:
    """Whether the line gives a price, and does not say for what."""
    if _BARE_AMOUNT.fullmatch(text):
        return True
    rest, count = PRICE.subn("", text)
    return bool(count) and not _WORD.search(rest)
