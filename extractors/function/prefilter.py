"""The pre-filter: what speaks for a page being a service's, and what for its being only reading.

The weights are set by hand. The labelled pages would teach that a page without an address is no
service's, and a shop's home page often has none.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import urlsplit

from extractors.function import vocabulary as marks
from extractors.markup import Thing
from extractors.names.mentions import is_organisation
from extractors.page import Page

Signs = dict[str, float]

PARAGRAPH_LENGTH = 140
LONG_TEXT = 3500
"""Characters in paragraphs. Few firms say more than this about themselves on one page."""
SAMPLED_CHARACTERS, SAMPLED_PARAGRAPHS = 2500, 12
HEADLINE_WORDS = 5
BYLINE_REACH = 6
FORUM_REPEATS = 3
MANY_PRICES, MANY_LINKS = 15, 200
OTHERS_WORDS = 0.65
SURELY_NEWS = 1.2
"""More than markup alone, which firms put on their announcements too."""

_DATE_IN_PATH = re.compile(r"/(?:19|20)\d\d[/-](?:\d\d?|[a-z]{3})[/-]")
_HOME_PATH = re.compile(r"/?(?:\w\w/?)?(?:(?:index|default|home)(?:\.\w+)?)?")
_ROUTING = re.compile(r"[?&](?:p|t|q|id|page_id|title|topic)=")
_PHONE_NUMBER = re.compile(r"\d\d\d\)?[ .-]\d{3}[ .-]?\d{3,4}\b")


def total(signs: Signs) -> float:
    return sum(signs.values())


class Genre:
    """Each kind of reading, and business, with its signs. Signs that sum to 1 are convincing."""

    def __init__(self, page: Page, things: Sequence[Thing]) -> None:
        self._page, self._things = page, things
        self._types = {kind for thing in things if thing.parent is None for kind in thing.types}
        host, self._path = _host_and_path(page.url)
        *folders, file_name = self._path.rstrip("/").split("/")
        self._sections = {*host.split(".")[:-1], *folders}
        self._url_parts = self._sections | {file_name.partition(".")[0]}
        self._title = page.title[-SAMPLED_CHARACTERS:].lower()
        self._generator = page.meta.get("generator", "").lower()
        self._paragraphs = [
            line.text
            for line in page.lines
            if len(line.text) - line.link_length >= PARAGRAPH_LENGTH
        ]
        sample = " ".join(self._paragraphs[:SAMPLED_PARAGRAPHS]) or page.text
        sample = sample[:SAMPLED_CHARACTERS].lower()
        self._words = sample.replace(",", " ").replace(".", " ").split()

    @property
    def is_others_words(self) -> bool:
        """Whether the text is about other people's places, as in a forum or an encyclopedia."""
        return self._outweighs_business(max(total(self.forum), total(self.reference)), OTHERS_WORDS)

    @property
    def is_publishers(self) -> bool:
        """Whether the site's own address is only that of the office which publishes the text."""
        return self.is_others_words or self._outweighs_business(total(self.news), SURELY_NEWS)

    @cached_property
    def balance(self) -> Signs:
        """Every sign of reading, and against them those of business."""
        reading = self.forum | self.reference | self.news | self.article | self.catalogue
        return reading | {sign: -weight for sign, weight in self.business.items()}

    def _outweighs_business(self, weight: float, least: float) -> bool:
        return weight >= least and weight - total(self.business) / 2 >= least

    def _count(self, words: frozenset[str]) -> int:
        return sum(map(words.__contains__, self._words))

    @cached_property
    def forum(self) -> Signs:
        software = f"{self._generator} {self._page.root.get('id', '')}".lower()
        is_forum_url = bool(self._url_parts & marks.FORUM_PATHS)
        signs = {
            "forum markup": 1.0 * bool(self._types & marks.FORUM_TYPES),
            "forum software": 1.0 * bool(marks.FORUM_SOFTWARE.search(software)),
            "forum URL": 0.7 * is_forum_url,
            "forum in the title": 0.5 * bool(marks.FORUM_TITLE.search(self._title)),
        }
        if self._types.isdisjoint(marks.ARTICLE_TYPES):  # An article's comments have replies too.
            labels = Counter(marks.POST_LABEL.findall(self._page.text, 0, 4 * SAMPLED_CHARACTERS))
            signs["posts with replies"] = 0.7 * (max(labels.values(), default=0) >= FORUM_REPEATS)
        return signs

    @cached_property
    def reference(self) -> Signs:
        text = self._page.text
        opening = f"{text[:SAMPLED_CHARACTERS].lower()}\n{self._title}"
        return {
            "wiki or manual software": 1.0 * bool(marks.REFERENCE_SOFTWARE.search(self._generator)),
            "reference URL": 0.7 * bool(self._sections & marks.REFERENCE_PATHS),
            "calls itself an encyclopedia": 0.7 * any(p in opening for p in marks.ENCYCLOPEDIA),
            "footnotes": 0.4 * ("[1]" in opening),
        }

    @cached_property
    def news(self) -> Signs:
        return {
            "news markup": 1.0 * bool(self._types & marks.NEWS_TYPES),
            "news URL": 0.4 * bool(self._sections & marks.NEWS_PATHS),
            "newspaper's name": 0.4 * self._title.endswith(marks.NEWSPAPER_ENDINGS),
            "reported speech": 0.25 * min(4, self._count(marks.REPORTED_SPEECH)),
        }

    @property
    def article(self) -> Signs:
        page = self._page
        slug = self._path.rstrip("/").rpartition("/")[2]
        heading = next((line.index for line in page.lines if line.element.tag == "h1"), 0)
        by_heading = page.lines[max(0, heading - 1) : heading + BYLINE_REACH]
        return {
            "article markup": 0.6 * bool(self._types & marks.ARTICLE_TYPES),
            "publication time": 0.3 * ("article:published_time" in page.meta),
            "article URL": 0.5 * bool(self._url_parts & marks.ARTICLE_PATHS),
            "date in the URL": 0.5 * bool(_DATE_IN_PATH.search(self._path)),
            "headline in the URL": 0.3 * (slug.count("-") + 1 >= HEADLINE_WORDS),
            "byline": 0.5 * any(marks.BYLINE.match(line.text) for line in by_heading),
            "long text": 0.25 * min(4, sum(map(len, self._paragraphs)) // LONG_TEXT),
        }

    @property
    def catalogue(self) -> Signs:
        """Only of a large site: a menu has prices too, and a small shop has product pages."""
        if len(self._page.links) < MANY_LINKS:
            return {}
        sample = self._page.text[: 4 * SAMPLED_CHARACTERS]
        is_product = "product" in self._page.meta.get("og:type", "")
        return {
            "product markup": 0.5 * bool(is_product or self._types & marks.PRODUCT_TYPES),
            "many prices": 0.5 * (len(marks.PRICE.findall(sample)) >= MANY_PRICES),
            "very many links": 0.4,
            "web shop URL": 0.4 * bool(self._url_parts & marks.SHOP_PATHS),
        }

    @cached_property
    def business(self) -> Signs:
        page = self._page
        is_local = any(
            is_organisation(thing) and not thing.types <= marks.NOT_LOCAL_TYPES
            for thing in self._things
            if thing.parent is None
        )
        ends = f"{page.text[:SAMPLED_CHARACTERS]}\n{page.text[-SAMPLED_CHARACTERS:]}".lower()
        is_home = _HOME_PATH.fullmatch(self._path) and not _ROUTING.search(page.url)
        has_phone = any(link.href.startswith("tel:") for link in page.links)
        return {
            "local business markup": 0.8 * is_local,
            "home page": 1.0 * bool(is_home),
            "contact page": 1.0 * bool(marks.CONTACT_PATH.search(self._path)),
            "phone number": 0.4 * bool(has_phone or _PHONE_NUMBER.search(ends)),
            "invites callers": 0.4 * any(phrase in ends for phrase in marks.INVITATIONS),
            "speaks of itself": 0.05 * min(6, self._count(marks.OWN_VOICE)),
        }


def _host_and_path(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return "", ""
    # A saved file's folders say nothing of the page.
    return (parts.netloc, parts.path) if parts.netloc else ("", "/saved")
