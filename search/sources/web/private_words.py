"""Tells words that give a home or a position, also where the map data does not know it."""

import re
from functools import cache

from gazetteer.folding import fold
from gazetteer.geocode.plus_codes import plus_code_in
from gazetteer.locales import languages

_COORDINATE = re.compile(r"\d[.,]\d{4}|\d ?[°º] ?\d")
_HOUSE_NUMBER = r"\d{1,5}[a-z]?"
_NAME = r"(?:[\w'’.-]+ ){1,4}"


def gives_position(words: str) -> bool:
    """Tells whether the words hold coordinates, a Plus Code, or a street with a house number."""
    return bool(
        _COORDINATE.search(words) or plus_code_in(words) or _street_line().search(fold(words))
    )


@cache
def _street_line() -> re.Pattern[str]:
    ending = languages.any_of("address.endings")
    leading_type = languages.any_of("address.before")
    final_type = languages.any_of("address.final")
    shapes = (
        rf"\w{{3,}}{ending}\.? {_HOUSE_NUMBER}",  # Torikatu 5
        rf"{leading_type}\.? {_NAME}{_HOUSE_NUMBER}",  # Via Roma 5
        rf"{_HOUSE_NUMBER},? {leading_type}\.? \w+",  # 5 rue Pasteur
        rf"{_HOUSE_NUMBER},? {_NAME}{final_type}",  # 5 Baker Street
    )
    return re.compile(rf"\b(?:{'|'.join(shapes)})\b")
