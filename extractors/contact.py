"""The links likeliest to lead to a site's address."""

import re
from operator import itemgetter
from urllib.parse import unquote, urldefrag, urlsplit

from extractors.html.urls import site_of
from extractors.page import Link, Page
from extractors.terms import words
from gazetteer.folding import fold
from gazetteer.locales import languages

PROMISES = {"contact": 1.0, "directions": 0.9, "legal_notice": 0.7, "hours": 0.5, "about": 0.4}
"""The worth of each list in the languages' [links]."""
MOST_LINKS = 5
LONGEST_LABEL, LONGEST_LABEL_WORDS = 60, 6
"""A longer link text or file name is a headline that happens to use the word."""
PATH_WEIGHT = 0.8
EXTRA_WORD_COST = 0.12
"""So that "Contact" beats "Contact our press office", and "Contact us" still beats "About"."""
DEPTH_COST = 0.01
OWN_BRANCH_BONUS = 0.3
"""From a chain's /turku, /turku/contact has the branch's address and /contact the head office's."""
FORM_COST = 0.6
"""A contact form seldom shows an address; the legal notice beside it must."""

_NOT_A_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|vcf|docx?|zip)$", re.IGNORECASE)
_FORM = re.compile(rf"{languages.any_of('links.form')}\b")
_PAGE_SUFFIX = re.compile(r"\.\w{2,5}$")


def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"\b{languages.any_of('links.' + key)}\b")


_PROMISES = [(worth, _pattern(key)) for key, worth in PROMISES.items()]
_FALSE_FRIENDS = _pattern("false_friends")


def contact_links(page: Page) -> list[str]:
    """Other pages of the same site, likeliest first."""
    site, here = site_of(page.url), _path(page.url)
    found: dict[str, tuple[float, str]] = {}
    for link in page.links:
        path = link.href.partition("#")[0].partition("?")[0].rstrip("/")
        file_name = _PAGE_SUFFIX.sub("", unquote(path.rpartition("/")[2]))
        query = link.href.partition("?")[2].rpartition("=")[2]  # As in "index.php?page=contact".
        score = _promise(link_label(link)) + PATH_WEIGHT * (_promise(file_name) or _promise(query))
        if not score or _NOT_A_PAGE.search(path) or not (url := page.resolve(link.href)):
            continue
        url = urldefrag(url).url
        if site_of(url) == site and (path := _path(url)) != here:
            score += OWN_BRANCH_BONUS * (bool(here) and path.startswith(f"{here}/"))
            score -= DEPTH_COST * path.count("/") + FORM_COST * bool(_FORM.search(fold(path)))
            found[path] = max(found.get(path, (score, url)), (score, url), key=itemgetter(0))
    return [url for _, url in sorted(found.values(), key=itemgetter(0), reverse=True)[:MOST_LINKS]]


def _path(url: str) -> str:
    """What tells the pages of one site apart."""
    parts = urlsplit(url)
    return parts.path.rstrip("/") + (f"?{parts.query}" if parts.query else "")


def link_label(link: Link) -> str:
    if link.text:
        return link.text
    image = next(link.element.iter("img"), link.element)
    return image.get("alt") or link.element.get("aria-label") or link.element.get("title", "")


def _promise(label: str) -> float:
    found = words(label) if 0 < len(label) <= LONGEST_LABEL else []
    if not 0 < len(found) <= LONGEST_LABEL_WORDS:
        return 0
    text = " ".join(found)
    if _FALSE_FRIENDS.search(text):
        return 0
    for worth, pattern in _PROMISES:
        if match := pattern.search(text):
            return worth * (1 - EXTRA_WORD_COST * (len(found) - len(match[0].split())))
    return 0
