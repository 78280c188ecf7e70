"""Keeps one site from filling a list by claiming door after door."""

from collections import Counter
from collections.abc import Sequence

from search.ranking.results import Match

MOST_OF_ONE_SITE = 10
"""A guide or a chain may well have this many in one search."""
KEPT_IN_RANK = 3


def without_crowding(order: list[int], matches: Sequence[Match]) -> list[int]:
    """Of very many results that rest on one unconfirmed site, all but the first few come last."""
    if len(order) <= MOST_OF_ONE_SITE:
        return order
    claims = Counter(match.sole_witness for match in matches)
    shown: Counter[str] = Counter()

    def is_excess(number: int) -> bool:
        site = matches[number].sole_witness
        shown[site] += 1
        return bool(site) and claims[site] > MOST_OF_ONE_SITE and shown[site] > KEPT_IN_RANK

    excess = {number for number in order if is_excess(number)}
    return sorted(order, key=excess.__contains__)
