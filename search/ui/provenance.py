"""Says what each source of a place gives, so that its page can name each source once."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import pgettext_lazy

from search.models import Listing
from search.places.place import DETAILS, Place
from search.sources.registry import credit_for

FIELD_LABELS = {
    "name": pgettext_lazy("given by a source", "name"),
    "address": pgettext_lazy("given by a source", "address"),
    "phone": pgettext_lazy("given by a source", "phone"),
    "url": pgettext_lazy("given by a source", "site"),
    "opening_hours": pgettext_lazy("given by a source", "hours"),
    "facts": pgettext_lazy("given by a source", "features"),
    "image": pgettext_lazy("given by a source", "picture"),
    "closed": pgettext_lazy("given by a source", "that it has closed"),
}


class Source(NamedTuple):
    credit: str
    fields: list[str]
    """These are the labels of the fields whose shown value it gives."""


class Provenance(NamedTuple):
    sources: list[Source]
    """The most trusted comes first."""
    unconfirmed: set[str]
    """These are the names of the fields that only unconfirmed pages give."""


def provenance(place: Place) -> Provenance:
    fields_by_credit: dict[str, list[str]] = {}
    for listing in place.credited:
        fields_by_credit[credit_for(listing)] = []
    unconfirmed = set()
    for name, label in FIELD_LABELS.items():
        listings = _listings_giving(place, name)
        if listings and all(map(place.is_unconfirmed, listings)):
            unconfirmed.add(name)
        for credit in dict.fromkeys(map(credit_for, listings)):
            fields_by_credit.setdefault(credit, []).append(str(label))
    sources = [Source(credit, fields) for credit, fields in fields_by_credit.items()]
    return Provenance(sources, unconfirmed)


def _listings_giving(place: Place, name: str) -> Sequence[Listing]:
    if name in DETAILS:
        decision = place.decision(name)
        return decision.listings if decision else []
    if name == "facts":
        listings = []
        for fact in place.facts:
            decision = place.decision(fact, is_fact=True)
            if decision:
                listings.append(decision.listings[0])
        return listings
    single = {"name": place.named_by, "address": place.addressed_by, "closed": place.closed_by}
    return list(filter(None, [single[name]]))
