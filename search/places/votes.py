"""Decides one field of a place, by authority, agreement and age."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils import timezone

from extractors.html.urls import site_of
from search.models import Listing, SourceName
from search.places.trust import Standing

WEIGHTS = {Standing.OWNER: 5.0, Standing.DATASET: 2.0}
"""An owner's fresh page beats two data sets that agree, and one six years old loses to either."""
HALF_LIFE_YEARS = 4
UNDATED_YEARS = 0.5
MISSING = 0.1
"""What is left of the weight of a listing that its page no longer has."""


class Claim(NamedTuple):
    listing: Listing
    standing: Standing
    value: str


class Decision(NamedTuple):
    value: str
    listings: tuple[Listing, ...]
    """Those that give it, the most trusted first."""
    is_confirmed: bool


def decide(field: str, claims: Iterable[Claim]) -> Decision | None:
    """`claims` come most trusted first, which settles a tie."""
    agreeing: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        agreeing[gist(field, claim.value)].append(claim)
    if not agreeing:
        return None
    sides = list(agreeing.values())
    best = max(sides, key=_support) if len(sides) > 1 else sides[0]
    first = best[0]
    backers = (one.listing for one in best if one.standing or not first.standing)
    return Decision(first.value, tuple(backers), first.standing.is_confirmed)


def gist(field: str, value: str) -> str:
    """The same for two ways of writing one value."""
    if field == "url":
        return site_of(value)
    return "".join(character for character in value.casefold() if character not in " -().")


def _support(claims: list[Claim]) -> tuple[bool, float, Standing, float]:
    """The operator is always right, and no number of unconfirmed pages outweighs a data set."""
    voices: dict[str, float] = defaultdict(float)
    for listing, standing, _ in claims:
        voice = listing.site if listing.source == SourceName.WEB else listing.source
        voices[voice] = max(voices[voice], WEIGHTS.get(standing, 0) * _freshness(listing))
    first = claims[0]
    own_word = _freshness(first.listing) * first.listing.authority**2
    return first.standing is Standing.OPERATOR, sum(voices.values()), first.standing, own_word


def _freshness(listing: Listing) -> float:
    years = (
        (timezone.now().date() - listing.updated).days / 365 if listing.updated else UNDATED_YEARS
    )
    doubt = MISSING if listing.missing_since else 1 + min(listing.prominence, 0) / 2
    return float(doubt * 0.5 ** (max(years, 0) / HALF_LIFE_YEARS))
