"""Decides which of a site's pages, addresses and details belong to a place that links to it.

It uses no network and no database.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple
from urllib.parse import urljoin

from extractors.html.urls import site_of
from extractors.likely_links import Topic
from extractors.names.text import core_name_key
from gazetteer.lookup import Precision
from search.models import Listing
from search.sources.web.crawler import recognition
from search.sources.web.crawler.addresses import (
    SAME_BUILDING_M,
    address_key,
    is_at,
    is_elsewhere,
    is_in_other_town,
)
from search.sources.web.crawler.own_address import own_address_key
from search.sources.web.crawler.page_urls import is_home_url, is_under
from search.sources.web.crawler.site_map import LinkingPlace, SiteMap
from search.sources.web.crawler.statements import Statement
from search.sources.web.moves import announced_move
from search.sources.web.record import Details, PageRecord, Premises

SAME_PLACE_M = 100
"""Two namesakes this near are one place that is listed twice, and not two branches."""


class ReachedPage(NamedTuple):
    record: PageRecord
    topic: Topic | None
    """The topic of the link that led to it. It is None for the linked page and its frames."""


class Attribution:
    """What one site says about one place."""

    def __init__(self, site: SiteMap, place: Listing) -> None:
        self._site = site
        self._place = place
        self._linked = site.at(place.url)

    @cached_property
    def pages(self) -> list[ReachedPage]:
        """Returns the place's pages, the linked one first, or none if the site is not its own."""
        usable = []
        for reached in self._reachable_pages():
            page = reached.record
            if page.is_parked or recognition.is_hijacked(page, self._place):
                if reached.topic is None:
                    return []
            elif not page.is_private:
                usable.append(reached)

        records = [reached.record for reached in usable]
        has_its_address = any(map(self.premises_on, records))
        if not (has_its_address or recognition.tells_of(records, self._place)):
            return []
        if has_its_address or self._has_siblings:
            return list(filterfalse(self._is_of_another_branch, usable))
        return usable

    @property
    def statements(self) -> list[Statement]:
        """Returns all the details that are given for the place, the most trusted first."""
        found = []
        for page, topic in self.pages:
            for details in self._details_on(page):
                found.append(Statement(details, page, topic))
        return sorted(found, key=lambda statement: statement.trust_rank)

    @property
    def main_phone(self) -> str:
        """Returns the site's only number, the linked page's, or the one on most of its pages."""
        premises = self._site.business_premises
        if self._has_siblings or (premises and all(map(self._is_surely_anothers, premises))):
            return ""
        phones: Counter[str] = Counter()
        for page, topic in self.pages:
            phone = page.details.phone
            if phone and self._site.has_one_phone:
                return phone
            is_anothers = page.premises and all(map(self._is_surely_anothers, page.premises))
            if phone and not is_anothers:
                # The first number on a list of branches may be only the first branch's.
                if topic is None and len(page.premises) <= 1:
                    return phone
                phones[phone] += 1
        for phone, count in phones.most_common(1):
            if count > max(1, len(self.pages) / 2):
                return phone
        return ""

    @property
    def has_closed(self) -> bool:
        """Returns whether any page says so of its address, or the linked page says so at all."""
        for page, topic in self.pages:
            said = [premises.details for premises in self.premises_on(page)]
            if topic is None:
                said = self._details_on(page)
            for details in said:
                if details.closed:
                    return True
        return False

    @property
    def new_premises(self) -> Premises | None:
        """Returns where a page says that the place has moved to."""
        for page, _ in self.pages:
            move = announced_move(page)
            if move and move.old in self.premises_on(page):
                return move.new
        return None

    def premises_on(self, page: PageRecord) -> list[Premises]:
        """Returns the place's own premises, and not its neighbours' in a mall."""
        here = [premises for premises in page.premises if is_at(premises, self._place)]
        if not here:
            return self._premises_by_other_signs(page)
        named = [one for one in here if recognition.is_named_in(one.name, self._place)]
        if named:
            return named
        if len(here) == 1 and not self._shares_its_building:
            return here
        return []

    def _premises_by_other_signs(self, page: PageRecord) -> list[Premises]:
        """Finds a branch that is known without its street, by its own page or its name."""
        found = []
        name = core_name_key(self._place.name)
        if self._is_its_own_page(page):
            found = self._site.branches_on(page)
        elif len(page.premises) > 1 and name != core_name_key(page.sure_name):
            found = [one for one in page.premises if core_name_key(one.name) == name]
        if len(found) == 1 and not is_elsewhere(found[0], self._place):
            return found
        return []

    def _reachable_pages(self) -> Iterator[ReachedPage]:
        """Follows the links from the entry page, breadth first."""
        entry = self._entry_page()
        if entry is None:
            return
        queue = [ReachedPage(entry, None)]
        seen = set()
        for reached in queue:
            page, topic = reached
            if page.url in seen:
                continue
            seen.add(page.url)
            if not self._is_of_another_place(page):
                yield reached
            elif topic is not None:
                continue
            queue.extend(self._pages_linked_from(reached))

    def _pages_linked_from(self, reached: ReachedPage) -> Iterator[ReachedPage]:
        for url in reached.record.inner_pages:
            inner = self._site.at(url)
            if inner:
                yield ReachedPage(inner, reached.topic)
        for link in reached.record.links:
            linked = self._site.at(link.url)
            if linked and self._speaks_for_it(linked):
                yield ReachedPage(linked, link.topic)

    def _entry_page(self) -> PageRecord | None:
        """Returns the linked page. If that is unread, the home page or a namesake's stands in."""
        if self._linked:
            return self._linked
        home = self._site.at(urljoin(self._place.url, "/"))
        if home:
            if recognition.is_named_in(home.title, self._place):
                return home
            return None
        for url, places in self._site.places_by_page.items():
            if recognition.is_named_in(places[0].name, self._place):
                return self._site.at(url)
        return None

    def _is_of_another_place(self, page: PageRecord) -> bool:
        """Returns whether the nearest linked page at or above it is only other places'."""
        places_by_page = self._site.places_by_page
        above = [url for url in places_by_page if is_under(page.url, url)]
        nearest = max(above, key=len, default=None)
        if nearest is None or self._site.is_home_page(nearest):
            return False
        return not any(map(self._is_itself, places_by_page[nearest]))

    def _speaks_for_it(self, page: PageRecord) -> bool:
        """Returns whether a page is about the place. On a mall's site, most are the mall's own."""
        return (
            self._owns_site
            or page.is_pdf
            or self._is_under_its_link(page)
            or recognition.is_named_in(f"{page.title} | {page.sure_name}", self._place)
            or not (page.sure_name or page.premises)
        )

    def _is_of_another_branch(self, reached: ReachedPage) -> bool:
        page = reached.record
        if reached.topic is None or is_home_url(page.url):
            return False
        addresses = set(map(address_key, self._site.branches_on(page)))
        return len(addresses) == 1 and not self._could_be_at(page)

    def _details_on(self, page: PageRecord) -> list[Details]:
        own_premises = self.premises_on(page) or self._premises_at_own_address(page)
        found = [premises.details for premises in own_premises]
        if own_premises and self._has_siblings:
            return found
        if len(page.premises) > 1:
            if own_premises and self._is_alone:
                found.append(page.details)
            return found
        if self._is_its_own_page(page):
            if not self._site.branches_on(page) or self._could_be_at(page):
                found.append(page.details)
        elif self._is_alone and (own_premises or not page.premises or self._could_be_at(page)):
            if page.premises and not own_premises:
                found.append(page.premises[0].details)
            found.append(page.details)
        return found

    def _premises_at_own_address(self, page: PageRecord) -> list[Premises]:
        found = [one for one in page.premises if address_key(one) == self._own_address_key]
        if len({one.name for one in found}) > 1:  # Several firms share the building.
            return [one for one in found if recognition.is_named_in(one.name, self._place)]
        return found

    @cached_property
    def _own_address_key(self) -> str | None:
        """Returns the key of the site's address that is the place's."""
        if self._has_siblings:
            return None
        for page, _ in self.pages:
            for premises in self.premises_on(page):
                return address_key(premises)
        return own_address_key(self._site, self._place)

    def _is_surely_anothers(self, premises: Premises) -> bool:
        if self._place.housenumber:
            return is_elsewhere(premises, self._place)
        if premises.pin is None or premises.pin.precision is Precision.TOWN:
            return False  # The pin may be in another town of the same name.
        return is_in_other_town(premises, self._place)

    def _is_its_own_page(self, page: PageRecord) -> bool:
        """Returns whether it is, or is under, a page that only this place links to."""
        if self._linked is None or not self._is_under_its_link(page):
            return False
        return all(map(self._is_itself, self._site.places_by_page[self._linked.url]))

    def _is_under_its_link(self, page: PageRecord) -> bool:
        linked = self._linked
        if linked is None or self._site.is_home_page(linked.url):
            return False
        return is_under(page.url, linked.url) or page.url in linked.inner_pages

    def _could_be_at(self, page: PageRecord) -> bool:
        """Returns whether the page's address may be the place's, whose street may be unknown."""
        if self.premises_on(page):
            return True
        if self._has_siblings or not self._site.has_one_address:
            return False
        return not any(is_elsewhere(premises, self._place) for premises in page.premises)

    @cached_property
    def _is_alone(self) -> bool:
        """Returns whether what the site says of no address in particular is said of this place."""
        if self._has_siblings or self._site.lists_branches:
            return False
        for premises in self._site.premises:
            # A legal notice or a footer may name an office, which keeps no hours.
            if not premises.details.opening_hours or is_at(premises, self._place):
                continue
            if address_key(premises) == self._own_address_key:
                continue
            if not self._site.has_one_address or is_elsewhere(premises, self._place):
                return False
        return True

    @cached_property
    def _owns_site(self) -> bool:
        link = self._place.url
        final_url = link
        if self._linked:
            final_url = self._linked.url
        return (
            is_home_url(final_url)
            or (is_home_url(link) and site_of(final_url) == site_of(link))
            or recognition.is_named_in_host(final_url, self._place)
        )

    @cached_property
    def _has_siblings(self) -> bool:
        """Returns whether other places link to the site too."""
        return not all(map(self._is_itself, self._site.linking_places))

    @cached_property
    def _shares_its_building(self) -> bool:
        """Returns whether another place in its building links to the site, as a hotel's bar may."""
        point = self._place.point
        for other in self._site.linking_places:
            if point.distance_to(other.point) < SAME_BUILDING_M and not self._is_itself(other):
                return True
        return False

    def _is_itself(self, other: LinkingPlace) -> bool:
        place = self._place
        if other.place_id == place.place_id:
            return True
        is_near = place.point.distance_to(other.point) <= SAME_PLACE_M
        return is_near and core_name_key(other.name) == core_name_key(place.name)
