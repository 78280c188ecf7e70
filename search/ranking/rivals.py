"""Of the results that seem to be one shop front or one stop, lets only the likeliest lead."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from gazetteer.names.comparison import AddressMatch, compare_addresses
from search.places.identity.names import name_words
from search.places.place import Place
from search.ranking.results import Match

MAX_RIVALS_M = 200
MAX_CORNER_M = 100
"""A corner house or a park has several addresses, up to this far apart."""
MAX_SAME_PIN_M = 6
MAX_SHOP_FRONT_M = 20
"""Without an address to compare, two pins must be this close."""
MAX_RIVALS = 3
"""More shops or practices of one kind at one address are the tenants of a building."""
BAND_DEGREES = 0.002
"""Rivals lie in the same band of latitude, or in adjoining ones."""


def lesser_rivals(matches: Sequence[Match]) -> set[Match]:
    """Returns the matches that have a likelier rival among the others."""
    if not any(match.place.judgement.is_judged for match in matches):
        matches = [match for match in matches if match.place.icon == "transport"]
    leaders: dict[int, list[Match]] = defaultdict(list)
    lesser = set()
    followers: dict[Match, Match] = {}
    for match in sorted(matches, key=_likelihood, reverse=True):
        place = match.place
        band = round(place.point.lat / BAND_DEGREES)
        for leader in leaders[band - 1] + leaders[band] + leaders[band + 1]:
            if not _are_comparable(leader, match):
                continue
            if _is_repeat(leader.place, place):
                lesser.add(match)
                break
            if place.judgement.is_judged and _share_shop_front(leader.place, place):
                followers[match] = leader
                break
        else:
            leaders[band].append(match)
    follower_counts = Counter(followers.values())
    for follower, leader in followers.items():
        if follower_counts[leader] < MAX_RIVALS or follower.place.kinds[0].landmark:
            lesser.add(follower)
    return lesser


def _likelihood(match: Match) -> tuple[float, date, str]:
    place = match.place
    return match.content.score * place.judgement.belief, place.updated or date.min, place.id


def _are_comparable(leader: Match, match: Match) -> bool:
    is_judged = leader.place.judgement.is_judged or match.place.judgement.is_judged
    if not (is_judged or match.place.icon == "transport"):
        return False  # Mappers list a place once, but for the parts of a station.
    if match.ties or match.content.name_similarity > leader.content.name_similarity:
        return False
    if not (leader.place.confirmed and leader.content.in_head):
        return False
    return leader.place.point.distance_to(match.place.point) <= MAX_RIVALS_M


def _is_repeat(first: Place, second: Place) -> bool:
    """Tells whether they have one name, and nothing to tell them apart."""
    if not (first.named_by and second.named_by) or first.icon != second.icon:
        return False
    if name_words(first.name) != name_words(second.name):
        return False
    if first.point.distance_to(second.point) <= MAX_CORNER_M:
        return True
    return not compare_addresses(first.address, second.address).differs


def _share_shop_front(first: Place, second: Place) -> bool:
    if set(first.kinds).isdisjoint(second.kinds):
        return False
    addresses = compare_addresses(first.address, second.address)
    if addresses is AddressMatch.SAME or (first.phone and first.phone == second.phone):
        return True
    metres = first.point.distance_to(second.point)
    is_park = first.icon == "nature" and name_words(first.name)[-1:] == name_words(second.name)[-1:]
    if addresses is AddressMatch.SAME_NUMBER or is_park:
        return metres <= MAX_CORNER_M
    return metres <= (MAX_SAME_PIN_M if addresses.differs else MAX_SHOP_FRONT_M)
