"""The links likeliest to tell what a place offers, and when it is open."""

import re
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import unquote, urlsplit

from extractors.contact import link_label
from extractors.html.urls import site_of
from extractors.page import Link, Page
from extractors.services.frame import Frame
from extractors.terms import words
from gazetteer.locales import languages


class Topic(StrEnum):
    """Each but the last is a list in the languages' [links]."""

    MENU = "menu"
    LUNCH = "lunch"
    PRICES = "prices"
    SERVICES = "services"
    HOURS = "hours"
    CONTACT = "contact"
    DIRECTIONS = "directions"
    PRODUCTS = "products"
    ABOUT = "about"
    LEGAL_NOTICE = "legal_notice"
    OTHER = "other"


PROMISES = {
    Topic.LUNCH: 0.95,
    Topic.MENU: 1.0,
    Topic.PRICES: 0.95,
    Topic.SERVICES: 0.9,
    Topic.HOURS: 0.85,
    Topic.CONTACT: 0.8,
    Topic.DIRECTIONS: 0.7,
    Topic.PRODUCTS: 0.6,
    Topic.ABOUT: 0.5,
    Topic.LEGAL_NOTICE: 0.3,
}
"""In the order in which they are tried: a "lunch menu" is about lunch."""
OFFERS = frozenset({Topic.MENU, Topic.LUNCH, Topic.PRICES, Topic.SERVICES, Topic.PRODUCTS})
IN_FOLDER = 0.7
"""The share for /menu/drinks, and for a PDF on the menu's page."""
IN_NAVIGATION = 0.25
"""A plumber's navigation says "Boilers" and "Drains", and never "Services"."""
MOSTLY_LINKS = 0.7
EXTRA_WORD_COST = 0.08
LONGEST_LABEL_WORDS, LONGEST_NAVIGATION_WORDS = 6, 3
MOST_LINKS, MOST_WEIGHED = 20, 600

_TOPICS = {topic: re.compile(rf"\b{languages.any_of(f'links.{topic}')}\b") for topic in PROMISES}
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
    promise: float


def likely_links(page: Page) -> list[LikelyLink]:
    """Likeliest first. All are on the page's site, but for PDFs, which site builders keep apart."""
    frame = Frame(page)
    own_topic, _ = _topic(_parts(page.url)[1])
    found: dict[str, LikelyLink] = {}
    for link in page.links[:MOST_WEIGHED]:
        url = (page.resolve(link.href) or "").partition("#")[0]
        if url and url != page.url:
            one = _weigh(link, url, page, frame, own_topic)
            if one.promise > (found[url].promise if url in found else 0):
                found[url] = one
    return sorted(found.values(), key=lambda one: -one.promise)[:MOST_LINKS]


def _weigh(link: Link, url: str, page: Page, frame: Frame, own_topic: Topic) -> LikelyLink:
    folder, name, suffix = _parts(url)
    label, is_own = _plain(link_label(link)), site_of(url) == site_of(page.url)
    topic, promise = max(_topic(label), _topic(name), key=lambda pair: pair[1])
    if not _PAGE_SUFFIXES.fullmatch(suffix or "html") or _is_unpromising(label, name, folder, url):
        promise = 0
    elif not promise:
        topic = own_topic if suffix == "pdf" and own_topic in OFFERS else _topic(folder)[0]
        promise = IN_FOLDER * PROMISES.get(topic, 0)
        if not promise and name and suffix != "pdf" and _is_navigation(link, label, page, frame):
            promise = IN_NAVIGATION
    is_wanted = is_own or (suffix == "pdf" and topic in OFFERS)
    return LikelyLink(url, topic, round(promise * is_wanted, 3))


def _is_unpromising(label: str, name: str, folder: str, url: str) -> bool:
    # Site builders keep all their files in folders with names such as "media".
    folder = "" if url.lower().partition("?")[0].endswith(".pdf") else folder
    query = _plain(urlsplit(url).query.partition("=")[0])
    return bool(_UNPROMISING.search(f"{label} | {name} | {folder} | {query}"))


def _is_navigation(link: Link, label: str, page: Page, frame: Frame) -> bool:
    if not 0 < len(label.split()) <= LONGEST_NAVIGATION_WORDS or link.line >= len(page.lines):
        return False
    is_in_footer = next(link.element.iterancestors("footer"), None) is not None
    if is_in_footer or any(map(str.isdigit, label)):
        return False
    line = page.lines[link.line]
    return link.line in frame or line.link_length > MOSTLY_LINKS * len(line.text)


def _parts(url: str) -> tuple[str, str, str]:
    """The words of its folders, those of its file's name, and the file's suffix."""
    parts = urlsplit(url)
    folder, _, name = unquote(parts.path).lower().rstrip("/").rpartition("/")
    suffix = _FILE_SUFFIX.search(name)
    name = name[: suffix.start()] if suffix else name
    if name in ("", "index", "default"):  # As in "index.php?page=menu" and "menu/index.html".
        name = unquote(parts.query.rpartition("=")[2]) or folder.rpartition("/")[2]
    return _plain(folder), _plain(name), suffix[1] if suffix else ""


def _plain(text: str) -> str:
    return " ".join(words(text[:200]))


def _topic(text: str) -> tuple[Topic, float]:
    count = sum(not word.isdigit() for word in text.split())
    if 0 < count <= LONGEST_LABEL_WORDS and not _FALSE_FRIENDS.search(text):
        for topic, pattern in _TOPICS.items():
            if match := pattern.search(text):
                extra = max(0, count - len(match[0].split()))
                return topic, PROMISES[topic] * (1 - EXTRA_WORD_COST * extra)
    return Topic.OTHER, 0
