"""What speaks for a page being a service's own, or only reading. An address is not among it."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log1p
from urllib.parse import urlsplit

from extractors.function import vocabulary as marks
from extractors.markup import Thing
from extractors.names.mentions import is_organisation
from extractors.names.text import segments
from extractors.names.vocabulary import ARTICLES
from extractors.page import Page

Signs = dict[str, float]
"""How far each holds, mostly from 0 to 1, by a name that `--explain` can show."""

PARAGRAPH_LENGTH = 140
LONG_TEXT = 3500
"""Characters in paragraphs. Few firms say more than this about themselves on one page."""
SAMPLED_CHARACTERS, SAMPLED_PARAGRAPHS = 2500, 12
SAMPLED_LINKS, LONGEST_LINK_LABEL = 150, 24
"""From each end of the page, where its menus are."""
HEADLINE_WORDS, HEADLINE_LENGTH = 5, 25
SHARED_START = 20
"""A title may shorten its headline."""
LONGEST_PAPERS_NAME = 4
BYLINE_REACH, LONGEST_DATELINE = 6, 80
FORUM_REPEATS = 3
MANY_PRICES, MANY_LINKS = 15, 200
LINK = "a link: "
"""Begins the name of a sign that is the label of a link, such as "our services"."""

_DATE_IN_PATH = re.compile(r"/(?:19|20)\d\d[/-](?:\d\d?|[a-z]{3})[/-]")
_NUMBER_IN_PATH = re.compile(r"\d{5}")
_HOME_PATH = re.compile(r"/?(?:\w\w/?)?(?:(?:index|default|home)(?:\.\w+)?)?")
_ROUTING = re.compile(r"[?&](?:p|t|q|id|page_id|title|topic)=")
_PHONE_NUMBER = re.compile(r"\d\d\d\)?[ .-]\d{3}[ .-]?\d{3,4}\b")
_QUOTATION = re.compile(r'["“”„][^"“”„]{1,400}["“”]')
_YEAR = re.compile(r"\b20[0-4]\d\b")


def signs_of(page: Page, things: Sequence[Thing], site_name: str) -> Signs:
    """Those that hold at all."""
    seen = _Observer(page, things, site_name)
    signs = seen.forum() | seen.reference() | seen.news() | seen.article()
    signs |= seen.catalogue() | seen.business() | {LINK + label: 1 for label in seen.link_labels}
    return {name: float(value) for name, value in signs.items() if value}


class _Observer:
    def __init__(self, page: Page, things: Sequence[Thing], site_name: str) -> None:
        self._page, self._things, self._site_name = page, things, site_name.lower()
        self._types = {kind for thing in things if thing.parent is None for kind in thing.types}
        host, self._path = _host_and_path(page.url)
        *folders, self._slug = self._path.rstrip("/").split("/")
        self._sections = {*host.split(".")[:-1], *folders}
        self._url_parts = self._sections | {self._slug.partition(".")[0]}
        self._title = page.title[-SAMPLED_CHARACTERS:].lower()
        self._generator = page.meta.get("generator", "").lower()
        self._paragraphs = [
            line.text
            for line in page.lines
            if len(line.text) - line.link_length >= PARAGRAPH_LENGTH
        ]
        sample = " ".join(self._paragraphs[:SAMPLED_PARAGRAPHS]) or page.text
        sample = sample[:SAMPLED_CHARACTERS].lower()
        self._heading_lines = next(filter(None, map(page.span, page.tags("h1"))), range(0))
        self._heading = page.text_of(self._heading_lines[:1]).lower()
        is_long = self._heading.count(" ") >= 3 or len(self._heading) >= HEADLINE_LENGTH
        self._is_headed = is_long and self._heading[:SHARED_START] in self._title
        # A pub may be called The Trading Post too, but then its name is its heading.
        names = {*segments(self._title), self._site_name} - {self._heading}
        self._is_paper = self._title != self._site_name and any(map(_is_newspapers, names))
        self._words = _QUOTATION.sub("", sample).replace(",", " ").replace(".", " ").split()
        self._is_impersonal = marks.OWN_VOICE.isdisjoint(self._words)
        self._is_story = (
            self._is_headed and self._is_impersonal and bool(marks.PAST_DAY.search(sample))
        )
        self._links = page.links[:SAMPLED_LINKS] + page.links[SAMPLED_LINKS:][-SAMPLED_LINKS:]
        self.link_labels = {
            link.text.lower() for link in self._links if 2 < len(link.text) <= LONGEST_LINK_LABEL
        }

    def _share(self, words: frozenset[str], enough: int) -> float:
        return min(1, sum(map(words.__contains__, self._words)) / enough)

    def forum(self) -> Signs:
        software = f"{self._generator} {self._page.root.get('id', '')}".lower()
        signs: Signs = {
            "forum markup": bool(self._types & marks.FORUM_TYPES),
            "forum software": bool(marks.FORUM_SOFTWARE.search(software)),
            "forum URL": bool(self._url_parts & marks.FORUM_PATHS),
            "forum in the title": bool(marks.FORUM_TITLE.search(self._title)),
        }
        if self._types.isdisjoint(marks.ARTICLE_TYPES):  # An article's comments have replies too.
            labels = Counter(marks.POST_LABEL.findall(self._page.text, 0, 4 * SAMPLED_CHARACTERS))
            signs["posts with replies"] = max(labels.values(), default=0) >= FORUM_REPEATS
        return signs

    def reference(self) -> Signs:
        opening = f"{self._page.lower_text[:SAMPLED_CHARACTERS]}\n{self._title}"
        return {
            "wiki or manual software": bool(marks.REFERENCE_SOFTWARE.search(self._generator)),
            "reference URL": bool(self._sections & marks.REFERENCE_PATHS),
            "calls itself an encyclopedia": any(word in opening for word in marks.ENCYCLOPEDIA),
            "footnotes": "[1]" in opening,
        }

    def news(self) -> Signs:
        speech, incident = self._share(marks.REPORTED_SPEECH, 3), self._share(marks.INCIDENTS, 3)
        return {
            "news markup": bool(self._types & marks.NEWS_TYPES),
            "news URL": bool(self._sections & marks.NEWS_PATHS),
            "newspaper's name": self._is_paper,
            "headline before a newspaper's name": self._is_paper and self._is_headed,
            "newspaper's sections": min(1, len(self.link_labels & marks.NEWS_SECTIONS) / 3),
            "reported speech": speech,
            "tells of an incident": incident,
            "a headline, and the day it happened": self._is_story,
            "reports an incident as an outsider": self._is_impersonal and speech * incident > 0,
        }

    def article(self) -> Signs:
        page = self._page
        heading = self._heading_lines
        by_heading = page.lines[max(0, heading.start - 1) : heading.start + BYLINE_REACH]
        short = [line.text for line in by_heading if len(line.text) <= LONGEST_DATELINE]
        has_byline = any(marks.BYLINE.match(line.text) for line in by_heading)
        headline = self._heading or page.title.partition(" | ")[0]
        return {
            "article markup": "article" in self._types,  # Plug-ins put it on every page.
            "post markup": bool((self._types & marks.ARTICLE_TYPES) - {"article"}),
            "shared as an article": page.meta.get("og:type") == "article",
            "publication time": "article:published_time" in page.meta,
            "names an author": "author" in page.meta or "article:author" in page.meta,
            "article URL": bool(self._url_parts & marks.ARTICLE_PATHS),
            "date in the URL": bool(_DATE_IN_PATH.search(self._path)),
            "long number in the URL": bool(_NUMBER_IN_PATH.search(self._path)),
            "headline in the URL": self._slug.count("-") + 1 >= HEADLINE_WORDS,
            "headline": headline.count(" ") + 1 >= HEADLINE_WORDS,
            "titled as advice": bool(marks.ADVICE.search(headline[:200].lower())),
            "byline": has_byline,
            "a reporter's story": has_byline and self._is_story,
            "dateline": any(_YEAR.search(text) and "©" not in text for text in short),
            "long text": min(1, sum(map(len, self._paragraphs)) / (3 * LONG_TEXT)),
            "a writer's voice": self._share(marks.WRITERS_VOICE, 5),
        }

    def catalogue(self) -> Signs:
        """Only of a large site: a menu has prices too, and a small shop has product pages."""
        page = self._page
        size = min(1, len(page.links) / MANY_LINKS)
        is_product = "product" in page.meta.get("og:type", "") or self._types & marks.PRODUCT_TYPES
        prices = sum(page.text.count(sign, 0, 4 * SAMPLED_CHARACTERS) for sign in marks.CURRENCIES)
        return {
            "links": log1p(len(page.links) / MANY_LINKS),
            "product markup": size * bool(is_product),
            "list markup": size * bool(self._types & marks.LIST_TYPES),
            "many prices": size * min(1, prices / MANY_PRICES),
            "web shop URL": size * bool(self._url_parts & marks.SHOP_PATHS),
        }

    def business(self) -> Signs:
        page = self._page
        is_local = any(
            is_organisation(thing) and not thing.types <= marks.NOT_LOCAL_TYPES
            for thing in self._things
            if thing.parent is None
        )
        ends = f"{page.lower_text[:SAMPLED_CHARACTERS]}\n{page.lower_text[-SAMPLED_CHARACTERS:]}"
        is_home = _HOME_PATH.fullmatch(self._path) and not _ROUTING.search(page.url)
        is_report = self._is_story or (self._is_paper and self._is_headed)
        has_phone = any(link.href.startswith("tel:") for link in self._links)
        return {
            "local business markup": is_local,
            "event markup": any(kind.endswith("event") for kind in self._types),
            "home page": bool(is_home) and not is_report,
            "contact page": bool(marks.CONTACT_PATH.search(self._path)),
            "an offer in the URL": not marks.OFFERS.isdisjoint(re.split(r"\W", self._path[:200])),
            "phone number": bool(has_phone or _PHONE_NUMBER.search(ends)),
            "phone number near the top": bool(
                _PHONE_NUMBER.search(page.text, 0, SAMPLED_CHARACTERS)
            ),
            "days of the week": sum(day in ends for day in marks.weekdays(page.language)) >= 3,
            "invites callers": any(phrase in ends for phrase in marks.INVITATIONS),
            "speaks of itself": self._share(marks.OWN_VOICE, 6),
        }


def _is_newspapers(name: str) -> bool:
    words = name.split()
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return 0 < len(words) <= LONGEST_PAPERS_NAME and (
        name.endswith(marks.NEWSPAPER_ENDINGS) or words[0] in marks.NEWSPAPER_BEGINNINGS
    )


def _host_and_path(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return "", ""
    # A saved file's folders say nothing of the page.
    return (parts.netloc, parts.path) if parts.netloc else ("", "/saved")
