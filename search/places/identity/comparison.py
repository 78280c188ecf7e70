"""One score for any two listings: the log odds that they tell of one place.

Logistic regression weighs the evidence. The rules around it cover what labelled pairs of two
suppliers' records cannot teach: rough pins, outlines, web pages, and two entries of one list.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import inf, log1p
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import cached_property
from rapidfuzz import fuzz

from extractors.html.urls import split_host
from gazetteer.names.comparison import AddressMatch, compare_addresses
from gazetteer.names.keys import postcode_key, town_key
from search.models import Authority, SourceName
from search.places.findings import JUDGED_SOURCE
from search.places.identity.grounds import HOSPITAL, STATION, STOP, is_tram_stop
from search.places.identity.names import Overlap, Rarity, name_words, numbers_differ
from search.places.identity.profile import Profile

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
FORMAT = 1

APART = -inf
SAME_BUILDING_M = 30
"""A corner house has two addresses."""
NEAR_M, FAR_M = 50, 120
"""Distance begins to count at the first, and counts in full at the second."""
MAX_APART_M = 250
"""Exact pins that are farther apart need the same address, or an outline."""
MAX_SAME_ADDRESS_M = 1_000
METRES_PER_PENALTY = 30
CLOSED_PENALTY = 1.0
"""A business that is wrongly joined to a closed one leaves search."""
OWN_PAGE_SCORE = 0.1
"""A page that is known by its site and address scores this, whatever it calls itself."""
GROUNDS_SCORE = 0.2
"""Two records of one stop, station, park or hospital score this, whatever the weights say."""
MAX_GROUNDS_M = 400
"""Two ends of one may be this far apart, if a record between them links them."""
MAX_SAME_STATION_M = 80
MIN_SHARED_WEIGHT = 0.7
"""Two names that share this much have more in common than a kind and a town."""
MIN_HOST_CHARS = 4
MIN_HOST_SIMILARITY = 80


@dataclass(frozen=True)
class Pair:
    a: Profile
    b: Profile
    rarity: Rarity

    @cached_property
    def addresses(self) -> AddressMatch:
        return compare_addresses(self.a, self.b)

    @cached_property
    def metres(self) -> float:
        """The distance is 0 where one lies inside the other."""
        if self.a.holds(self.b) or self.b.holds(self.a):
            return 0
        return self.a.metres_to(self.b)

    @cached_property
    def overlap(self) -> Overlap:
        a, b = self.a, self.b
        local: set[str] = set()
        for text in (a.city, b.city, a.street, b.street):
            local.update(name_words(text))
        found = self.rarity.overlap(_words_not_implied(a, b), _words_not_implied(b, a), local)
        if self.is_translated and not numbers_differ(found.rests):
            return Overlap(max(found.shared, 1), 0, 0, ([], []))
        return found

    @property
    def same_name(self) -> bool:
        return self.a.spelling == self.b.spelling

    @property
    def is_translated(self) -> bool:
        """Whether one's name is among the other's other names."""
        a, b = self.a, self.b
        is_among = a.spelling in b.spellings or b.spelling in a.spellings
        return is_among and not self.same_name

    @property
    def same_phone(self) -> bool:
        return bool(self.a.phone) and self.a.phone_ending == self.b.phone_ending

    @property
    def other_phone(self) -> bool:
        return bool(self.a.phone and self.b.phone) and not self.same_phone

    @property
    def same_site(self) -> bool:
        return bool(self.a.domain) and self.a.domain == self.b.domain

    @property
    def same_kind(self) -> bool:
        return not set(self.a.tags).isdisjoint(self.b.tags)

    @property
    def other_kind(self) -> bool:
        a, b = self.a.families, self.b.families
        return bool(a and b) and a.isdisjoint(b) and not self.same_kind

    @property
    def contacts_count(self) -> bool:
        """Whether another phone or site counts. A page must not earn a card by changing those."""
        return not (self.a.is_web or self.b.is_web) or self.a.publisher == self.b.publisher

    @property
    def is_exact(self) -> bool:
        return self.a.is_exact and self.b.is_exact


@dataclass(frozen=True, slots=True)
class Comparison:
    weights: Mapping[str, float]
    rarity: Rarity

    def score(self, a: Profile, b: Profile) -> float:
        """Returns the log odds, which are above 0 for one place."""
        pair = Pair(a, b, self.rarity)
        if _share_grounds(pair):
            return GROUNDS_SCORE
        if not may_be_one(pair):
            return APART
        by_site = OWN_PAGE_SCORE if _is_own_page(pair) else APART
        if not (a.words and b.words) or names_rule_out(pair):
            return by_site
        odds = sum(self.weights[name] * value for name, value in evidence(pair).items())
        return max(odds - _penalty(pair), by_site)

    def are_alike(self, name: str, other: str) -> bool:
        """Whether two names may be one business's: one holds the other, or a rare word of it."""
        overlap = self.rarity.overlap(name_words(name), name_words(other), ())
        if numbers_differ(overlap.rests):
            return False
        return not overlap.lesser_rest or overlap.shared >= MIN_SHARED_WEIGHT


@cache
def shipped_comparison() -> Comparison:
    stored = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    counts = {}
    for count, words in stored["words"].items():
        counts.update(dict.fromkeys(words.split(), int(count)))
    return Comparison(stored["weights"], Rarity(counts))


def evidence(pair: Pair) -> dict[str, float]:
    """Returns the features that weights.json weighs."""
    a, b, addresses = pair.a, pair.b, pair.addresses
    shared, lesser, greater, _rests = pair.overlap
    lacks_support = not (pair.same_phone or pair.same_site)
    other_tags = bool(a.tags and b.tags) and not pair.same_kind
    same_name = pair.same_name or pair.is_translated
    return {
        "prior": 1,
        "same name": same_name,
        "shared words": log1p(shared),
        "share of the shorter name": shared / (shared + lesser or 1),
        "each has words of its own": min(lesser / 0.4, 1),
        "the words of its own": log1p(lesser),
        "the words added": log1p(greater),
        "a word of its own first": _own_first_word_weight(pair),
        "words added, with nothing to back them": log1p(greater) * lacks_support,
        "same address": addresses is AddressMatch.SAME,
        "other address": addresses.differs,
        "other street": addresses is AddressMatch.OTHER_STREET,
        "far": _farness(pair),
        "same phone": pair.same_phone,
        "other phone": pair.other_phone and pair.contacts_count,
        "same site": pair.same_site,
        "other site": bool(a.domain and b.domain) and not pair.same_site and pair.contacts_count,
        "other page": _link_to_other_pages(pair) and pair.contacts_count and not same_name,
        "same kind": pair.same_kind,
        "other kind": other_tags or pair.other_kind,
        "other kind and name, without the same address": (
            other_tags and not pair.same_name and addresses is not AddressMatch.SAME
        ),
        "other kind and name, with nothing to back them": (
            (other_tags or pair.other_kind) and lacks_support and not pair.same_name
        ),
    }


def _own_first_word_weight(pair: Pair) -> float:
    """Weighs a first word that the other name lacks.

    "Alko" and "Alko Hakaniemi" are one shop, but "Hakaniemi" is the square that it is named after.
    """
    weight = 0.0
    for profile, rest in zip((pair.a, pair.b), pair.overlap.rests, strict=True):
        if profile.words[0] in rest:
            weight = max(weight, pair.rarity.of(profile.words[0]))
    return weight


def _link_to_other_pages(pair: Pair) -> bool:
    """Whether they link to two inner pages of one site."""
    if not pair.same_site:
        return False
    first, second = urlsplit(pair.a.url).path.strip("/"), urlsplit(pair.b.url).path.strip("/")
    return bool(first and second) and first != second


def _farness(pair: Pair) -> float:
    """Returns 0 up to NEAR_M, 1 at FAR_M or for a rough pin, and more beyond."""
    if pair.addresses is AddressMatch.SAME:
        return 0
    if not pair.is_exact:
        return 1
    return max(pair.metres - NEAR_M, 0) / (FAR_M - NEAR_M)


def _penalty(pair: Pair) -> float:
    """Covers what the labelled pairs lack: closed places, and those more than a block apart."""
    penalty = 0.0
    if pair.is_exact and not (pair.addresses is AddressMatch.SAME or pair.same_phone):
        penalty += max(pair.metres - FAR_M, 0) / METRES_PER_PENALTY
    if pair.a.closed != pair.b.closed:
        penalty += CLOSED_PENALTY
    return penalty


def may_be_one(pair: Pair) -> bool:
    """Whether position, kind and source allow the two to be one place."""
    a, b = pair.a, pair.b
    is_in_one_list = not a.lists.isdisjoint(b.lists)
    if is_in_one_list and not _is_listed_twice(pair):
        return False
    if not _are_near_enough(pair):
        return False
    if a.is_minor or b.is_minor:
        is_unknown = not (a.tags and b.tags) and (pair.same_phone or pair.same_site)
        return is_unknown or (a.tags[:1] == b.tags[:1] and pair.metres <= NEAR_M)
    return True


def _share_grounds(pair: Pair) -> bool:
    """Whether they are platforms of one stop, or records of one station, park or hospital."""
    a, b = pair.a, pair.b
    if not a.grounds or a.grounds != b.grounds or a.is_web or b.is_web:
        return False
    if not (a.words and b.words and pair.is_exact) or a.closed != b.closed:
        return False
    if pair.metres > MAX_GROUNDS_M or ("station=subway" in a.tags) != ("station=subway" in b.tags):
        return False
    if a.grounds == STOP:
        is_one_mode = is_tram_stop(a.tags) == is_tram_stop(b.tags)
        return pair.same_name and (is_one_mode or pair.metres <= NEAR_M)
    if pair.same_name:
        return True
    # A mapper who gives two names means two places.
    if JUDGED_SOURCE not in (a.source, b.source) or numbers_differ(pair.overlap.rests):
        return False
    is_same_address = pair.addresses is AddressMatch.SAME
    holds_name = not pair.overlap.lesser_rest
    if a.grounds == STATION:
        is_alike = pair.overlap.shared >= MIN_SHARED_WEIGHT and pair.metres <= MAX_APART_M
        return is_same_address or holds_name or is_alike or pair.metres <= MAX_SAME_STATION_M
    if a.grounds == HOSPITAL:
        return is_same_address and pair.overlap.shared >= MIN_SHARED_WEIGHT
    return is_same_address and holds_name


def names_rule_out(pair: Pair) -> bool:
    """Whether the names tell of two places, as "Hotel Aurora" and "Restaurant Aurora" do."""
    rests = pair.overlap.rests
    if numbers_differ(rests):
        return True
    named = []
    for rest in rests:
        named.append({kind.icon for kind in pair.a.kinds_in(" ".join(rest))})
    first, second = named[0] or pair.a.families, named[1] or pair.b.families
    is_told_apart = all(named) or (any(named) and pair.other_kind and not pair.same_phone)
    return is_told_apart and first.isdisjoint(second)


def _words_not_implied(profile: Profile, other: Profile) -> tuple[str, ...]:
    """Drops the words that only say what the other is, as "Ristorante" does of a restaurant."""
    kept = []
    for word in profile.words:
        if word in other.words or other.kinds.isdisjoint(profile.kinds_in(word)[:1]):
            kept.append(word)
    return tuple(kept) or profile.words


def _are_near_enough(pair: Pair) -> bool:
    a, b, addresses = pair.a, pair.b, pair.addresses
    slack = a.uncertainty_m + b.uncertainty_m
    if addresses is AddressMatch.SAME:
        return pair.metres <= MAX_SAME_ADDRESS_M or (
            pair.metres <= slack and not _in_two_towns(a, b)
        )
    if not pair.is_exact:
        is_supported = pair.same_phone or (
            pair.same_site and addresses is not AddressMatch.OTHER_STREET
        )
        is_supported |= addresses is AddressMatch.SAME_STREET and a.is_web and b.is_web
        return not addresses.differs and pair.metres <= slack and is_supported
    if not addresses.differs or pair.metres <= SAME_BUILDING_M:
        return pair.metres <= MAX_APART_M
    if addresses is AddressMatch.SAME_NUMBER:
        return pair.metres <= NEAR_M
    # A chain has one name and one site at many addresses.
    is_same_street = addresses is AddressMatch.OTHER_NUMBER and pair.metres <= MAX_APART_M
    return is_same_street and pair.same_phone and a.publisher != b.publisher


def _in_two_towns(a: Profile, b: Profile) -> bool:
    """Every town has a High Street. A suburb may be given for its town, but keeps its postcode."""
    if a.postcode and postcode_key(a.postcode) == postcode_key(b.postcode):
        return False
    return bool(a.city and b.city) and town_key(a.city) != town_key(b.city)


def _is_listed_twice(pair: Pair) -> bool:
    """Whoever lists two entries means two places, unless they plainly repeat each other."""
    a, b = pair.a, pair.b
    if a.closed != b.closed:
        return False
    if a.source == JUDGED_SOURCE and _is_supplied_twice(pair):
        return True
    if not (pair.same_name or pair.same_phone) or pair.other_phone:
        return False
    if a.is_web or a.source == SourceName.DIRECTORY:
        return pair.same_name and not pair.addresses.differs and pair.metres <= SAME_BUILDING_M
    if pair.addresses is AddressMatch.SAME and pair.same_phone and pair.same_kind:
        return not pair.overlap.lesser_rest
    # Mappers draw a shop and its building, or a school and its grounds.
    is_together = pair.metres <= SAME_BUILDING_M or pair.addresses is AddressMatch.SAME
    is_drawn_round = (a.outline or b.outline) and pair.metres <= FAR_M
    is_one_kind = not (a.tags and b.tags) or a.tags[0] in b.tags or b.tags[0] in a.tags
    is_one_spot = is_together or (is_drawn_round and not (a.tags and b.tags) and not a.is_minor)
    return pair.same_name and is_one_kind and bool(is_one_spot)


def _is_supplied_twice(pair: Pair) -> bool:
    """Overture often keeps two suppliers' records of one business, each under its own spelling."""
    a, b = pair.a, pair.b
    # The departments of a shop or a clinic share its phone and site, but not its main kind.
    is_alike = a.supplier != b.supplier and a.tags[:1] == b.tags[:1]
    if pair.same_name:
        is_alike = pair.same_kind or a.supplier != b.supplier
    if not is_alike:
        return False
    is_together = pair.metres <= SAME_BUILDING_M and not pair.addresses.differs
    if not (is_together or pair.addresses is AddressMatch.SAME):
        return False
    return pair.same_name or not pair.overlap.lesser_rest


def _is_own_page(pair: Pair) -> bool:
    """A site's pages name it in many ways. But a mall's site also has a page for each shop."""
    a, b = pair.a, pair.b
    if not (a.is_web or b.is_web) or pair.other_phone or pair.addresses.differs:
        return False
    if pair.addresses is AddressMatch.UNKNOWN and pair.is_exact and pair.metres > NEAR_M:
        return False
    if not (a.words and b.words):
        return pair.same_phone or pair.same_site
    if not pair.same_site or Authority.THIRD_PARTY in (a.authority, b.authority):
        return False
    is_one_publisher = a.publisher == b.publisher and pair.same_phone
    is_named = is_named_after(a.domain, a.name) or is_named_after(a.domain, b.name)
    return (is_one_publisher or is_named) and not (pair.overlap.shared and names_rule_out(pair))


def is_named_after(domain: str, name: str) -> bool:
    label = split_host(domain).label.replace("-", "")
    spelling = "".join(name_words(name))
    is_long = min(len(label), len(spelling)) >= MIN_HOST_CHARS
    return label == spelling or (
        is_long and fuzz.partial_ratio(label, spelling) >= MIN_HOST_SIMILARITY
    )
