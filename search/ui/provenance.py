"""Finds the sources of each field on a place's page."""

from collections.abc import Iterable
from typing import NamedTuple

from search.models import Listing
from search.places.place import DETAILS, Place
from search.sources.registry import credit_for


class FieldSources(NamedTuple):
    credits: list[str]
    is_confirmed: bool


def provenance(place: Place) -> dict[str, FieldSources]:
    """Returns the sources by the field's name. All the facts are together under "facts"."""
    fact_listings = []
    for name in place.facts:
        decision = place.decision(name, is_fact=True)
        if decision:
            fact_listings.append(decision.listings[0])
    by_field: dict[str, Iterable[Listing | None]] = {
        "name": [place.named_by],
        "address": [place.addressed_by],
        "closed": [place.closed_by],
        "facts": fact_listings,
    }
    for name in DETAILS:
        decision = place.decision(name)
        if decision:
            by_field[name] = decision.listings
    sources = {}
    for name, listings in by_field.items():
        present = list(filter(None, listings))
        if present:
            sources[name] = _field_sources(place, present)
    return sources


def _field_sources(place: Place, listings: list[Listing]) -> FieldSources:
    credits = list(dict.fromkeys(map(credit_for, listings)))
    return FieldSources(credits, not all(map(place.is_unconfirmed, listings)))
