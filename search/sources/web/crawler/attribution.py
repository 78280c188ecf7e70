"""Which of a site's pages, text and details belong to each place that links to it.

It uses no network and no database, and runs in a page worker.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from extractors.html.urls import site_of
from extractors.likely_links import Topic
from extractors.names.text import core_name_key, plain_words
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision
from gazetteer.names.keys import street_key
from search.models import Listing
from search.sources.web.crawler import recognition
from search.sources.web.crawler.notes import Details, PageNotes, Premises, page_key

SAME_PLACE_M = 100
"""Two namesakes this near are one place that is listed twice, and not two branches."""
SAME_BUILDING_M = 40
NEARBY_M = {
    Precision.HOUSE: 300,
    Precision.STREET: 2_000,
    Precision.POSTCODE: 10_000,
    Precision.TOWN: 25_000,
}
"""How far from a place the pin of its own address may fall."""
MOST_ON_A_BRANCH_PAGE = 2
"""Addresses: its own, and the head office's."""
_TRUSTED_FOR_DETAILS = (Topic.HOURS, Topic.CONTACT, Topic.DIRECTIONS, None)
"""First to last. None is the linked page."""


class Linker(NamedTuple):
    """A place that links to the site."""

    place_id: str
    name: str
    url: str
    point: Point


class ReachedPage(NamedTuple):
    notes: PageNotes
    topic: Topic | None
    """Of the link that led to it. None for the linked page, and for its frames."""


@dataclass
class SiteMap:
    """All that was read of one site."""

    pages: Mapping[str, PageNotes]
    """By the keys of the addresses that were asked for."""
    linkers: Sequence[Linker]

    def at(self, url: str) -> PageNotes | None:
        return self._by_any_key.get(page_key(url))

    def is_home_page(self, url: str) -> bool:
        """Also the page that the site's root redirects to."""
        root = self.at(urljoin(url, "/"))
        return recognition.is_home_page(url) or (root is not None and root.url == url)

    @cached_property
    def linkers_of(self) -> dict[str, list[Linker]]:
        """By the address of each linked page that was read, after its redirects."""
        found: dict[str, list[Linker]] = {}
        for linker in self.linkers:
            if page := self.at(linker.url):
                found.setdefault(page.url, []).append(linker)
        return found

    @cached_property
    def doors(self) -> set[str]:
        return {_door(one.address) for page in self.pages.values() for one in page.premises}

    @cached_property
    def head_offices(self) -> set[str]:
        """The addresses that the site repeats from page to page, as in a footer."""
        pages = {page.url: page for page in self.pages.values()}.values()
        short = [page for page in pages if len(page.premises) <= MOST_ON_A_BRANCH_PAGE]
        counts = Counter(_door(one.address) for page in short for one in page.premises)
        return {door for door, count in counts.items() if count > max(1, len(short) / 2)}

    @cached_property
    def _by_any_key(self) -> dict[str, PageNotes]:
        return {page_key(page.url): page for page in self.pages.values()} | dict(self.pages)


class Attribution:
    """What one site says of one place."""

    def __init__(self, site: SiteMap, place: Listing) -> None:
        self._site, self._place = site, place
        self._linked = site.at(place.url)

    @cached_property
    def pages(self) -> list[ReachedPage]:
        """The linked page first. Empty if the site is not the place's any more."""
        reached = list(self._reach())
        landing = [page for page, topic in reached if topic is None]
        if any(page.is_parked or recognition.is_hijacked(page, self._place) for page in landing):
            return []
        told = [
            one
            for one in reached
            if not (one.notes.is_parked or one.notes.is_private)
            and not recognition.is_hijacked(one.notes, self._place)
        ]
        has_its_address = any(self.premises_on(page) for page, _ in told)
        if not recognition.tells_of([page for page, _ in told], self._place, has_its_address):
            return []
        is_branch = has_its_address or self._has_siblings
        return [one for one in told if not (is_branch and self._is_another_branchs(one))]

    @property
    def details(self) -> list[Details]:
        """Most trusted first. The hours on a lunch list are those of lunch."""

        def rank(page: ReachedPage) -> int:
            return (*_TRUSTED_FOR_DETAILS, page.topic).index(page.topic)

        pages = sorted((one for one in self.pages if one.topic is not Topic.LUNCH), key=rank)
        return [details for page, _ in pages for details in self._details_on(page)]

    @property
    def has_closed(self) -> bool:
        """Said of its address on any page, or of no address on the page that it links to."""
        at_its_door = (one.details for page, _ in self.pages for one in self.premises_on(page))
        landing = (page for page, topic in self.pages if topic is None)
        unaddressed = (details for page in landing for details in self._details_on(page))
        return any(details.closed for details in (*at_its_door, *unaddressed))

    @property
    def new_premises(self) -> Premises | None:
        """Where a page says that it has moved to."""
        for page, _ in self.pages:
            if len(page.premises) == 2 and any(one.moved for one in self.premises_on(page)):
                return next((one for one in page.premises if not one.details.closed), None)
        return None

    def premises_on(self, page: PageNotes) -> list[Premises]:
        """Of several firms at its address, as in a mall, only its own."""
        here = [one for one in page.premises if _is_at(one, self._place)]
        if not here:
            return self._premises_by_other_signs(page)
        named = [one for one in here if recognition.is_named_in(one.name, self._place)]
        return named or (here if len(here) == 1 and not self._shares_its_door else [])

    def _premises_by_other_signs(self, page: PageNotes) -> list[Premises]:
        """A branch that is known without its street: by its own page, or its own name in a list."""
        if self._is_its_own_page(page):
            offices = self._site.head_offices
            found = [one for one in page.premises if _door(one.address) not in offices]
        else:
            name = core_name_key(self._place.name)
            is_own_name = len(page.premises) > 1 and name != core_name_key(page.name)
            found = [
                one for one in page.premises if is_own_name and core_name_key(one.name) == name
            ]
        return found if len(found) == 1 and not _is_elsewhere(found[0], self._place) else []

    def _reach(self) -> Iterator[ReachedPage]:
        waiting, seen = [ReachedPage(page, None) for page in self._entrances()], set()
        for reached in waiting:
            page, topic = reached
            if page.url in seen:
                continue
            seen.add(page.url)
            if not self._is_another_places(page):
                yield reached
            elif topic is not None:
                continue
            onward = [(url, topic) for url in page.inner_pages]
            for url, next_topic in (*onward, *((link.url, link.topic) for link in page.links)):
                if (other := self._site.at(url)) and (
                    url in page.inner_pages or self._speaks_for_it(other)
                ):
                    waiting.append(ReachedPage(other, next_topic))

    def _entrances(self) -> list[PageNotes]:
        """Without its own page, it has what the home page or another branch's page leads to."""
        if self._linked:
            return [self._linked]
        if home := self._site.at(urljoin(self._place.url, "/")):
            return [home] if recognition.is_named_in(home.title, self._place) else []
        namesakes = (
            self._site.at(url)
            for url, linkers in self._site.linkers_of.items()
            if recognition.is_named_in(linkers[0].name, self._place)
        )
        return list(islice(filter(None, namesakes), 1))

    def _is_another_places(self, page: PageNotes) -> bool:
        """Whether the nearest linked page at or above it is only other places'."""
        linkers_of = self._site.linkers_of
        above = (url for url in linkers_of if _is_under(page.url, url))
        nearest = max(above, key=len, default=None)
        if nearest is None or self._site.is_home_page(nearest):
            return False
        return not any(map(self._is_itself, linkers_of[nearest]))

    def _speaks_for_it(self, page: PageNotes) -> bool:
        """A shop's page may be on a mall's site, whose other pages are the mall's."""
        return (
            self._owns_site
            or page.is_pdf
            or self._is_under_its_link(page, self._linked)
            or recognition.is_named_in(f"{page.title} | {page.name}", self._place)
            or not (page.name or page.premises)
        )

    def _is_another_branchs(self, reached: ReachedPage) -> bool:
        page = reached.notes
        doors = {_door(one.address) for one in page.premises} - self._site.head_offices
        is_entrance = reached.topic is None or recognition.is_home_page(page.url)
        return len(doors) == 1 and not (is_entrance or self._could_be_at(page))

    def _details_on(self, page: PageNotes) -> Iterator[Details]:
        own = self.premises_on(page)
        yield from (one.details for one in own)
        doors = {_door(one.address) for one in page.premises}
        if len(page.premises) > 1 or (own and self._has_siblings):
            return
        if self._is_its_own_page(page):
            if doors <= self._site.head_offices or self._could_be_at(page):
                yield page.details
        elif self._is_alone and (not doors or self._could_be_at(page)):
            yield from (one.details for one in page.premises)
            yield page.details

    def _is_its_own_page(self, page: PageNotes) -> bool:
        """Whether it is, or is under, a page that only this place links to."""
        linked = self._linked
        return (
            linked is not None
            and self._is_under_its_link(page, linked)
            and all(map(self._is_itself, self._site.linkers_of[linked.url]))
        )

    def _is_under_its_link(self, page: PageNotes, linked: PageNotes | None) -> bool:
        if linked is None or self._site.is_home_page(linked.url):
            return False
        return _is_under(page.url, linked.url) or page.url in linked.inner_pages

    def _could_be_at(self, page: PageNotes) -> bool:
        """A place may be known without its street, and a pin may be rough."""
        if self.premises_on(page):
            return True
        is_only = len(self._site.doors) == 1 and not self._has_siblings
        return is_only and not any(_is_elsewhere(one, self._place) for one in page.premises)

    @cached_property
    def _is_alone(self) -> bool:
        """Whether what the site says of no address in particular is said of this place."""
        pages = self._site.pages.values()
        others = (one for page in pages for one in page.premises if not _is_at(one, self._place))
        # A legal notice or a footer may name an office, which keeps no hours.
        rivals = [one for one in others if one.details.opening_hours]
        is_listed = any(
            len(page.premises) > MOST_ON_A_BRANCH_PAGE
            or sum(bool(one.details.phone) for one in page.premises) > 1
            for page in pages
        )
        is_only_door = len(self._site.doors) == 1
        is_rivalled = any(not is_only_door or _is_elsewhere(one, self._place) for one in rivals)
        return not (self._has_siblings or is_listed or is_rivalled)

    @cached_property
    def _owns_site(self) -> bool:
        url = self._linked.url if self._linked else self._place.url
        is_link_home = recognition.is_home_page(self._place.url)
        return (
            recognition.is_home_page(url)
            or (is_link_home and site_of(url) == site_of(self._place.url))
            or recognition.is_named_in_host(url, self._place)
        )

    @cached_property
    def _has_siblings(self) -> bool:
        return not all(map(self._is_itself, self._site.linkers))

    @cached_property
    def _shares_its_door(self) -> bool:
        """As a hotel does with its restaurant."""
        point = self._place.point
        near = (one for one in self._site.linkers if point.distance_to(one.point) < SAME_BUILDING_M)
        return not all(map(self._is_itself, near))

    def _is_itself(self, linker: Linker) -> bool:
        place = self._place
        return linker.place_id == place.place_id or (
            place.point.distance_to(linker.point) <= SAME_PLACE_M
            and core_name_key(linker.name) == core_name_key(place.name)
        )


def _is_under(url: str, folder: str) -> bool:
    if urlsplit(folder).query:
        return page_key(url) == page_key(folder)
    inner, outer = (site_of(one) + urlsplit(one).path.rstrip("/") for one in (url, folder))
    return f"{inner}/".startswith(f"{outer}/")


def _door(address: Address) -> str:
    return f"{street_key(address.street or '')} {_number(address)}"


def _number(address: Address) -> str:
    return "".join(filter(str.isdigit, next(iter(plain_words(address.housenumber or "")), "")))


def _is_at(premises: Premises, place: Listing) -> bool:
    pin = premises.pin
    if place.street and _door(premises.address) == _door(place.address):
        return not _is_far(premises, place)
    if pin is None or pin.precision is not Precision.HOUSE:
        return False
    return place.point.distance_to(pin.point) <= SAME_BUILDING_M


def _is_elsewhere(premises: Premises, place: Listing) -> bool:
    has_doors = all(map(_number, (premises.address, place.address)))
    return not _is_at(premises, place) and (has_doors or _is_far(premises, place))


def _is_far(premises: Premises, place: Listing) -> bool:
    if (pin := premises.pin) is None:
        return False
    slack = NEARBY_M[pin.precision] + NEARBY_M[Precision(place.precision)]
    return place.point.distance_to(pin.point) > slack
