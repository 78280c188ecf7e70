"""Keeps what only unconfirmed pages claim from taking the lead of a list. See docs/trust.md.

A result is never dropped. It only comes after the results that it must yield to.
"""

from collections import Counter
from collections.abc import Iterable

from search.ranking.impostors import Namesakes
from search.ranking.network import Tie
from search.ranking.results import Match, Result
from search.request import Sort

MIN_FLOOD_RESULTS = 10
"""A site with this many unconfirmed results in one search floods it."""
MAX_KEPT_OF_FLOOD = 3
MIN_LISTED_RESULTS = 3
"""Sites with several results each yield when they have this many together."""
MAX_UNCONFIRMED_IN_A_ROW = 2
MAX_DETOUR_M = 5_000
"""A confirmed place that is this much farther is no substitute for an unconfirmed one."""
MIN_SHARE_OF_CONTENT_SCORE = 0.72
"""A match with less of another's content score is the worse answer to the words."""


def flooding_sites(matches: Iterable[Match]) -> set[str]:
    totals = _totals_by_site(matches)
    return {site for site in totals if totals[site] >= MIN_FLOOD_RESULTS}


def without_crowding(results: list[Result], sort: Sort) -> list[Result]:
    """Moves each unconfirmed result behind those that it yields to."""
    totals = _totals_by_site(result.match for result in results)
    if not totals:
        return results
    floods = flooding_sites(result.match for result in results)
    kept, surplus = _split_off_surplus(results, floods)
    has_lists = sum(count for count in totals.values() if count > 1) >= MIN_LISTED_RESULTS
    confirmed = [result for result in kept if not result.match.unconfirmed_site]
    outside_floods = [result for result in kept if result.match.unconfirmed_site not in floods]
    namesakes = Namesakes(kept)

    ranks = {result.match: rank for rank, result in enumerate(kept)}
    positions = {}
    singles = 0
    for result in kept:
        site = result.match.unconfirmed_site
        leaders = []
        if site in floods:
            leaders = [other for other in outside_floods if _is_as_good(other.match, result.match)]
        elif site and sort is Sort.BEST:
            leaders = _substitutes(result, confirmed)
            if not (has_lists and totals[site] > 1):
                leaders = leaders[: singles // MAX_UNCONFIRMED_IN_A_ROW]
                singles += 1
        leaders += namesakes.imitated_by(result)
        own_rank = ranks[result.match]
        last_rank = max((ranks[leader.match] for leader in leaders), default=own_rank)
        if last_rank <= own_rank or Tie.SAVED in result.match.ties:
            positions[result.match] = (own_rank, False, own_rank)
        else:
            positions[result.match] = (last_rank, True, own_rank)
    return sorted(kept, key=lambda result: positions[result.match]) + surplus


def _totals_by_site(matches: Iterable[Match]) -> Counter[str]:
    return Counter(match.unconfirmed_site for match in matches if match.unconfirmed_site)


def _split_off_surplus(
    results: list[Result], floods: set[str]
) -> tuple[list[Result], list[Result]]:
    """Returns the results without all but the first few of each flood, and then that rest."""
    seen: Counter[str] = Counter()
    kept, surplus = [], []
    for result in results:
        site = result.match.unconfirmed_site
        seen[site] += 1
        if site in floods and seen[site] > MAX_KEPT_OF_FLOOD:
            surplus.append(result)
        else:
            kept.append(result)
    return kept, surplus


def _substitutes(result: Result, confirmed: list[Result]) -> list[Result]:
    """Returns the confirmed results that answer about as well, and are not much farther."""
    substitutes = []
    for other in confirmed:
        is_near = other.distance_m <= result.distance_m + MAX_DETOUR_M
        lists_as_much = other.match.content.precedence >= result.match.content.precedence
        if is_near and lists_as_much and _is_as_good(other.match, result.match):
            substitutes.append(other)
    return substitutes


def _is_as_good(other: Match, match: Match) -> bool:
    """Tells whether the other match answers the same words about as well."""
    if other.content.score < MIN_SHARE_OF_CONTENT_SCORE * match.content.score:
        return False
    if other.place.judgement.doubts or other.query != match.query:
        return False
    return not match.is_better_named_than(other)
