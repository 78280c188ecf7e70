"""Detects domains that are parked, for sale, suspended, or taken over by spammers."""

import re
from functools import lru_cache

from extractors.html.urls import site_of, split_host
from extractors.page import Page
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_PLACEHOLDER_CHARS = 2_500
"""A page with more text than this may well be writing about domains."""
SPAM_SAMPLE_CHARS = 3_000
MIN_SPAM_TERMS = 2
MIN_SPAM_SHARE = 0.03

_PARKING_SERVICES = frozenset(
    """sedo sedoparking parkingcrew bodis parklogic afternic hugedomains buydomains domainmarket
    undeveloped namebright cashparking parkingpage domainparking""".split()
)
_PARKING_SCRIPT = re.compile(
    r"""/adsense/domains/caf\.js|parking-lander|window\.park\s?=|location\.href\s?=\s?["']/lander"""
)
_PLACEHOLDER = re.compile(rf"\b{languages.any_of('parking.placeholders')}\b")
_FOR_SALE = re.compile(
    rf"(?:\w\.[a-z]{{2,12}}\W{{1,3}}|\b{languages.any_of('parking.domain')}\b[^\n!?]{{0,50}}\b)"
    rf"{languages.any_of('parking.for_sale')}\b"
)
_SPAM = re.compile(rf"(?<![a-z]){languages.any_of('parking.spam')}(?![a-z])")


def is_parked(page: Page) -> bool:
    """Returns whether the page is a placeholder of a domain seller, registrar or web server."""
    if _is_parking_service(page.url):
        return True
    for tag in page.root.iter("script", "frame", "iframe"):
        if _is_parking_service(tag.get("src", "")):
            return True
    text = ""
    if len(page.text) <= MAX_PLACEHOLDER_CHARS:
        text = page.text
        for script in page.tags("script"):
            if _PARKING_SCRIPT.search(script.get("src") or script.text or ""):
                return True
    folded = fold(f"{page.title}\n{text}")
    return bool(_PLACEHOLDER.search(folded) or _FOR_SALE.search(folded))


@lru_cache(maxsize=2_000)
def is_spam(text: str) -> bool:
    """Returns whether the text is full of words about gambling, pills, loans or pornography."""
    sample = fold(text[:SPAM_SAMPLE_CHARS])
    found = _SPAM.findall(sample)
    is_varied = len(set(found)) >= MIN_SPAM_TERMS
    return is_varied and len(found) >= MIN_SPAM_SHARE * len(sample.split())


def _is_parking_service(url: str) -> bool:
    return bool(url) and split_host(site_of(url).partition(":")[0]).label in _PARKING_SERVICES
