"""One real place, as all its listings together tell of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.utils import timezone

from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision
from gazetteer.names.formatting import format_address
from search.models import Authority, Listing, SourceName
from search.query.kinds import Kind, kinds_of

FADING_TIME = timedelta(days=7)
"""A page that is down for a weekend should come back as it was."""
PRESENCE_WHEN_MISSED = 0.5


@dataclass(frozen=True, eq=False)
class Place:
    id: str
    listings: tuple[Listing, ...]
    """Most trusted first."""

    @classmethod
    def of(cls, listings: Iterable[Listing]) -> "Place":
        trusted = sorted(listings, key=_trust)
        return cls(trusted[0].place_id, tuple(trusted))

    @cached_property
    def name(self) -> str:
        """Where a site's pages name it differently, the name that most of them give."""
        named = [listing for listing in self.listings if listing.name]
        peers = Counter(other.name for other in named if other.authority == named[0].authority)
        return peers.most_common(1)[0][0] if peers else self.address_text

    @cached_property
    def address(self) -> Address:
        with_street = (listing for listing in self.listings if listing.street)
        return next(with_street, self.listings[0]).address

    @cached_property
    def address_text(self) -> str:
        return format_address(self.address)

    @cached_property
    def point(self) -> Point:
        return self._best_pinned.point

    @cached_property
    def precision(self) -> Precision:
        return Precision(self._best_pinned.precision)

    @property
    def url(self) -> str | None:
        return self._first("url")

    @property
    def image(self) -> str | None:
        """The picture at its source. `pictures.picture_path` gives the one to show."""
        return self._first("image")

    @property
    def logo(self) -> str | None:
        return self._first("logo")

    @property
    def phone(self) -> str | None:
        return self._first("phone")

    @cached_property
    def opening_hours(self) -> str | None:
        return self._first("opening_hours")

    @cached_property
    def categories(self) -> list[str]:
        return (self._first("categories") or "").split()

    @cached_property
    def facts(self) -> dict[str, str]:
        return {name: value for one in reversed(self.listings) for name, value in one.facts.items()}

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return kinds_of(self._first("categories") or "", self.name)

    @property
    def icon(self) -> str:
        """A table's name in kinds.toml, or "post" or "place"."""
        return "post" if self.is_post else next((kind.icon for kind in self.kinds), "place")

    @cached_property
    def updated(self) -> date | None:
        return max((listing.updated for listing in self.listings if listing.updated), default=None)

    @cached_property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(str(listing.source) for listing in self.listings))

    @property
    def is_post(self) -> bool:
        return self.listings[0].source == SourceName.POST

    @cached_property
    def _best_pinned(self) -> Listing:
        if self.listings[0].authority == Authority.OPERATOR:
            return self.listings[0]
        return min(self.listings, key=lambda one: Precision(one.precision).vagueness)

    def _first(self, field: str) -> str | None:
        return next(filter(None, (getattr(listing, field) for listing in self.listings)), None)


def presence(listing: Listing) -> float:
    """1 while its page names it; from when that is missed, it fades to 0."""
    if listing.missing_since is None:
        return 1.0
    faded = (timezone.now() - listing.missing_since) / FADING_TIME
    return PRESENCE_WHEN_MISSED * max(0.0, 1 - faded)


def _trust(listing: Listing) -> tuple[bool, int, int, str]:
    # Of one site's pages, the one with the shortest address is nearest to its home page.
    return listing.missing_since is not None, -listing.authority, len(listing.url), listing.key
