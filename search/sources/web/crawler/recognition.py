"""Whether a site tells of the place that links to it. Domains are sold, and taken over."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from extractors.html.urls import domain_of, site_of, split_host
from extractors.names.hosts import abbreviates
from extractors.names.text import core_name_key, core_words, is_generic, plain_words
from extractors.parking import is_spam
from extractors.terms import is_stop_word
from search.models import Listing
from search.query.recognition import kind_words
from search.sources.web.crawler.notes import PageNotes

SHORTEST_INFLECTED = 4
"""A longer word of a name may have an ending: "Aamun", "Marios"."""
SHORTEST_IN_HOST = 4
LEAST_LETTERS = 6
"""For a name to be known by half of its words, without the first."""
MOSTLY_SPAM = 0.4
PHONE_DIGITS = 7

_HOME_PATH = re.compile(
    r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:index|default|home)(?:\.\w+)?)?/?", re.I
)
_SELLS_IT_ITSELF = re.compile(
    r"casino|gambl|bookmaker|betting|lottery|pharmac|chemist|erotic|lender"
)


def is_home_page(url: str) -> bool:
    return bool(_HOME_PATH.fullmatch(urlsplit(url).path))


def is_hijacked(page: PageNotes, place: Listing) -> bool:
    """Spammers often keep the old name, and some of the old text."""
    if sells_it_itself(place):
        return False
    spam = sum(len(passage) for passage in page.passages if is_spam(passage))
    return is_spam(page.title) or spam > MOSTLY_SPAM * sum(map(len, page.passages))


def sells_it_itself(place: Listing) -> bool:
    """A casino's or a pharmacy's own words look like spam."""
    return bool(_SELLS_IT_ITSELF.search(f"{place.categories} {place.name}".lower()))


def is_named_in(text: str, place: Listing) -> bool:
    """For a title or a site's name, which often has only a part: "Aamu" of "Aamu Kamppi"."""
    said = plain_words(text)
    for name in _names(place):
        telling = _telling_words(name, place)
        found = [word for word in telling if any(_is_form_of(one, word) for one in said)]
        is_half = 2 * len(found) >= len(telling) and len("".join(found)) >= LEAST_LETTERS
        if is_half or (found and found[0] == telling[0]):
            return True
        if len(key := core_name_key(name)) >= SHORTEST_INFLECTED and key in "".join(said):
            return True
    return False


def is_named_in_host(url: str, place: Listing) -> bool:
    subdomain, label, suffix = split_host(site_of(url).partition(":")[0])
    host = core_name_key(f"{subdomain} {label}") if suffix else ""
    for name in _names(place):
        words = (word for word in _telling_words(name, place) if len(word) >= SHORTEST_IN_HOST)
        if any(word in host for word in words) or abbreviates(core_name_key(label), name):
            return True
    return False


def tells_of(pages: Sequence[PageNotes], place: Listing, has_its_address: bool) -> bool:
    """The host's name proves nothing: it is the one thing that a buyer cannot change."""
    if has_its_address or any(_mentions(page, place) for page in pages):
        return True
    # A site may show its name only as a picture. But it then bears no other.
    is_elsewhere = any(domain_of(page.url) != domain_of(place.url) for page in pages[:1])
    is_anothers = any(
        page.name or page.premises or not is_generic(page.title) for page in pages[:1]
    )
    return not (is_elsewhere or is_anothers)


def _mentions(page: PageNotes, place: Listing) -> bool:
    if is_named_in(_without_host(f"{page.title} | {page.name}", place), place):
        return True
    phones = [page.details.phone, *(one.details.phone for one in page.premises)]
    digits = re.sub(r"\D", "", place.phone)[-PHONE_DIGITS:]
    if len(digits) == PHONE_DIGITS and any(phone.endswith(digits) for phone in phones):
        return True
    own_texts = (passage for one in page.premises for passage in one.passages)
    text = _without_host(" ".join([*page.passages, *own_texts]), place)
    said = f" {' '.join(plain_words.__wrapped__(text))} "
    return any(f" {phrase}" in said for name in _names(place) for phrase in _phrases(name, place))


def _without_host(text: str, place: Listing) -> str:
    host = site_of(place.url)
    return text if host in place.name.lower() else text.lower().replace(host, " ")


def _names(place: Listing) -> list[str]:
    return list(filter(None, [place.name, *place.other_names.split("\n"), place.heading]))


def _telling_words(name: str, place: Listing) -> list[str]:
    """Without those that any place of its kind or town may have, unless it has no others."""
    town = plain_words(place.city)
    words = [word for word in core_words(name) if not is_stop_word(word)]
    return [word for word in words if word not in kind_words() and word not in town] or words


def _phrases(name: str, place: Listing) -> list[str]:
    """In running text one word of a name may be chance, so there it takes the name or two words."""
    whole, telling = core_words(name), _telling_words(name, place)
    forms = [" ".join(words) for words in (whole, telling * (len(telling) > 1)) if words]
    return [form if len(form) >= SHORTEST_INFLECTED else f"{form} " for form in forms]


def _is_form_of(said: str, word: str) -> bool:
    shorter, longer = sorted((said, word), key=len)
    is_inflected = len(shorter) >= SHORTEST_INFLECTED and len(longer) - len(shorter) <= 3
    return said == word or (is_inflected and longer.startswith(shorter))
