"""Reads what binds listings together or keeps them apart, whatever the comparison says."""

from collections.abc import Collection, Mapping

from django.db.models import Exists, OuterRef, Q

from search.models import Listing, Ruling, SourceName, Tie
from search.places.identity.comparison import shipped_comparison
from search.places.identity.grouping import Rulings
from search.places.identity.profile import Profile

BATCH_SIZE = 5_000
"""SQLite limits the number of parameters in one query."""


class Bonds:
    """Gathers the operator's rulings and ties on the listings that are being grouped."""

    def __init__(self) -> None:
        rulings, ties = Ruling.objects.values("pk"), Tie.objects.values("pk")
        self._are_any = rulings.union(ties, all=True).exists()
        self._rulings: set[Ruling] = set()
        self._ties: set[Tie] = set()

    def follow(self, keys: Collection[str]) -> set[str]:
        """Notes the rulings and ties on these listings, and returns the keys that they bind."""
        bound: set[str] = set()
        if not self._are_any:
            return bound
        listed = list(keys)
        for start in range(0, len(listed), BATCH_SIZE):
            batch = listed[start : start + BATCH_SIZE]
            for ruling in Ruling.objects.filter(Q(first__in=batch) | Q(second__in=batch)):
                self._rulings.add(ruling)
                if ruling.same:
                    bound |= {ruling.first, ruling.second}
            for tie in Tie.objects.filter(Q(service__in=batch) | Q(key__in=batch)):
                self._ties.add(tie)
                bound |= {tie.service, tie.key}
        return bound

    def rulings(self, profiles: Mapping[str, Profile]) -> Rulings:
        """Returns what was noted. A tie counts as a ruling for one place, unless one parts it."""
        rulings = {}
        for tie in self._ties:
            service, listing = profiles.get(tie.service), profiles.get(tie.key)
            if service and listing and _still_holds(tie, service, listing):
                rulings[frozenset((tie.service, tie.key))] = True
        for ruling in self._rulings:
            rulings[frozenset((ruling.first, ruling.second))] = ruling.same
        return rulings


def _still_holds(tie: Tie, service: Profile, listing: Profile) -> bool:
    """A tie lapses when the listing tells of another business, as the next tenant's does."""
    are_alike = shipped_comparison().are_alike
    return are_alike(listing.name, tie.name) or are_alike(listing.name, service.name)


def bound_keys(dataset_id: str) -> set[str]:
    """Returns the keys that a ruling, a tie or a page's link binds to this data set's places.

    The other side may lie anywhere, and may have waited while the data set was away.
    """
    own = Listing.objects.filter(dataset=dataset_id)
    keys: set[str] = set()
    for column in ("first", "second"):
        rulings = Ruling.objects.filter(Exists(own.filter(key=OuterRef(column))))
        keys.update(rulings.values_list(column, flat=True))
    ties = Tie.objects.filter(Exists(own.filter(key=OuterRef("key"))))
    keys.update(ties.values_list("key", flat=True))
    pages = Listing.objects.filter(source=SourceName.WEB, dataset="")
    for column in ("anchor", "tied_to"):
        apart = own.filter(key=OuterRef(column)).exclude(place_id=OuterRef("place_id"))
        keys.update(pages.filter(Exists(apart)).values_list("key", flat=True))
    return keys
