"""Decides whether a site still tells of the place that links to it, since domains change hands."""

import re
from collections.abc import Sequence

from extractors.html.urls import domain_of, site_of, split_host
from extractors.names.hosts import abbreviates
from extractors.names.text import core_name_key, core_words, is_generic, plain_words
from extractors.parking import is_spam
from extractors.terms import is_stop_word
from search.models import Listing
from search.query.recognition import kind_words
from search.sources.web.record import PageRecord

MIN_INFLECTED_CHARS = 4
"""A word of a name may take an ending if it is this long: "Aamun", "Marios"."""
MAX_ENDING_CHARS = 3
MIN_CHARS_IN_HOST = 4
MIN_HALF_NAME_CHARS = 6
"""A name is known by half of its words, even without the first, if they have this many letters."""
MAX_SPAM_SHARE = 0.4
COMPARED_PHONE_DIGITS = 7

_TRADES_LIKE_SPAM = re.compile(
    r"casino|gambl|bookmaker|betting|lottery|pharmac|chemist|erotic|lender"
)


def is_hijacked(page: PageRecord, place: Listing) -> bool:
    """Returns whether much of the page is spam. Spammers often keep the old name and some text."""
    if may_look_like_spam(place):
        return False
    spam_chars = sum(map(len, filter(is_spam, page.passages)))
    all_chars = sum(map(len, page.passages))
    return is_spam(page.title) or spam_chars > MAX_SPAM_SHARE * all_chars


def may_look_like_spam(place: Listing) -> bool:
    """Returns whether the place's own words look like spam, as a casino's or a pharmacy's do."""
    return bool(_TRADES_LIKE_SPAM.search(f"{place.categories} {place.name}".lower()))


def is_named_in(title: str, place: Listing) -> bool:
    """Returns whether a title names the place, if only in part: "Aamu" for "Aamu Kamppi"."""
    title_words = plain_words(title)
    for name in _names(place):
        distinctive = _distinctive_words(name, place)
        found = [word for word in distinctive if _has_form_of(word, title_words)]
        if found and found[0] == distinctive[0]:
            return True
        if 2 * len(found) >= len(distinctive) and len("".join(found)) >= MIN_HALF_NAME_CHARS:
            return True
        key = core_name_key(name)
        if len(key) >= MIN_INFLECTED_CHARS and key in "".join(title_words):
            return True
    return False


def is_named_in_host(url: str, place: Listing) -> bool:
    subdomain, label, suffix = split_host(site_of(url).partition(":")[0])
    host = ""
    if suffix:
        host = core_name_key(f"{subdomain} {label}")
    for name in _names(place):
        if abbreviates(core_name_key(label), name):
            return True
        for word in _distinctive_words(name, place):
            if len(word) >= MIN_CHARS_IN_HOST and word in host:
                return True
    return False


def tells_of(pages: Sequence[PageRecord], place: Listing) -> bool:
    """Returns whether the pages give the place's name or phone, or else name nobody.

    The host's name proves nothing, as it is the one thing that a buyer cannot change.
    """
    if not pages:
        return False
    for page in pages:
        if _has_its_phone(page, place) or _has_its_name(page, place):
            return True
    # A site may show its name only as a picture, but then it bears no other.
    first = pages[0]
    if domain_of(first.url) != domain_of(place.url):
        return False
    return not first.sure_name and not first.premises and is_generic(first.title)


def _has_its_phone(page: PageRecord, place: Listing) -> bool:
    digits = re.sub(r"\D", "", place.phone)[-COMPARED_PHONE_DIGITS:]
    if len(digits) < COMPARED_PHONE_DIGITS:
        return False
    if page.details.phone.endswith(digits):
        return True
    return any(premises.details.phone.endswith(digits) for premises in page.premises)


def _has_its_name(page: PageRecord, place: Listing) -> bool:
    if is_named_in(_without_host(f"{page.title} | {page.sure_name}", place), place):
        return True
    passages = list(page.passages)
    for premises in page.premises:
        passages.extend(premises.passages)
    # A whole page's text would only fill the cache of `plain_words`.
    words = plain_words.__wrapped__(_without_host(" ".join(passages), place))
    text = f" {' '.join(words)} "
    return any(phrase in text for phrase in _name_phrases(place))


def _without_host(text: str, place: Listing) -> str:
    host = site_of(place.url)
    if host in place.name.lower():
        return text
    return text.lower().replace(host, " ")


def _names(place: Listing) -> list[str]:
    return list(filter(None, [place.name, *place.other_names.split("\n"), place.heading]))


def _distinctive_words(name: str, place: Listing) -> list[str]:
    """Leaves out the words that any place of its kind or town may have, unless all are such."""
    town = plain_words(place.city)
    words = [word for word in core_words(name) if not is_stop_word(word)]
    distinctive = [word for word in words if word not in kind_words() and word not in town]
    return distinctive or words


def _name_phrases(place: Listing) -> list[str]:
    """Returns what names the place in running text, where one word of a name may be chance.

    Each phrase begins with a space, and ends with one if it is too short to take an ending.
    """
    forms = []
    for name in _names(place):
        forms.append(" ".join(core_words(name)))
        distinctive = _distinctive_words(name, place)
        if len(distinctive) > 1:
            forms.append(" ".join(distinctive))
    phrases = []
    for form in filter(None, forms):
        if len(form) < MIN_INFLECTED_CHARS:
            form += " "
        phrases.append(f" {form}")
    return phrases


def _has_form_of(word: str, words: Sequence[str]) -> bool:
    for other in words:
        shorter, longer = sorted((other, word), key=len)
        if shorter == longer:
            return True
        is_ending = longer.startswith(shorter) and len(longer) - len(shorter) <= MAX_ENDING_CHARS
        if is_ending and len(shorter) >= MIN_INFLECTED_CHARS:
            return True
    return False
