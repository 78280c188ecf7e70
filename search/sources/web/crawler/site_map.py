"""All that was read of one site, and the places that link to it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urljoin

from extractors.likely_links import Topic
from gazetteer.geometry import Point
from search.sources.web.crawler.addresses import address_key
from search.sources.web.crawler.page_urls import is_home_url, page_key
from search.sources.web.record import PageRecord, Premises

MAX_BRANCH_PAGE_ADDRESSES = 2
"""A branch's page gives its own address, and perhaps the head office's."""


class LinkingPlace(NamedTuple):
    place_id: str
    name: str
    url: str
    point: Point


@dataclass
class SiteMap:
    pages: Mapping[str, PageRecord]
    """The records, by the keys of the URLs that were asked for."""
    linking_places: Sequence[LinkingPlace]

    def at(self, url: str) -> PageRecord | None:
        return self._by_any_key.get(page_key(url))

    def is_home_page(self, url: str) -> bool:
        """Returns whether it is a home page by its path, or the site's root redirects to it."""
        root = self.at(urljoin(url, "/"))
        return is_home_url(url) or (root is not None and root.url == url)

    def branches_on(self, page: PageRecord) -> list[Premises]:
        """Returns the page's premises, without a head office."""
        return [one for one in page.premises if address_key(one) not in self._head_offices]

    @cached_property
    def places_by_page(self) -> dict[str, list[LinkingPlace]]:
        """Returns the places that link to each page that was read, by its URL after redirects."""
        places: dict[str, list[LinkingPlace]] = {}
        for place in self.linking_places:
            page = self.at(place.url)
            if page:
                places.setdefault(page.url, []).append(place)
        return places

    @cached_property
    def premises(self) -> list[Premises]:
        found = []
        for page in self.pages.values():
            found.extend(page.premises)
        return found

    @cached_property
    def business_premises(self) -> list[Premises]:
        found = []
        for page in self._business_pages:
            found.extend(page.premises)
        return found

    @cached_property
    def has_one_address(self) -> bool:
        return len(set(map(address_key, self.business_premises or self.premises))) == 1

    @cached_property
    def has_one_phone(self) -> bool:
        phones = {page.details.phone for page in self._business_pages}
        phones.update(one.details.phone for one in self.business_premises)
        return len(phones - {""}) == 1

    @cached_property
    def lists_branches(self) -> bool:
        """Returns whether some page has many addresses, or several with a phone each."""
        for page in self._business_pages:
            phones = {premises.details.phone for premises in page.premises} - {""}
            if len(page.premises) > MAX_BRANCH_PAGE_ADDRESSES or len(phones) > 1:
                return True
        return False

    @cached_property
    def _business_pages(self) -> list[PageRecord]:
        """Returns the pages without legal notices, which name authorities and web designers too."""
        notices = set()
        for page in self.pages.values():
            for link in page.links:
                if link.topic is Topic.LEGAL_NOTICE and not is_home_url(link.url):
                    notices.add(page_key(link.url))
        return [page for key, page in self.pages.items() if key not in notices]

    @cached_property
    def _head_offices(self) -> set[str]:
        """Returns the keys of the addresses that most pages repeat, as in a footer."""
        distinct_pages = {page.url: page for page in self.pages.values()}
        page_count = 0
        mentions: Counter[str] = Counter()
        for page in distinct_pages.values():
            if len(page.premises) <= MAX_BRANCH_PAGE_ADDRESSES:
                page_count += 1
                mentions.update(map(address_key, page.premises))
        offices = set()
        for key, count in mentions.items():
            if count > 1 and count > page_count / 2:
                offices.add(key)
        return offices

    @cached_property
    def _by_any_key(self) -> dict[str, PageRecord]:
        by_final_url = {page_key(page.url): page for page in self.pages.values()}
        return by_final_url | dict(self.pages)
