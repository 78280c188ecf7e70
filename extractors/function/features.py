"""The features that tell a service's own page from an article. Having an address is not one."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log1p
from urllib.parse import urlsplit

from extractors.function import vocabulary
from extractors.markup import Thing
from extractors.names.mentions import is_organisation
from extractors.names.text import segments
from extractors.names.vocabulary import ARTICLES
from extractors.page import Page

Features = dict[str, float]
"""This maps names that `--explain` can show to values, which are mostly from 0 to 1."""

MIN_PARAGRAPH_CHARS = 140
LONG_TEXT_CHARS = 3500
"""Few firms write more characters of paragraphs than this about themselves on one page."""
SAMPLED_CHARACTERS = 2500
SAMPLED_PARAGRAPHS = 12
SAMPLED_LINKS = 150
"""This many links are read from each end of the page, where its menus are."""
MAX_LINK_LABEL_CHARS = 24
MIN_HEADLINE_WORDS = 5
MIN_HEADLINE_CHARS = 25
HEADLINE_PREFIX_CHARS = 20
"""Only this much of a headline must be in the title, which may shorten it."""
MAX_NEWSPAPER_NAME_WORDS = 4
MAX_LINES_TO_BYLINE = 6
MAX_DATELINE_CHARS = 80
MIN_FORUM_POSTS = 3
MANY_PRICES = 15
MANY_LINKS = 200
LINK_PREFIX = "a link: "
"""This begins the name of a feature that is a link's label, such as "our services"."""

_DATE_IN_PATH = re.compile(r"/(?:19|20)\d\d[/-](?:\d\d?|[a-z]{3})[/-]")
_NUMBER_IN_PATH = re.compile(r"\d{5}")
_HOME_PATH = re.compile(r"/?(?:\w\w/?)?(?:(?:index|default|home)(?:\.\w+)?)?")
_ROUTING = re.compile(r"[?&](?:p|t|q|id|page_id|title|topic)=")
_PHONE_NUMBER = re.compile(r"\d\d\d\)?[ .-]\d{3}[ .-]?\d{3,4}\b")
_QUOTATION = re.compile(r'["“”„][^"“”„]{1,400}["“”]')
_YEAR = re.compile(r"\b20[0-4]\d\b")


def page_features(page: Page, things: Sequence[Thing], site_name: str) -> Features:
    """Returns the page's features, without those whose value is 0."""
    reader = _FeatureReader(page, things, site_name)
    features = reader.forum() | reader.reference() | reader.news() | reader.article()
    features |= reader.catalogue() | reader.business()
    for label in reader.link_labels:
        features[LINK_PREFIX + label] = 1
    return {name: float(value) for name, value in features.items() if value}


class _FeatureReader:
    """Computes the features of one page. Each public method gives those of one kind of page."""

    def __init__(self, page: Page, things: Sequence[Thing], site_name: str) -> None:
        self._page, self._things, self._site_name = page, things, site_name.lower()
        self._types: set[str] = set()
        for thing in things:
            if thing.parent is None:
                self._types.update(thing.types)
        host, self._path = _host_and_path(page.url)
        *folders, self._slug = self._path.rstrip("/").split("/")
        self._sections = {*host.split(".")[:-1], *folders}
        self._url_parts = self._sections | {self._slug.partition(".")[0]}
        self._title = page.title[-SAMPLED_CHARACTERS:].lower()
        self._generator = page.meta.get("generator", "").lower()
        self._paragraphs = []
        for line in page.lines:
            if len(line.text) - line.link_length >= MIN_PARAGRAPH_CHARS:
                self._paragraphs.append(line.text)
        sample = " ".join(self._paragraphs[:SAMPLED_PARAGRAPHS]) or page.text
        sample = sample[:SAMPLED_CHARACTERS].lower()
        self._heading = page.text_of(page.main_heading[:1]).lower()
        is_long = self._heading.count(" ") >= 3 or len(self._heading) >= MIN_HEADLINE_CHARS
        self._has_headline = is_long and self._heading[:HEADLINE_PREFIX_CHARS] in self._title
        # A pub may be called The Trading Post too, but then its name is its heading.
        names = {*segments(self._title), self._site_name} - {self._heading}
        self._is_newspaper = self._title != self._site_name and any(map(_is_newspaper_name, names))
        self._words = _QUOTATION.sub("", sample).replace(",", " ").replace(".", " ").split()
        self._is_impersonal = vocabulary.OWN_VOICE.isdisjoint(self._words)
        self._is_story = (
            self._has_headline and self._is_impersonal and bool(vocabulary.PAST_DAY.search(sample))
        )
        self._links = page.links[:SAMPLED_LINKS] + page.links[SAMPLED_LINKS:][-SAMPLED_LINKS:]
        self.link_labels = set()
        for link in self._links:
            if 2 < len(link.text) <= MAX_LINK_LABEL_CHARS:
                self.link_labels.add(link.text.lower())

    def _frequency(self, words: frozenset[str], enough: int) -> float:
        """Returns how often the words occur in the sampled text: 0 for never, 1 for `enough`."""
        return min(1, sum(map(words.__contains__, self._words)) / enough)

    def forum(self) -> Features:
        software = f"{self._generator} {self._page.root.get('id', '')}".lower()
        features: Features = {
            "forum markup": bool(self._types & vocabulary.FORUM_TYPES),
            "forum software": bool(vocabulary.FORUM_SOFTWARE.search(software)),
            "forum URL": bool(self._url_parts & vocabulary.FORUM_PATHS),
            "forum in the title": bool(vocabulary.FORUM_TITLE.search(self._title)),
        }
        if self._types.isdisjoint(
            vocabulary.ARTICLE_TYPES
        ):  # An article's comments have replies too.
            labels = Counter(
                vocabulary.POST_LABEL.findall(self._page.text, 0, 4 * SAMPLED_CHARACTERS)
            )
            features["posts with replies"] = max(labels.values(), default=0) >= MIN_FORUM_POSTS
        return features

    def reference(self) -> Features:
        opening = f"{self._page.lower_text[:SAMPLED_CHARACTERS]}\n{self._title}"
        return {
            "wiki or manual software": bool(vocabulary.REFERENCE_SOFTWARE.search(self._generator)),
            "reference URL": bool(self._sections & vocabulary.REFERENCE_PATHS),
            "calls itself an encyclopedia": any(
                word in opening for word in vocabulary.ENCYCLOPEDIA
            ),
            "footnotes": "[1]" in opening,
        }

    def news(self) -> Features:
        speech, incident = (
            self._frequency(vocabulary.REPORTED_SPEECH, 3),
            self._frequency(vocabulary.INCIDENTS, 3),
        )
        return {
            "news markup": bool(self._types & vocabulary.NEWS_TYPES),
            "news URL": bool(self._sections & vocabulary.NEWS_PATHS),
            "newspaper's name": self._is_newspaper,
            "headline before a newspaper's name": self._is_newspaper and self._has_headline,
            "newspaper's sections": min(1, len(self.link_labels & vocabulary.NEWS_SECTIONS) / 3),
            "reported speech": speech,
            "tells of an incident": incident,
            "a headline, and the day it happened": self._is_story,
            "reports an incident as an outsider": self._is_impersonal and speech * incident > 0,
        }

    def article(self) -> Features:
        page = self._page
        heading = page.main_heading
        by_heading = page.lines[max(0, heading.start - 1) : heading.start + MAX_LINES_TO_BYLINE]
        has_byline = has_dateline = False
        for line in by_heading:
            if vocabulary.BYLINE.match(line.text):
                has_byline = True
            if (
                len(line.text) <= MAX_DATELINE_CHARS
                and _YEAR.search(line.text)
                and "©" not in line.text
            ):
                has_dateline = True
        headline = self._heading or page.title.partition(" | ")[0]
        return {
            "article markup": "article" in self._types,  # Plug-ins put it on every page.
            "post markup": bool((self._types & vocabulary.ARTICLE_TYPES) - {"article"}),
            "shared as an article": page.meta.get("og:type") == "article",
            "publication time": "article:published_time" in page.meta,
            "names an author": "author" in page.meta or "article:author" in page.meta,
            "article URL": bool(self._url_parts & vocabulary.ARTICLE_PATHS),
            "date in the URL": bool(_DATE_IN_PATH.search(self._path)),
            "long number in the URL": bool(_NUMBER_IN_PATH.search(self._path)),
            "headline in the URL": self._slug.count("-") + 1 >= MIN_HEADLINE_WORDS,
            "headline": headline.count(" ") + 1 >= MIN_HEADLINE_WORDS,
            "titled as advice": bool(vocabulary.ADVICE.search(headline[:200].lower())),
            "byline": has_byline,
            "a reporter's story": has_byline and self._is_story,
            "dateline": has_dateline,
            "long text": min(1, sum(map(len, self._paragraphs)) / (3 * LONG_TEXT_CHARS)),
            "a writer's voice": self._frequency(vocabulary.WRITERS_VOICE, 5),
        }

    def catalogue(self) -> Features:
        """Returns the features of a catalogue, scaled by the number of links on the page.

        Only a large site counts: a menu has prices too, and a small shop has product pages.
        """
        page = self._page
        size = min(1, len(page.links) / MANY_LINKS)
        is_product = (
            "product" in page.meta.get("og:type", "") or self._types & vocabulary.PRODUCT_TYPES
        )
        prices = 0
        for sign in vocabulary.CURRENCIES:
            prices += page.text.count(sign, 0, 4 * SAMPLED_CHARACTERS)
        return {
            "links": log1p(len(page.links) / MANY_LINKS),
            "product markup": size * bool(is_product),
            "list markup": size * bool(self._types & vocabulary.LIST_TYPES),
            "many prices": size * min(1, prices / MANY_PRICES),
            "web shop URL": size * bool(self._url_parts & vocabulary.SHOP_PATHS),
        }

    def business(self) -> Features:
        page = self._page
        is_local = any(_is_local_business(thing) for thing in self._things)
        ends = f"{page.lower_text[:SAMPLED_CHARACTERS]}\n{page.lower_text[-SAMPLED_CHARACTERS:]}"
        is_home = _HOME_PATH.fullmatch(self._path) and not _ROUTING.search(page.url)
        is_report = self._is_story or (self._is_newspaper and self._has_headline)
        has_phone = any(link.href.startswith("tel:") for link in self._links)
        return {
            "local business markup": is_local,
            "event markup": any(kind.endswith("event") for kind in self._types),
            "home page": bool(is_home) and not is_report,
            "contact page": bool(vocabulary.CONTACT_PATH.search(self._path)),
            "an offer in the URL": not vocabulary.OFFERS.isdisjoint(
                re.split(r"\W", self._path[:200])
            ),
            "phone number": bool(has_phone or _PHONE_NUMBER.search(ends)),
            "phone number near the top": bool(
                _PHONE_NUMBER.search(page.text, 0, SAMPLED_CHARACTERS)
            ),
            "days of the week": sum(day in ends for day in vocabulary.weekdays(page.language)) >= 3,
            "invites callers": any(phrase in ends for phrase in vocabulary.INVITATIONS),
            "speaks of itself": self._frequency(vocabulary.OWN_VOICE, 6),
        }


def _is_local_business(thing: Thing) -> bool:
    if thing.parent is not None:
        return False
    return is_organisation(thing) and not thing.types <= vocabulary.NOT_LOCAL_TYPES


def _is_newspaper_name(name: str) -> bool:
    words = name.split()
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return 0 < len(words) <= MAX_NEWSPAPER_NAME_WORDS and (
        name.endswith(vocabulary.NEWSPAPER_ENDINGS) or words[0] in vocabulary.NEWSPAPER_BEGINNINGS
    )


def _host_and_path(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return "", ""
    if not parts.netloc:  # A saved file's folders say nothing about the page.
        return "", "/saved"
    return parts.netloc, parts.path
