"""Finds the links that are likeliest to lead to a site's address."""

import re
from operator import itemgetter
from urllib.parse import unquote, urldefrag, urlsplit

from extractors.html.urls import site_of
from extractors.page import Link, Page
from extractors.terms import words
from gazetteer.folding import fold
from gazetteer.locales import languages

TOPIC_SCORES = {"contact": 1.0, "directions": 0.9, "legal_notice": 0.7, "hours": 0.5, "about": 0.4}
"""Each key names a list of words in the table [links] of the language files."""
MAX_LINKS = 5
MAX_LABEL_CHARS = 60
MAX_LABEL_WORDS = 6
"""A longer link text or file name is a headline that happens to use the word."""
PATH_WEIGHT = 0.8
EXTRA_WORD_PENALTY = 0.12
"""This makes "Contact" beat "Contact our press office", while "Contact us" still beats "About"."""
DEPTH_PENALTY = 0.01
OWN_BRANCH_BONUS = 0.3
"""On a chain's page /turku, the branch's address is at /turku/contact and not at /contact."""
FORM_PENALTY = 0.6
"""A contact form seldom shows an address, whereas a legal notice must."""

_NOT_A_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|vcf|docx?|zip)$", re.IGNORECASE)
_FORM = re.compile(rf"{languages.any_of('links.form')}\b")
_PAGE_SUFFIX = re.compile(r"\.\w{2,5}$")


def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"\b{languages.any_of('links.' + key)}\b")


_TOPICS = [(score, _pattern(key)) for key, score in TOPIC_SCORES.items()]
_FALSE_FRIENDS = _pattern("false_friends")


def contact_links(page: Page) -> list[str]:
    """Returns the site's other pages that may have its address, likeliest first."""
    site, own_path = site_of(page.url), _path(page.url)
    best_by_path: dict[str, tuple[float, str]] = {}
    for link in page.links:
        score = _link_score(link)
        if not score:
            continue
        url = page.resolve(link.href)
        if not url:
            continue
        url = urldefrag(url).url
        path = _path(url)
        if site_of(url) != site or path == own_path:
            continue
        if own_path and path.startswith(f"{own_path}/"):
            score += OWN_BRANCH_BONUS
        score -= _path_penalty(path)
        if path not in best_by_path or score > best_by_path[path][0]:
            best_by_path[path] = (score, url)
    ranked = sorted(best_by_path.values(), key=itemgetter(0), reverse=True)
    return [url for _, url in ranked[:MAX_LINKS]]


def _link_score(link: Link) -> float:
    """Scores a link by its label and its file name. A link to an image or a document scores 0."""
    path = link.href.partition("#")[0].partition("?")[0].rstrip("/")
    file_name = _PAGE_SUFFIX.sub("", unquote(path.rpartition("/")[2]))
    query = link.href.partition("?")[2].rpartition("=")[2]  # As in "index.php?page=contact".
    path_score = _label_score(file_name) or _label_score(query)
    score = _label_score(link_label(link)) + PATH_WEIGHT * path_score
    if score and _NOT_A_PAGE.search(path):
        return 0
    return score


def _path_penalty(path: str) -> float:
    penalty = DEPTH_PENALTY * path.count("/")
    if _FORM.search(fold(path)):
        penalty += FORM_PENALTY
    return penalty


def _path(url: str) -> str:
    """Returns the path and the query, which tell the pages of one site apart."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    if parts.query:
        return f"{path}?{parts.query}"
    return path


def link_label(link: Link) -> str:
    """Returns the link's text, or else its image's alt text, its ARIA label or its title."""
    if link.text:
        return link.text
    image = next(link.element.iter("img"), link.element)
    return image.get("alt") or link.element.get("aria-label") or link.element.get("title", "")


def _label_score(label: str) -> float:
    if not 0 < len(label) <= MAX_LABEL_CHARS:
        return 0
    label_words = words(label)
    if not 0 < len(label_words) <= MAX_LABEL_WORDS:
        return 0
    text = " ".join(label_words)
    if _FALSE_FRIENDS.search(text):
        return 0
    for score, pattern in _TOPICS:
        match = pattern.search(text)
        if match:
            extra_words = len(label_words) - len(match[0].split())
            return score * (1 - EXTRA_WORD_PENALTY * extra_words)
    return 0
