"""Keeps one site from filling a list by claiming many addresses."""

from collections import Counter

from search.ranking.results import Result

MAX_RESULTS_OF_ONE_SITE = 10
"""A guide or a chain may well have this many in one search."""
MAX_KEPT_IN_RANK = 3


def without_crowding(results: list[Result]) -> list[Result]:
    """If too many results rest on one unconfirmed site, moves all but a few of them to the end."""
    if len(results) <= MAX_RESULTS_OF_ONE_SITE:
        return results
    totals = Counter(result.match.unconfirmed_site for result in results)
    seen: Counter[str] = Counter()
    kept, demoted = [], []
    for result in results:
        site = result.match.unconfirmed_site
        seen[site] += 1
        if site and totals[site] > MAX_RESULTS_OF_ONE_SITE and seen[site] > MAX_KEPT_IN_RANK:
            demoted.append(result)
        else:
            kept.append(result)
    return kept + demoted
