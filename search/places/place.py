"""One real place, as all its listings together tell of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.text import capfirst
from django.utils.translation import get_language

from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision
from gazetteer.names.comparison import compare_addresses
from gazetteer.names.formatting import format_address
from search.models import Authority, Listing, SourceName
from search.places.terms import tags_of
from search.places.trust import Standing, standings
from search.places.votes import Claim, Decision, decide, gist
from search.query.kinds import Kind, kinds_tagged

FADING_TIME = timedelta(days=7)
"""A page that is down for a weekend should come back as it was."""
PRESENCE_WHEN_MISSED = 0.5
SURVEYED = "osm"
"""Of the data sets, this one's names, kinds and pins were noted on the spot."""
DETAILS = ("phone", "url", "opening_hours", "image", "logo")
"""The fields that are decided by vote."""

Cancelled = Collection[tuple[str, str]]
"""Fields and the values that they may not have."""


@dataclass(frozen=True, eq=False)
class Place:
    id: str
    listings: tuple[Listing, ...]
    """Most trusted first. A stranger's may say anything, so take facts from the place itself."""
    standings: Mapping[str, Standing]
    cancelled: Cancelled = ()
    """Each value as its `gist`."""
    _decisions: dict[str, Decision | None] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, listings: Iterable[Listing], cancelled: Cancelled = ()) -> "Place":
        listings = list(listings)
        if len(listings) == 1 and not cancelled and listings[0].authority == Authority.MAP:
            [only] = listings  # As most are.
            return cls(only.place_id, (only,), {only.key: Standing.DATASET})
        # Where two data sets have one entry, the last loaded speaks.
        latest = list({one.key: one for one in sorted(listings, key=lambda o: o.pk or 0)}.values())
        gists = {(name, gist(name, value)) for name, value in cancelled}
        found = standings(latest, {site for name, site in gists if name == "url"})
        # A site that was crawled for its link has nothing to say once that link is gone.
        latest = [one for one in latest if found[one.key] or not one.anchor]
        latest.sort(key=lambda one: _trust(one, found[one.key]))
        return cls(latest[0].place_id, tuple(latest), found, gists)

    def standing(self, listing: Listing) -> Standing:
        return self.standings.get(listing.key, Standing.STRANGER)

    def is_owners(self, listing: Listing) -> bool:
        """Whether it is from a site that something independent ties to the place."""
        return self.standing(listing) is Standing.OWNER

    def is_own_page(self, listing: Listing) -> bool:
        """Whether a link to the place may lead to this listing's page, and not to `url`."""
        link = self.decision("url")
        is_own = listing.source == SourceName.WEB and listing.authority == Authority.OWNER
        if not (link and is_own and any(one is listing for one in link.listings)):
            return False
        return bool(listing.anchor) or self.standing(link.listings[0]) is not Standing.OPERATOR

    def without_strangers(self) -> "Place":
        return Place(self.id, tuple(self._believed), self.standings, self.cancelled)

    def is_unconfirmed(self, listing: Listing) -> bool:
        return not self.standing(listing).is_confirmed

    @cached_property
    def confirmed(self) -> bool:
        """Whether anything but pages says that it exists."""
        return any(standing.is_confirmed for standing in self.standings.values())

    @property
    def name(self) -> str:
        """What has none goes by its kind and operator, in the user's language."""
        if self.named_by or not self.kinds:
            return self.named_by.name if self.named_by else self.address_text
        label, operator = self.kinds[0].label(get_language() or "en"), self.facts.get("operator")
        return str(capfirst(f"{label} ({operator})" if operator else label))

    @cached_property
    def named_by(self) -> Listing | None:
        """Where a site's pages name it differently, one with the name that most of them give."""
        named = [listing for listing in self._describers if listing.name]
        if len(named) < 2 or named[0].source != SourceName.WEB:
            return next(iter(named), None)
        peers = Counter(other.name for other in named if other.site == named[0].site)
        return max(named, key=lambda listing: peers[listing.name])

    @cached_property
    def address(self) -> Address:
        return self.addressed_by.address

    @cached_property
    def addressed_by(self) -> Listing:
        if len(self.listings) == 1:
            return self.listings[0]
        if self._new_premises:
            return self._new_premises
        strangers = (one for one in self.listings if not self.standing(one))
        with_street = [one for one in (*self._describers, *strangers) if one.street]
        first = next(iter(with_street), self._describers[0])
        if len(with_street) < 2 or self.standing(first) is not Standing.DATASET:
            return first
        # A map seldom gives the postcode, and may leave out the number.
        fuller = (
            one
            for one in with_street
            if self.standing(one) and not compare_addresses(first, one).differs
        )
        return max(fuller, key=lambda one: (bool(one.housenumber), bool(one.postcode)))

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
        return self._value("url")

    @property
    def image(self) -> str | None:
        """The picture at its source. `pictures.picture_path` gives the one to show."""
        return self._value("image")

    @property
    def logo(self) -> str | None:
        return self._value("logo")

    @property
    def phone(self) -> str | None:
        return self._value("phone")

    @property
    def opening_hours(self) -> str | None:
        return self._value("opening_hours")

    @cached_property
    def categories(self) -> list[str]:
        return next((one.categories.split() for one in self._describers if one.categories), [])

    @property
    def described_by(self) -> Listing:
        """The most trusted listing that has any text."""
        return next((listing for listing in self.listings if listing.passages), self.listings[0])

    @cached_property
    def facts(self) -> dict[str, str]:
        if len(self.listings) == 1 and not self.cancelled:
            return dict(self.listings[0].facts)
        names = dict.fromkeys(name for listing in self.listings for name in listing.facts)
        return {name: found.value for name in names if (found := self.decision(name, True))}

    @cached_property
    def tags(self) -> str:
        """What any of its sources says that it is, or else what its name suggests."""
        if len(self.listings) == 1:
            return tags_of(self.listings[0])
        declared = " ".join([*self.categories, *(one.categories for one in self._believed)]).split()
        guessed = filter(None, map(tags_of, self._describers))
        return " ".join(dict.fromkeys(declared)) or next(guessed, "")

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return kinds_tagged(self.tags)

    @cached_property
    def is_minor(self) -> bool:
        return bool(self.kinds) and self.kinds[0].minor

    @cached_property
    def prominence(self) -> float:
        """Any source's sign of fame counts, and a doubt only if they all have one."""
        return max(listing.prominence for listing in self._believed)

    @property
    def icon(self) -> str:
        """A table's name in kinds.toml, or "post" or "place"."""
        return "post" if self.is_post else next((kind.icon for kind in self.kinds), "place")

    @cached_property
    def updated(self) -> date | None:
        return max((listing.updated for listing in self._believed if listing.updated), default=None)

    @cached_property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(str(listing.source) for listing in self.listings))

    @property
    def is_post(self) -> bool:
        return self.listings[0].source == SourceName.POST

    @property
    def is_spot(self) -> bool:
        """An address or a position, which is not stored, and cannot be saved or reported."""
        return self.listings[0].source == SourceName.GAZETTEER

    @property
    def closed(self) -> bool:
        return self.closed_by is not None

    @cached_property
    def closed_by(self) -> Listing | None:
        """A source that says nothing of closing may only be slow to hear of it."""
        if ("closed", "yes") in self.cancelled:
            return None
        said = (one for one in self._believed if one.closed and not one.missing_since)
        return next((one for one in said if not self._is_outdated(one)), None)

    def decision(self, name: str, is_fact: bool = False) -> Decision | None:
        """Of one of the `DETAILS`, or of a fact."""
        label = f"fact {name}" if is_fact else name
        if label not in self._decisions:
            claims = (
                Claim(one, self.standing(one), value)
                for one in self.listings
                if (value := one.facts.get(name) if is_fact else getattr(one, name))
                and (self.standing(one) or _is_harmless(name, value, is_fact))
                and not (self.cancelled and (name, gist(name, value)) in self.cancelled)
            )
            self._decisions[label] = decide(name, claims)
        return self._decisions[label]

    @cached_property
    def unconfirmed(self) -> list[str]:
        """The fields and facts that rest on unconfirmed pages alone."""
        if all(standing.is_confirmed for standing in self.standings.values()):
            return []
        told = {"name": self.named_by, "address": self.addressed_by}
        decided = {name: self.decision(name) for name in DETAILS}
        decided |= {f"facts.{name}": self.decision(name, True) for name in self.facts}
        return [
            *(name for name, listing in told.items() if listing and self.is_unconfirmed(listing)),
            *(name for name, found in decided.items() if found and not found.is_confirmed),
        ]

    @cached_property
    def _believed(self) -> list[Listing]:
        return [listing for listing in self.listings if self.standing(listing)]

    @cached_property
    def _describers(self) -> list[Listing]:
        """In the order that they say what and where it is, which records do better than pages."""
        if len(self.listings) == 1:
            return list(self.listings)
        own = [listing for listing in self._believed if not listing.anchor] or self._believed
        return sorted(
            own,
            key=lambda one: (
                self.standing(one) is not Standing.OPERATOR,
                one.source != SURVEYED,
                one.source == SourceName.WEB,
            ),
        )

    @cached_property
    def _new_premises(self) -> Listing | None:
        """The page that tells where it has moved to."""
        moved = (one for one in self._believed if one.tied_to and not one.closed)
        found = next(moved, None)
        is_overruled = self.standing(self._describers[0]) is Standing.OPERATOR
        return None if is_overruled or (found and found.missing_since) else found

    @cached_property
    def _best_pinned(self) -> Listing:
        if len(self.listings) == 1:
            return self.listings[0]
        first = self._describers[0]
        if self._new_premises or self.standing(first) is Standing.OPERATOR:
            return self._new_premises or first
        return min(self._describers, key=lambda one: Precision(one.precision).vagueness)

    def _is_outdated(self, closing: Listing) -> bool:
        """By the operator, by a move, or by someone who has looked since."""
        if self._new_premises and self._new_premises.point != closing.point:
            return True
        for one in self._believed:
            has_looked = one.source == SURVEYED or self.is_owners(one)
            is_later = one.updated and closing.updated and one.updated > closing.updated
            is_other = one.site != closing.site or one.source != closing.source
            if not one.closed and (
                self.standing(one) is Standing.OPERATOR
                or (has_looked and is_later and is_other and not self.is_owners(closing))
            ):
                return True
        return False

    def _value(self, name: str) -> str | None:
        if len(self.listings) == 1 and not self.cancelled and self.confirmed:
            return getattr(self.listings[0], name) or None
        return found.value if (found := self.decision(name)) else None


def presence(listing: Listing) -> float:
    """1 while its page names it; from when that is missed, it fades to 0."""
    if listing.missing_since is None:
        return 1.0
    faded = (timezone.now() - listing.missing_since) / FADING_TIME
    return PRESENCE_WHEN_MISSED * max(0.0, 1 - faded)


def _is_harmless(name: str, value: str, is_fact: bool) -> bool:
    """What a stranger may fill a gap with: nothing that could carry a number or a link."""
    return value in ("yes", "no") if is_fact else name == "opening_hours"


def _trust(listing: Listing, standing: Standing) -> tuple[bool, bool, int, int, bool, int, str]:
    return (
        not standing,
        listing.missing_since is not None,
        -standing,
        -listing.authority,
        listing.source != SURVEYED,
        len(listing.url),  # Of one site's pages, the shortest address is nearest to its home page.
        listing.key,
    )
