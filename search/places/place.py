"""One real place, with each of its fields chosen from all its listings."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from operator import attrgetter

from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.text import capfirst
from django.utils.translation import get_language

from gazetteer.geometry import Point
from gazetteer.lines import Line, parse_lines, sorted_lines
from gazetteer.lookup import Address, Precision
from gazetteer.names.comparison import compare_addresses
from gazetteer.names.formatting import format_address
from search.hours import Schedule, schedule_at
from search.models import Authority, Listing, SourceName
from search.places.belief.judgement import Judgement, most_typical_first
from search.places.findings import JUDGED_SOURCE
from search.places.identity.grounds import STOP, grounds_of
from search.places.shown_names import shown_name
from search.places.terms import HeadTerms, marks_of, merged_terms, tags_of
from search.places.trust import TrustLevel, trust_levels
from search.places.votes import Claim, Decision, decide, normalise_value
from search.query.kinds import Kind, kinds_tagged

FADING_TIME = timedelta(days=7)
"""A missing listing fades over this time, so a page that is down for a weekend loses nothing."""
PRESENCE_WHEN_MISSED = 0.5
SURVEYED_SOURCE = "osm"
"""This data set's names, kinds and positions were recorded by people who were there."""
OSM_TYPES = {"n": "node", "w": "way", "r": "relation"}
DETAILS = ("phone", "url", "opening_hours", "image", "logo")
"""The fields that are decided by vote."""
_prominence_of = attrgetter("prominence")

Cancelled = Collection[tuple[str, str]]
"""Holds pairs of a field and a value that the operator has marked as wrong."""


@dataclass(frozen=True, eq=False)
class Place:
    id: str
    listings: tuple[Listing, ...]
    """The most trusted come first. An untrusted one may say anything, so use the properties."""
    trust_levels: Mapping[str, TrustLevel]
    cancelled: Cancelled = ()
    """The values are in the form that `normalise_value` gives."""
    _decisions: dict[tuple[str, bool], Decision | None] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, listings: Iterable[Listing], cancelled: Cancelled = ()) -> "Place":
        """Makes a place from its listings and the values that the operator has cancelled."""
        listings = list(listings)
        if len(listings) == 1 and not cancelled and listings[0].authority == Authority.MAP:
            [only] = listings  # This is the usual case.
            return cls(only.place_id, (only,), {only.key: TrustLevel.DATASET})

        # Where two data sets have the same entry, the last loaded is used.
        by_key = {}
        for listing in sorted(listings, key=lambda listing: listing.pk or 0):
            by_key[listing.key] = listing

        cancelled_values = set()
        cancelled_sites = set()
        for name, value in cancelled:
            normalised = normalise_value(name, value)
            cancelled_values.add((name, normalised))
            if name == "url":
                cancelled_sites.add(normalised)
        levels = trust_levels(list(by_key.values()), cancelled_sites)

        kept = []
        for listing in by_key.values():
            # A site that was crawled because of a link is left out once that link is gone.
            if levels[listing.key] or not listing.anchor:
                kept.append(listing)
        kept.sort(key=lambda listing: _trust_order(listing, levels[listing.key]))
        return cls(kept[0].place_id, tuple(kept), levels, cancelled_values)

    def trust_level(self, listing: Listing) -> TrustLevel:
        return self.trust_levels.get(listing.key, TrustLevel.UNTRUSTED)

    def is_owners(self, listing: Listing) -> bool:
        """Tells whether the listing is from a site that an independent source links to."""
        return self.trust_level(listing) is TrustLevel.OWNER

    def is_own_page(self, listing: Listing) -> bool:
        """Tells whether a link to the place may lead to this listing's page instead of `url`."""
        if listing.source != SourceName.WEB or listing.authority != Authority.OWNER:
            return False
        link = self.decision("url")
        if not link or not any(supporter is listing for supporter in link.listings):
            return False
        return bool(listing.anchor) or self.trust_level(link.listings[0]) is not TrustLevel.OPERATOR

    def without_untrusted(self) -> "Place":
        return Place(self.id, tuple(self._trusted), self.trust_levels, self.cancelled)

    def is_unconfirmed(self, listing: Listing) -> bool:
        return not self.trust_level(listing).is_confirmed

    @cached_property
    def confirmed(self) -> bool:
        """Tells whether a source other than web pages says that the place exists."""
        return max(self.trust_levels.values()).is_confirmed

    @cached_property
    def judgement(self) -> Judgement:
        return Judgement(self._trusted)

    @property
    def name(self) -> str:
        """Returns the name. An unnamed place goes by its kind and operator, or by its address."""
        if self.named_by:
            return shown_name(self.named_by)
        if not self.kinds:
            return self.address_text
        label = self.kinds[0].label(get_language() or "en")
        operator = self.facts.get("operator")
        if operator:
            label = f"{label} ({operator})"
        return str(capfirst(label))

    @property
    def local_name(self) -> str:
        """Returns the name as its source gives it, whatever language the user speaks."""
        return self.named_by.name if self.named_by else self.name

    @cached_property
    def named_by(self) -> Listing | None:
        """Returns the listing that gives the name. On one site, the commonest name wins."""
        named = [listing for listing in self._describing_order if listing.name]
        if not named:
            return None
        if len(named) == 1 or named[0].source != SourceName.WEB:
            return named[0]
        name_counts = Counter(other.name for other in named if other.site == named[0].site)
        return max(named, key=lambda listing: name_counts[listing.name])

    @cached_property
    def address(self) -> Address:
        return self.addressed_by.address

    @cached_property
    def addressed_by(self) -> Listing:
        """Returns the listing that gives the address."""
        if len(self.listings) == 1:
            return self.listings[0]
        if self._new_premises:
            return self._new_premises
        with_street = [listing for listing in self._describing_order if listing.street]
        for listing in self.listings:
            if listing.street and not self.trust_level(listing):
                with_street.append(listing)
        if not with_street:
            return self._describing_order[0]
        first = with_street[0]
        if len(with_street) == 1 or self.trust_level(first) is not TrustLevel.DATASET:
            return first
        # A map seldom gives the postcode, and may leave out the number, so take the fullest.
        agreeing = []
        for listing in with_street:
            if self.trust_level(listing) and not compare_addresses(first, listing).differs:
                agreeing.append(listing)
        return max(agreeing, key=lambda one: (bool(one.housenumber), bool(one.postcode)))

    @cached_property
    def address_text(self) -> str:
        return format_address(self.address)

    @cached_property
    def point(self) -> Point:
        return self.located_by.point

    @cached_property
    def precision(self) -> Precision:
        return Precision(self.located_by.precision)

    @cached_property
    def url(self) -> str | None:
        return self._value("url")

    @cached_property
    def image(self) -> str | None:
        """Returns the picture's URL at its source. `picture_path` gives the one to show."""
        return self._value("image")

    @cached_property
    def logo(self) -> str | None:
        return self._value("logo")

    @cached_property
    def phone(self) -> str | None:
        return self._value("phone")

    @cached_property
    def opening_hours(self) -> str | None:
        return self._value("opening_hours")

    @cached_property
    def schedule(self) -> Schedule | None:
        if not self.opening_hours:
            return None
        return schedule_at(self.opening_hours, self.point, self.addressed_by.country_code or None)

    @cached_property
    def categories(self) -> list[str]:
        for listing in self._describing_order:
            if listing.categories:
                return listing.categories.split()
        return []

    @property
    def described_by(self) -> Listing:
        """Returns the most trusted listing that has any text. A stranger's is never shown."""
        for listing in self._trusted:
            if listing.passages:
                return listing
        return self.listings[0]

    @cached_property
    def facts(self) -> dict[str, str]:
        if len(self.listings) == 1 and not self.cancelled:
            return dict(self.listings[0].facts)
        facts = {}
        for listing in self.listings:
            for name in listing.facts:
                decision = self.decision(name, is_fact=True)
                if decision:
                    facts[name] = decision.value
        return facts

    @cached_property
    def tags(self) -> str:
        """Returns the map tags of all trusted listings, or else those that the name suggests."""
        if len(self.listings) == 1:
            return tags_of(self.listings[0])
        declared = list(self.categories)
        for listing in self._trusted:
            declared += listing.categories.split()
        if declared:
            return " ".join(dict.fromkeys(declared))
        for listing in self._describing_order:
            guessed = tags_of(listing)
            if guessed:
                return guessed
        return ""

    @cached_property
    def head_terms(self) -> HeadTerms:
        """Returns the terms of all its names and headings, and of its kinds and facts."""
        heads = [HeadTerms.parse(listing.head_terms) for listing in self.listings]
        if len(heads) == 1 and not self.cancelled:
            return heads[0]
        names = merged_terms(head.names for head in heads)
        heading = merged_terms(head.heading for head in heads)
        marks = marks_of(self.tags, self.facts, self.listings, self.prominence)
        return HeadTerms(names, heading, marks)

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return kinds_tagged(self.tags)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Returns the lines of public transport that call at any of its platforms."""
        lines = []
        for listing in self.listings:
            if listing.lines:
                lines += parse_lines(listing.lines)
        return sorted_lines(lines) if lines else ()

    @property
    def osm_ids(self) -> list[str]:
        """Returns the ids of its elements in OpenStreetMap, such as "node/123"."""
        ids = []
        for listing in self.listings:
            element_type, number = OSM_TYPES.get(listing.record_id[:1]), listing.record_id[1:]
            # An editor gives negative ids to elements that were never uploaded.
            if listing.source == SURVEYED_SOURCE and element_type and number.isdigit():
                ids.append(f"{element_type}/{number}")
        return ids

    @cached_property
    def is_minor(self) -> bool:
        return bool(self.kinds) and self.kinds[0].minor

    @property
    def is_landmark_kind(self) -> bool:
        return bool(self.kinds and self.kinds[0].landmark)

    @cached_property
    def prominence(self) -> float:
        """Returns the highest prominence, so a doubt counts only if every source has it."""
        return float(max(map(_prominence_of, self._trusted)))

    @cached_property
    def icon(self) -> str:
        """Returns the name of a table in kinds.toml, or "post" or "place"."""
        if self.is_post:
            return "post"
        if self.kinds:
            return self.kinds[0].icon
        return "place"

    @cached_property
    def updated(self) -> date | None:
        dates = [listing.updated for listing in self._trusted if listing.updated]
        return max(dates, default=None)

    @cached_property
    def sources(self) -> list[str]:
        sources = []
        for listing in self.listings:
            if listing.source not in sources:
                sources.append(str(listing.source))
        return sources

    @property
    def credited(self) -> list[Listing]:
        """Returns the listings that may be named as sources. A site's name can be a message too."""
        if not self.confirmed:
            return list(self.listings)
        return [one for one in self.listings if self.trust_level(one) or one is self.addressed_by]

    @cached_property
    def is_post(self) -> bool:
        return self.listings[0].source == SourceName.POST

    @property
    def is_spot(self) -> bool:
        """Tells whether it is a bare address or position, which cannot be saved or reported."""
        return self.listings[0].source == SourceName.GAZETTEER

    @property
    def closed(self) -> bool:
        return self.closed_by is not None

    @cached_property
    def closed_by(self) -> Listing | None:
        """Returns the listing that says it has closed. Other sources may not have heard yet."""
        if ("closed", "yes") in self.cancelled:
            return None
        for listing in self._trusted:
            if listing.closed and not listing.missing_since and not self._is_outdated(listing):
                return listing
        return None

    def decision(self, name: str, is_fact: bool = False) -> Decision | None:
        """Returns the result of the vote on one of the `DETAILS`, or on a fact."""
        key = (name, is_fact)
        if key not in self._decisions:
            self._decisions[key] = decide(name, self._claims(name, is_fact))
        return self._decisions[key]

    def _claims(self, name: str, is_fact: bool) -> Iterator[Claim]:
        for listing in self.listings:
            value = listing.facts.get(name) if is_fact else getattr(listing, name)
            if not value:
                continue
            level = self.trust_level(listing)
            if not level and not self._may_fill_gap(listing, name, is_fact):
                continue
            if self.cancelled and (name, normalise_value(name, value)) in self.cancelled:
                continue
            yield Claim(listing, level, value)

    def _may_fill_gap(self, untrusted: Listing, name: str, is_fact: bool) -> bool:
        """Tells whether the page may give the value: hours, yes or no, to an unconfirmed place."""
        if self.confirmed or untrusted.closed:
            return False
        if is_fact:
            return untrusted.facts[name] in ("yes", "no")
        return name == "opening_hours"

    @cached_property
    def unconfirmed(self) -> list[str]:
        """Returns the names of the fields and facts that only unconfirmed pages give."""
        if min(self.trust_levels.values()).is_confirmed:
            return []
        names = []
        if self.named_by and self.is_unconfirmed(self.named_by):
            names.append("name")
        if self.is_unconfirmed(self.addressed_by):
            names.append("address")
        for name in DETAILS:
            decision = self.decision(name)
            if decision and not decision.is_confirmed:
                names.append(name)
        for name in self.facts:
            decision = self.decision(name, is_fact=True)
            if decision and not decision.is_confirmed:
                names.append(f"facts.{name}")
        return names

    @cached_property
    def _trusted(self) -> list[Listing]:
        return [listing for listing in self.listings if self.trust_level(listing)]

    @cached_property
    def _describing_order(self) -> list[Listing]:
        """Returns the listings that may give the name, kind and position, data before pages."""
        if len(self.listings) == 1:
            return list(self.listings)
        own = [listing for listing in self._trusted if not listing.anchor] or self._trusted
        return sorted(
            most_typical_first(own),
            key=lambda one: (
                self.trust_level(one) is not TrustLevel.OPERATOR,
                one.source != SURVEYED_SOURCE,
                one.source == SourceName.WEB,
                one.source == JUDGED_SOURCE,
            ),
        )

    @cached_property
    def _new_premises(self) -> Listing | None:
        """Returns the listing that says where the place has moved to, unless it is overruled."""
        if self.trust_level(self._describing_order[0]) is TrustLevel.OPERATOR:
            return None
        for listing in self._trusted:
            if listing.tied_to and not listing.closed:
                return None if listing.missing_since else listing
        return None

    @cached_property
    def located_by(self) -> Listing:
        """Returns the listing that gives the position."""
        if len(self.listings) == 1:
            return self.listings[0]
        first = self._describing_order[0]
        if self._new_premises or self.trust_level(first) is TrustLevel.OPERATOR:
            return self._new_premises or first
        if grounds_of(self.categories) == STOP:
            return _most_central(
                [one for one in self._describing_order if one.source == first.source]
            )
        return min(self._describing_order, key=lambda one: Precision(one.precision).vagueness)

    def _is_outdated(self, closing: Listing) -> bool:
        """Tells whether a move, the operator or a later first-hand source overrules the closing."""
        if self._new_premises and self._new_premises.point != closing.point:
            return True
        for listing in self._trusted:
            if listing.closed:
                continue
            if self.trust_level(listing) is TrustLevel.OPERATOR:
                # The operator cannot have known of what the map or the owner said later.
                is_news = listing.updated and closing.updated and closing.updated > listing.updated
                if not (is_news and self._is_first_hand(closing)):
                    return True
            is_first_hand = self._is_first_hand(listing)
            is_later = listing.updated and closing.updated and listing.updated > closing.updated
            is_other_source = listing.site != closing.site or listing.source != closing.source
            if is_first_hand and is_later and is_other_source and not self.is_owners(closing):
                return True
        return False

    def _is_first_hand(self, listing: Listing) -> bool:
        return listing.source == SURVEYED_SOURCE or self.is_owners(listing)

    def _value(self, name: str) -> str | None:
        if len(self.listings) == 1 and not self.cancelled and self.confirmed:
            return getattr(self.listings[0], name) or None
        decision = self.decision(name)
        return decision.value if decision else None


def presence(listing: Listing) -> float:
    """Returns 1 while the listing's page names it, and a value that fades to 0 afterwards."""
    if listing.missing_since is None:
        return 1.0
    faded = (timezone.now() - listing.missing_since) / FADING_TIME
    return PRESENCE_WHEN_MISSED * max(0.0, 1 - faded)


def _most_central(platforms: list[Listing]) -> Listing:
    def total_distance(platform: Listing) -> float:
        return sum(platform.point.distance_to(other.point) for other in platforms)

    return min(platforms, key=total_distance)


def _trust_order(
    listing: Listing, trust_level: TrustLevel
) -> tuple[bool, bool, int, int, bool, int, str]:
    """Returns a sort key that puts the most trusted listing first."""
    return (
        not trust_level,
        listing.missing_since is not None,
        -trust_level,
        -listing.authority,
        listing.source != SURVEYED_SOURCE,
        len(listing.url),  # Of one site's pages, the shortest address is nearest to its home page.
        listing.key,
    )
