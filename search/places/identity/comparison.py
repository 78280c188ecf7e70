"""One score for any two listings: the log odds that they tell of one place.

Logistic regression weighs the evidence. The rules around it cover what labelled pairs of two
suppliers' records cannot teach: rough pins, outlines, web pages, and two entries of one list.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf, log1p
from pathlib import Path
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from extractors.html.urls import split_host
from gazetteer.names.comparison import AddressMatch, compare_addresses
from gazetteer.names.keys import postcode_key, town_key
from search.models import Authority, SourceName
from search.places.identity.names import Overlap, Rarity, name_words, numbers_differ
from search.places.identity.profile import Profile

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
FORMAT = 1

APART = -inf
SAME_BUILDING_M = 30
"""A corner house has two addresses."""
NEXT_DOOR_M, DOWN_THE_STREET_M = 50, 120
"""Distance begins to count at the first, and counts in full at the second."""
REACH_M = 250
"""Exact pins that are farther apart need the same door, or an outline."""
SAME_DOOR_M = 1_000
DOUBTFUL_STEP_M = 30
CLOSING_DOUBT = 1.0
"""A business that is wrongly joined to a closed one leaves search."""
BY_ITS_SITE = 0.1
"""The score of a page that is known by its site and door, whatever it calls itself."""
SHORTEST_HOST, NAMED_IN_HOST = 4, 80


@dataclass(frozen=True)
class Pair:
    a: Profile
    b: Profile
    rarity: Rarity

    @cached_property
    def doors(self) -> AddressMatch:
        return compare_addresses(self.a, self.b)

    @cached_property
    def metres(self) -> float:
        """0 where one lies inside the other."""
        return 0 if self.a.holds(self.b) or self.b.holds(self.a) else self.a.metres_to(self.b)

    @cached_property
    def overlap(self) -> Overlap:
        a, b = self.a, self.b
        local = {word for text in (a.city, b.city, a.street, b.street) for word in name_words(text)}
        found = self.rarity.overlap(_unimplied(a, b), _unimplied(b, a), local)
        is_same = self.is_translated and not numbers_differ(found.rests)
        return Overlap(max(found.shared, 1), 0, 0, ([], [])) if is_same else found

    @property
    def same_name(self) -> bool:
        return "".join(self.a.words) == "".join(self.b.words)

    @property
    def is_translated(self) -> bool:
        """One's name is among the other's other names."""
        a, b = self.a, self.b
        is_among = "".join(a.words) in b.spellings or "".join(b.words) in a.spellings
        return is_among and not self.same_name

    @property
    def same_phone(self) -> bool:
        return bool(self.a.phone) and self.a.number == self.b.number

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
    def may_differ(self) -> bool:
        """Whether another phone or site counts. A page must not earn a card by changing those."""
        return not (self.a.is_web or self.b.is_web) or self.a.voice == self.b.voice

    @property
    def is_exact(self) -> bool:
        return self.a.is_exact and self.b.is_exact


@dataclass(frozen=True, slots=True)
class Comparison:
    weights: Mapping[str, float]
    rarity: Rarity

    def score(self, a: Profile, b: Profile) -> float:
        """Above 0 for one place."""
        pair = Pair(a, b, self.rarity)
        if not may_be_one(pair):
            return APART
        by_site = BY_ITS_SITE if _is_its_page(pair) else APART
        if not (a.words and b.words) or names_rule_out(pair):
            return by_site
        odds = sum(self.weights[name] * value for name, value in evidence(pair).items())
        return max(odds - _doubt(pair), by_site)


@cache
def shipped_comparison() -> Comparison:
    stored = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    counts = {word: int(n) for n, words in stored["words"].items() for word in words.split()}
    return Comparison(stored["weights"], Rarity(counts))


def evidence(pair: Pair) -> dict[str, float]:
    a, b, doors = pair.a, pair.b, pair.doors
    shared, lesser, greater, rests = pair.overlap
    # "Alko Hakaniemi" is named after the square. "Alko" and "Alko Hakaniemi" are one shop.
    leading = (
        one.words[0] for one, rest in zip((a, b), rests, strict=True) if one.words[0] in rest
    )
    lead = max(map(pair.rarity.of, leading), default=0)
    is_unbacked = not (pair.same_phone or pair.same_site)
    other_tags = bool(a.tags and b.tags) and not pair.same_kind
    same_name = pair.same_name or pair.is_translated
    disputable = pair.may_differ
    paths = {urlsplit(one.url).path.strip("/") for one in (a, b)} if pair.same_site else set()
    distance = pair.metres if pair.is_exact else DOWN_THE_STREET_M
    far = (
        0
        if doors is AddressMatch.SAME
        else (distance - NEXT_DOOR_M) / (DOWN_THE_STREET_M - NEXT_DOOR_M)
    )
    return {
        "prior": 1,
        "same name": same_name,
        "shared words": log1p(shared),
        "share of the shorter name": shared / (shared + lesser or 1),
        "each has words of its own": min(lesser / 0.4, 1),
        "the words of its own": log1p(lesser),
        "the words added": log1p(greater),
        "a word of its own first": lead,
        "words added, with nothing to back them": log1p(greater) * is_unbacked,
        "same door": doors is AddressMatch.SAME,
        "other door": doors.differs,
        "other street": doors is AddressMatch.OTHER_STREET,
        "far": max(far, 0),
        "same phone": pair.same_phone,
        "other phone": pair.other_phone and disputable,
        "same site": pair.same_site,
        "other site": bool(a.domain and b.domain) and not pair.same_site and disputable,
        "other page": len(paths) == 2 and "" not in paths and disputable and not same_name,
        "same kind": pair.same_kind,
        "other kind": other_tags or pair.other_kind,
        "other kind and name, with nothing to back them": (
            (other_tags or pair.other_kind) and is_unbacked and not pair.same_name
        ),
    }


def _doubt(pair: Pair) -> float:
    """What the labelled pairs do not have: closed places, and those more than a block apart."""
    is_adrift = pair.is_exact and not (pair.doors is AddressMatch.SAME or pair.same_phone)
    beyond = max(pair.metres - DOWN_THE_STREET_M, 0) if is_adrift else 0
    return beyond / DOUBTFUL_STEP_M + CLOSING_DOUBT * (pair.a.closed != pair.b.closed)


def may_be_one(pair: Pair) -> bool:
    a, b = pair.a, pair.b
    if not _stand_together(pair):
        return False
    if a.is_minor or b.is_minor:
        is_unknown = not (a.tags and b.tags) and (pair.same_phone or pair.same_site)
        if not (is_unknown or (a.tags[:1] == b.tags[:1] and pair.metres <= NEXT_DOOR_M)):
            return False
    return a.lists.isdisjoint(b.lists) or _is_listed_twice(pair)


def names_rule_out(pair: Pair) -> bool:
    """ "Hotel Aurora" and "Restaurant Aurora" share a house and a phone, and are two places."""
    rests = pair.overlap.rests
    if numbers_differ(rests):
        return True
    named = [{kind.icon for kind in pair.a.kinds_in(" ".join(rest))} for rest in rests]
    first, second = named[0] or pair.a.families, named[1] or pair.b.families
    is_told_apart = all(named) or (any(named) and pair.other_kind and not pair.same_phone)
    return is_told_apart and first.isdisjoint(second)


def _unimplied(profile: Profile, other: Profile) -> tuple[str, ...]:
    """Its words, without those that only say what the other is: "Ristorante" of a restaurant."""
    kept = (
        word
        for word in profile.words
        if word in other.words or other.kinds.isdisjoint(profile.kinds_in(word)[:1])
    )
    return tuple(kept) or profile.words


def _stand_together(pair: Pair) -> bool:
    a, b, doors = pair.a, pair.b, pair.doors
    slack = a.uncertainty_m + b.uncertainty_m
    if doors is AddressMatch.SAME:
        return pair.metres <= SAME_DOOR_M or (pair.metres <= slack and not _in_two_towns(a, b))
    if not pair.is_exact:
        is_vouched = pair.same_phone or (pair.same_site and doors is not AddressMatch.OTHER_STREET)
        is_vouched |= doors is AddressMatch.SAME_STREET and a.is_web and b.is_web
        return not doors.differs and pair.metres <= slack and is_vouched
    if not doors.differs or pair.metres <= SAME_BUILDING_M:
        return pair.metres <= REACH_M
    if doors is AddressMatch.SAME_NUMBER:
        return pair.metres <= NEXT_DOOR_M
    # A chain has one name and one site at many doors.
    is_same_street = doors is AddressMatch.OTHER_NUMBER and pair.metres <= REACH_M
    return is_same_street and pair.same_phone and a.voice != b.voice


def _in_two_towns(a: Profile, b: Profile) -> bool:
    """Every town has a High Street. A suburb may be given for its town, but keeps its postcode."""
    if a.postcode and postcode_key(a.postcode) == postcode_key(b.postcode):
        return False
    return bool(a.city and b.city) and town_key(a.city) != town_key(b.city)


def _is_listed_twice(pair: Pair) -> bool:
    """Whoever lists two entries means two places, unless they plainly repeat each other."""
    a, b = pair.a, pair.b
    if a.closed != b.closed or pair.other_phone:
        return False
    if a.is_web or a.source == SourceName.DIRECTORY:
        return pair.same_name and not pair.doors.differs and pair.metres <= SAME_BUILDING_M
    if pair.doors is AddressMatch.SAME and pair.same_phone and pair.same_kind:
        return not pair.overlap.lesser_rest
    # Mappers draw a shop and its building, or a school and its grounds.
    is_together = pair.metres <= SAME_BUILDING_M or pair.doors is AddressMatch.SAME
    is_drawn_round = (a.outline or b.outline) and pair.metres <= DOWN_THE_STREET_M
    is_one_kind = not (a.tags and b.tags) or a.tags[0] in b.tags or b.tags[0] in a.tags
    is_one_spot = is_together or (is_drawn_round and not (a.tags and b.tags) and not a.is_minor)
    return pair.same_name and is_one_kind and bool(is_one_spot)


def _is_its_page(pair: Pair) -> bool:
    """A site's pages name it in many ways. But a mall's site also has a page for each shop."""
    a, b = pair.a, pair.b
    if not (a.is_web or b.is_web) or pair.other_phone or pair.doors.differs:
        return False
    if pair.doors is AddressMatch.UNKNOWN and pair.is_exact and pair.metres > NEXT_DOOR_M:
        return False
    if not (a.words and b.words):
        return pair.same_phone or pair.same_site
    if not pair.same_site or Authority.THIRD_PARTY in (a.authority, b.authority):
        return False
    is_one_voice = a.voice == b.voice and pair.same_phone
    is_named = is_named_after(a.domain, a.name) or is_named_after(a.domain, b.name)
    return (is_one_voice or is_named) and not (pair.overlap.shared and names_rule_out(pair))


def is_named_after(domain: str, name: str) -> bool:
    label = split_host(domain).label.replace("-", "")
    spelling = "".join(name_words(name))
    is_long = min(len(label), len(spelling)) >= SHORTEST_HOST
    return label == spelling or (is_long and fuzz.partial_ratio(label, spelling) >= NAMED_IN_HOST)
