"""Whether two listings tell of one real place."""

import hashlib
import re

from rapidfuzz import fuzz

from extractors.html.urls import site_of
from extractors.terms import words
from gazetteer.lookup import Precision
from search.models import ID_LENGTH, Authority, Listing, SourceName
from search.query.kinds import keywords, kind_words, kinds_of

# How far a pin may be from the place itself.
UNCERTAINTY_M = {
    Precision.HOUSE: 40,
    Precision.STREET: 1_000,
    Precision.POSTCODE: 8_000,
    Precision.TOWN: 20_000,
}
SAME_BUILDING_M = 30
"""A corner house has two addresses."""
SAME_SPELLING = 90
"""On rapidfuzz's scale of 100: one letter in ten may differ."""
_LEGAL_FORMS = frozenset(
    "ab ag aps bv co company corp gmbh inc ky llc llp ltd oy oyj pc plc ry sa sarl tmi".split()
)
# Words that a street's name may have or lack, spelled out or not.
_STREET_FILLERS = frozenset(
    """n s e w ne nw se sw north south east west st saint rue avenue av ave boulevard bd via
    calle place""".split()
)
_STREET_LETTERS = 5


def digest(*parts: str) -> str:
    text = "\0".join(parts).encode(errors="replace")
    return hashlib.blake2b(text, digest_size=ID_LENGTH // 2).hexdigest()


def door_of(listing: Listing) -> str:
    """The same for every spelling of one street and number, and for a few others far away."""
    number = re.search(r"\d+", listing.housenumber)
    street = words(listing.street)
    if not number or not street:
        return ""
    first = next((word for word in street if word not in _STREET_FILLERS), street[0])
    return digest(first[:_STREET_LETTERS], number[0])


def sameness(a: Listing, b: Listing) -> int:
    """0 for two places. Above that, the more that agrees, the higher."""
    if SourceName.POST in (a.source, b.source):
        return 0
    same_phone = bool(a.phone) and a.phone == b.phone
    same_site = bool(site := _own_site(a)) and site == _own_site(b)
    if not _stand_together(a, b, vouched=same_phone or same_site):
        return 0
    likeness = _name_likeness(a, b)
    if a.authority == b.authority == Authority.MAP:
        # Mappers draw a building and its shop; they also draw neighbours with like names.
        same_kind = a.categories.split()[:1] == b.categories.split()[:1]
        return 4 if likeness == 2 and same_kind else 0
    if likeness:
        return 2 * likeness + same_phone + same_site
    if not (a.name and b.name):
        return same_phone + same_site
    # A site's pages name it in many ways. But a mall's site also has a page for each shop.
    other_phone = bool(a.phone and b.phone) and not same_phone
    named_in_host = _is_named_in(site, a.name) or _is_named_in(site, b.name)
    one_voice = a.source == b.source and same_phone
    return int(same_site and not other_phone and (one_voice or named_in_host))


def _stand_together(a: Listing, b: Listing, vouched: bool) -> bool:
    apart = a.point.distance_to(b.point)
    slack = UNCERTAINTY_M[Precision(a.precision)] + UNCERTAINTY_M[Precision(b.precision)]
    exact = a.precision == b.precision == Precision.HOUSE
    if a.door and a.door == b.door:
        return apart <= max(slack, UNCERTAINTY_M[Precision.STREET])
    if a.door and b.door:
        return exact and apart <= SAME_BUILDING_M
    same_street = bool(a.street) and words(a.street) == words(b.street)
    return apart <= slack and (exact or vouched or (same_street and a.source == b.source))


def _own_site(listing: Listing) -> str:
    """A third party's link may lead to its own page about the place."""
    site = site_of(listing.url)
    return "" if listing.authority == Authority.THIRD_PARTY and site == listing.site else site


def _name_likeness(a: Listing, b: Listing) -> int:
    """2 for one name, 1 for a name and a longer form of it, else 0."""
    first, second = _name_words(a), _name_words(b)
    if not first or not second:
        return 0
    if fuzz.ratio("".join(first), "".join(second)) >= SAME_SPELLING:
        return 2 * (_numbers(first) == _numbers(second))
    # "Hotel Aurora" and "Restaurant Aurora" share a house, and are two places.
    icons = [{kind.icon for kind in kinds_of(one.categories, one.name)} for one in (a, b)]
    if all(icons) and icons[0].isdisjoint(icons[1]):
        return 0
    telling = [set(name) - kind_words() - set(words(a.city)) for name in (first, second)]
    return int(all(telling) and (telling[0] <= telling[1] or telling[1] <= telling[0]))


def _name_words(listing: Listing) -> list[str]:
    return [word for word in keywords(listing.name) if word not in _LEGAL_FORMS]


def _numbers(name: list[str]) -> list[str]:
    return re.findall(r"\d+", " ".join(name))


def _is_named_in(site: str, name: str) -> bool:
    label = "".join(words(site.rpartition(".")[0]))
    return len(label) > 3 and fuzz.partial_ratio(label, "".join(words(name))) >= 80
