"""Where each fact on a place's page is from."""

from collections.abc import Iterable
from typing import NamedTuple

from search.models import Listing
from search.places.place import DETAILS, Place
from search.sources.registry import credit_for


class FieldSources(NamedTuple):
    credits: list[str]
    is_confirmed: bool


def provenance(place: Place) -> dict[str, FieldSources]:
    """By the names of the place's fields. Its facts are together under "facts"."""
    facts = (found for name in place.facts if (found := place.decision(name, is_fact=True)))
    backers: dict[str, Iterable[Listing | None]] = {
        "name": [place.named_by],
        "address": [place.addressed_by],
        "closed": [place.closed_by],
        "facts": [found.listings[0] for found in facts],
        **{name: found.listings for name in DETAILS if (found := place.decision(name))},
    }
    listed = {name: list(filter(None, listings)) for name, listings in backers.items()}
    return {name: _of(place, listings) for name, listings in listed.items() if listings}


def _of(place: Place, listings: list[Listing]) -> FieldSources:
    credits = list(dict.fromkeys(map(credit_for, listings)))
    return FieldSources(credits, not all(map(place.is_unconfirmed, listings)))
