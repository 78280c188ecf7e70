"""Finds the links that are likeliest to say what a place offers, and when it is open."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Annotated
from urllib.parse import unquote, urlsplit

from pydantic import AliasChoices, Field

from extractors.contact import link_label
from extractors.html.urls import site_of
from extractors.page import Link, Page
from extractors.services.frame import Frame
from extractors.terms import words
from gazetteer.folding import fold
from gazetteer.locales import languages


class Topic(StrEnum):
    """Each topic but OTHER names a list of words in the table [links] of the language files."""

    MENU = "menu"
    LUNCH = "lunch"
    EVENTS = "events"
    PRICES = "prices"
    SERVICES = "services"
    HOURS = "hours"
    CONTACT = "contact"
    DIRECTIONS = "directions"
    PRODUCTS = "products"
    ABOUT = "about"
    LEGAL_NOTICE = "legal_notice"
    OTHER = "other"


TOPIC_SCORES = {
    Topic.LUNCH: 1.0,
    Topic.MENU: 1.0,
    Topic.PRICES: 0.95,
    Topic.EVENTS: 0.9,
    Topic.SERVICES: 0.9,
    Topic.HOURS: 0.85,
    Topic.CONTACT: 0.8,
    Topic.DIRECTIONS: 0.7,
    Topic.PRODUCTS: 0.6,
    Topic.ABOUT: 0.5,
    Topic.LEGAL_NOTICE: 0.3,
}
"""The topics are tried in this order, so a "lunch menu" is about lunch."""
OFFERS = frozenset(
    {Topic.MENU, Topic.LUNCH, Topic.PRICES, Topic.EVENTS, Topic.SERVICES, Topic.PRODUCTS}
)
INHERITED_TOPIC_FACTOR = 0.7
"""This applies to a topic taken from the folder (/menu/drinks) or, for a PDF, from the page."""
NAVIGATION_SCORE = 0.25
"""Any navigation link scores this: a plumber's say "Boilers" and "Drains", never "Services"."""
NAMED_OFFER_SCORE = 0.6
"""This is for a navigation link that names a dish or a service: "Pizzas", "Massage"."""
MIN_NAVIGATION_LINK_SHARE = 0.7
EXTRA_WORD_PENALTY = 0.08
MAX_LABEL_WORDS = 6
MAX_NAVIGATION_WORDS = 3
MIN_GLOSSARY_WORD_CHARS = 5
MAX_LINKS = 20
MAX_SCORED_LINKS = 600

_TOPICS = {
    topic: re.compile(rf"\b{languages.any_of(f'links.{topic}')}\b") for topic in TOPIC_SCORES
}
_UNPROMISING = re.compile(
    rf"\b(?:{languages.any_of('links.unpromising')}|{languages.any_of('links.off_topic')})\b"
)
_FALSE_FRIENDS = re.compile(rf"\b{languages.any_of('links.false_friends')}\b")
_FILE_SUFFIX = re.compile(r"\.([a-z]\w{1,4})$")
_PAGE_SUFFIXES = re.compile(r"pdf|[sxp]?html?|php\d?|aspx?|jsp|cfm|cgi|pl|do|vm|iml")


@dataclass(frozen=True, slots=True)
class LikelyLink:
    url: str
    topic: Topic
    score: Annotated[float, Field(validation_alias=AliasChoices("score", "promise"))]
    """Page records that a release has stored call it "promise"."""


def likely_links(page: Page) -> list[LikelyLink]:
    """Returns the page's most useful links, likeliest first.

    All are on the page's own site, except PDFs, which site builders keep on other hosts.
    """
    frame = Frame(page)
    _, file_name, _ = _url_words(page.url)
    own_topic, _ = _topic(file_name)
    best: dict[str, LikelyLink] = {}
    for link in page.links[:MAX_SCORED_LINKS]:
        url = (page.resolve(link.href) or "").partition("#")[0]
        if not url or url == page.url:
            continue
        scored = _score_link(link, url, page, frame, own_topic)
        if scored.score > 0 and (url not in best or scored.score > best[url].score):
            best[url] = scored
    return sorted(best.values(), key=lambda link: -link.score)[:MAX_LINKS]


def _score_link(link: Link, url: str, page: Page, frame: Frame, own_topic: Topic) -> LikelyLink:
    folder, name, suffix = _url_words(url)
    label, is_own = _folded_words(link_label(link)), site_of(url) == site_of(page.url)
    topic, score = max(_topic(label), _topic(name), key=lambda pair: pair[1])
    if not _PAGE_SUFFIXES.fullmatch(suffix or "html") or _is_unpromising(label, name, folder, url):
        score = 0
    elif not score:
        if suffix == "pdf" and own_topic in OFFERS:
            topic = own_topic
        else:
            topic, _ = _topic(folder)
        score = INHERITED_TOPIC_FACTOR * TOPIC_SCORES.get(topic, 0)
        if not score and name and suffix != "pdf" and _is_navigation(link, label, page, frame):
            score = NAVIGATION_SCORE
            if not _glossary_words().isdisjoint(label.split()):
                topic, score = Topic.SERVICES, NAMED_OFFER_SCORE
    is_wanted = is_own or (suffix == "pdf" and topic in OFFERS)
    return LikelyLink(url, topic, round(score * is_wanted, 3))


@cache
def _glossary_words() -> frozenset[str]:
    found: set[str] = set()
    for language in languages.CODES:
        for listed in languages.table(language, "glossary").values():
            found.update(filter(str.isalpha, languages.listed(fold(listed))))
    return frozenset(word for word in found if len(word) >= MIN_GLOSSARY_WORD_CHARS)


def _is_unpromising(label: str, name: str, folder: str, url: str) -> bool:
    # Site builders keep all their files in folders with names such as "media".
    if url.lower().partition("?")[0].endswith(".pdf"):
        folder = ""
    query = _folded_words(urlsplit(url).query.partition("=")[0])
    return bool(_UNPROMISING.search(f"{label} | {name} | {folder} | {query}"))


def _is_navigation(link: Link, label: str, page: Page, frame: Frame) -> bool:
    if not 0 < len(label.split()) <= MAX_NAVIGATION_WORDS or link.line >= len(page.lines):
        return False
    is_in_footer = next(link.element.iterancestors("footer"), None) is not None
    if is_in_footer or any(map(str.isdigit, label)):
        return False
    line = page.lines[link.line]
    return link.line in frame or line.link_length > MIN_NAVIGATION_LINK_SHARE * len(line.text)


def _url_words(url: str) -> tuple[str, str, str]:
    """Returns the words of the URL's folders, the words of its file name, and the file's suffix."""
    parts = urlsplit(url)
    folder, _, name = unquote(parts.path).lower().rstrip("/").rpartition("/")
    suffix = ""
    match = _FILE_SUFFIX.search(name)
    if match:
        name, suffix = name[: match.start()], match[1]
    if name in ("", "index", "default"):  # As in "index.php?page=menu" and "menu/index.html".
        name = unquote(parts.query.rpartition("=")[2]) or folder.rpartition("/")[2]
    return _folded_words(folder), _folded_words(name), suffix


def _folded_words(text: str) -> str:
    return " ".join(words(text[:200]))


def _topic(text: str) -> tuple[Topic, float]:
    """Returns the first topic whose words are in the text, and the text's score for it."""
    count = sum(not word.isdigit() for word in text.split())
    if 0 < count <= MAX_LABEL_WORDS and not _FALSE_FRIENDS.search(text):
        for topic, pattern in _TOPICS.items():
            match = pattern.search(text)
            if match:
                extra = max(0, count - len(match[0].split()))
                return topic, TOPIC_SCORES[topic] * (1 - EXTRA_WORD_PENALTY * extra)
    return Topic.OTHER, 0
