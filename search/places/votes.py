"""Decides one field of a place, by authority, agreement and age."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from django.utils import timezone

from extractors.html.urls import site_of
from gazetteer.current import current_gazetteer
from search.models import Listing, SourceName
from search.places.belief.judgement import own_belief
from search.places.trust import TrustLevel

WEIGHTS = {TrustLevel.OWNER: 5.0, TrustLevel.DATASET: 2.0}
"""An owner's fresh page beats two data sets that agree, and one six years old loses to either."""
HALF_LIFE_YEARS = 4
ASSUMED_AGE_YEARS = 0.5
"""A listing without a date is taken to have been this old when it was read."""
MISSING_WEIGHT_FACTOR = 0.1
"""This share of its weight is left to a listing that its page no longer has."""


class Claim(NamedTuple):
    listing: Listing
    trust_level: TrustLevel
    value: str


class Decision(NamedTuple):
    value: str
    listings: tuple[Listing, ...]
    """These listings give the value. The most trusted comes first."""
    is_confirmed: bool


def decide(field: str, claims: Iterable[Claim]) -> Decision | None:
    """Returns the best supported value. Give the most trusted claims first: that settles a tie."""
    agreeing: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        agreeing[normalise_value(field, claim.value)].append(claim)
    if not agreeing:
        return None
    groups = list(agreeing.values())
    best = groups[0]
    if len(groups) > 1:
        best = max(groups, key=_support)
    first = best[0]
    supporters = []
    for claim in best:
        # An untrusted page is not credited for repeating what a trusted listing says.
        if claim.trust_level or not first.trust_level:
            supporters.append(claim.listing)
    return Decision(first.value, tuple(supporters), first.trust_level.is_confirmed)


def normalise_value(field: str, value: str) -> str:
    """Returns a form that is the same for all ways of writing one value."""
    if field == "url":
        return site_of(value)
    return re.sub(r"[ ().-]", "", value.casefold())


def _support(claims: list[Claim]) -> tuple[bool, float, TrustLevel, float]:
    """Returns a sort key for claims that agree. Each site or data source votes once.

    The operator always wins, and no number of unconfirmed pages outweighs a data set.
    """
    votes: dict[str, float] = defaultdict(float)
    for listing, level, _ in claims:
        voter = listing.site if listing.source == SourceName.WEB else listing.source
        weight = WEIGHTS.get(level, 0) * _freshness(listing)
        votes[voter] = max(votes[voter], weight)
    first = claims[0]
    tie_breaker = _freshness(first.listing) * first.listing.authority**2
    return (
        first.trust_level is TrustLevel.OPERATOR,
        sum(votes.values()),
        first.trust_level,
        tie_breaker,
    )


def _freshness(listing: Listing) -> float:
    """Returns a weight up to 1 that falls with the listing's age, and with doubt about it."""
    confidence = (1 + own_belief(listing)) / 2
    if listing.missing_since:
        confidence = MISSING_WEIGHT_FACTOR
    return float(confidence * 0.5 ** (_age_years(listing) / HALF_LIFE_YEARS))


def _age_years(listing: Listing) -> float:
    """All listings age alike, dated or not, so time alone never turns a vote that is stored."""
    if listing.updated:
        return _years_since(listing.updated)
    return ASSUMED_AGE_YEARS + _years_since(_read_at(listing).date())


def _read_at(listing: Listing) -> datetime:
    if listing.dataset:
        for dataset in current_gazetteer().datasets:
            if dataset.id == listing.dataset:
                return dataset.loaded
    return listing.seen_at or listing.first_seen or timezone.now()


def _years_since(day: date) -> float:
    return max((timezone.now().date() - day).days, 0) / 365
