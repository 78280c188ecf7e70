"""Domains that no longer tell of their place: parked, for sale, suspended, or taken by spammers."""

import re
from functools import lru_cache

from extractors.html.urls import site_of, split_host
from extractors.page import Page
from gazetteer.folding import fold
from gazetteer.locales import languages

LONGEST_PLACEHOLDER = 2_500
"""In characters. A site with more to say may well write about domains."""
SPAM_SAMPLE = 3_000
LEAST_SPAM_TERMS, LEAST_SPAM_SHARE = 2, 0.03

_PARKERS = frozenset(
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
    """Whether it is a seller's, a registrar's or a web server's page in the place of a site."""
    loaded = (tag.get("src", "") for tag in page.root.iter("script", "frame", "iframe"))
    if any(map(_is_parkers, [page.url, *loaded])):
        return True
    is_short = len(page.text) <= LONGEST_PLACEHOLDER
    said = fold(f"{page.title}\n{page.text if is_short else ''}")
    scripts = (tag.get("src") or tag.text or "" for tag in page.tags("script") if is_short)
    return bool(
        _PLACEHOLDER.search(said)
        or _FOR_SALE.search(said)
        or any(map(_PARKING_SCRIPT.search, scripts))
    )


@lru_cache(maxsize=2_000)
def is_spam(text: str) -> bool:
    """Whether it is thick with the words of gambling, pills, loans or pornography."""
    sample = fold(text[:SPAM_SAMPLE])
    found = _SPAM.findall(sample)
    is_varied = len(set(found)) >= LEAST_SPAM_TERMS
    return is_varied and len(found) >= LEAST_SPAM_SHARE * len(sample.split())


def _is_parkers(url: str) -> bool:
    return bool(url) and split_host(site_of(url).partition(":")[0]).label in _PARKERS
