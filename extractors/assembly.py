"""Builds a service from each address, with its name, phone, hours, picture and link."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extractors.details import find_opening_hours, find_phone
from extractors.function import Verdict
from extractors.images import Pictures
from extractors.names.text import (
    are_related,
    core_name_key,
    core_words,
    is_capitalised,
    is_generic,
    tidy,
    without_affixes,
)
from extractors.page import Page
from extractors.results import FoundAddress, Function, Service
from extractors.services.categories import categories_of
from extractors.services.entries import Entry
from extractors.services.frame import Frame
from extractors.services.links import entry_link

MAX_ADDRESSES_ON_OWNERS_LINE = 3
MAX_BRANCH_LABEL_WORDS = 3
"""A branch's name may add this many words to its brand's name."""


@dataclass(frozen=True, slots=True)
class Assembler:
    page: Page
    verdict: Verdict
    name: str | None
    """This is the name of the site, or of the business that it reviews."""
    pictures: Pictures
    categories: tuple[str, ...]
    """These are the categories of the site's owner."""

    @property
    def function(self) -> Function:
        return self.verdict.function

    def services(self, addresses: Sequence[FoundAddress], entries: list[Entry]) -> list[Service]:
        """Returns the page's services.

        Those in the text come first, then those that only markup gives, then mere mentions.
        """
        is_single = self.function is Function.SINGLE
        mentioned = set(map(id, self.verdict.mentioned))
        entries_per_address = Counter(id(entry.found) for entry in entries)
        entries_per_line = Counter(entry.mention.start for entry in entries)
        services = []
        for entry in entries:
            if id(entry.found) in mentioned:
                continue
            # Where firms share a building, its markup describes only one of them.
            if entries_per_address[id(entry.found)] > 1:
                entry = replace(entry, found=replace(entry.found, thing=None))
            if is_single:
                services.append(self._single_service(entry.found, entry))
            else:
                services.append(self._listed_service(entry, entries_per_line[entry.mention.start]))
        mentions = []
        for found in addresses:
            if id(found) in mentioned:
                name = _declared_name(found)
                mentions.append(Service(name, found.address, found.pin, range(0), is_mention=True))
            elif found.mentions:
                continue  # It has an entry above.
            elif is_single:
                services.append(self._single_service(found, None))
            else:
                services.append(self._declared_service(found))
        return services + mentions

    def _single_service(self, found: FoundAddress, entry: Entry | None) -> Service:
        """Returns the service that the whole page is about."""
        page, country = self.page, found.address.country_code
        whole_page = range(len(page.lines))
        line = entry.mention.start if entry else None
        lines = whole_page
        if self.verdict.subject:
            lines = _without_frame(page)
        name = self.name
        declared = _declared_name(found)
        is_in_frame = entry and entry.in_frame
        if declared and not is_in_frame and not are_related(declared, self.name or ""):
            name = declared
        return Service(
            name,
            found.address,
            found.pin,
            whole_page,
            find_phone(page, lines, country, found.thing, line),
            find_opening_hours(page, lines, found.thing, line),
            self.pictures.image,
            categories=self._categories(found, is_owners=True),
        )

    def _listed_service(self, entry: Entry, entries_on_line: int) -> Service:
        """Returns the service of one entry in a list."""
        page, found = self.page, entry.found
        # Details are found by line, so on a shared line they might be a neighbour's.
        max_entries = MAX_ADDRESSES_ON_OWNERS_LINE if entry.in_frame else 1
        own, link = range(0), None
        if entries_on_line <= max_entries:
            own = entry.lines
            if not entry.in_frame:
                link = entry_link(page, entry)
        title = entry.title.text if entry.title else None
        image = self.pictures.within(own)
        is_owners = entry.in_frame or self.function in (Function.SINGLE, Function.BRAND)
        if is_owners:
            name, image = self._branch_name(title, found), image or self.pictures.image
        elif self.function is Function.NON_SERVICE:
            name = _declared_name(found)
        else:
            name = _declared_name(found) or title
        return Service(
            name,
            found.address,
            found.pin,
            entry.lines,
            find_phone(page, own, found.address.country_code, found.thing, entry.mention.start),
            find_opening_hours(page, own, found.thing, entry.mention.start),
            image,
            link,
            categories=self._categories(found, is_owners),
        )

    def _declared_service(self, found: FoundAddress) -> Service:
        """Returns a service whose address is only in the markup."""
        page, thing = self.page, found.thing
        is_owners = self.function in (Function.SINGLE, Function.BRAND)
        if is_owners:
            name = self._branch_name(None, found)
            lines, image = range(len(page.lines)), self.pictures.image
        else:
            name = _declared_name(found)
            lines, image = range(0), None
        url = thing and thing.text("url")
        return Service(
            name,
            found.address,
            found.pin,
            lines,
            find_phone(page, range(0), found.address.country_code, thing),
            find_opening_hours(page, range(0), thing),
            image,
            page.resolve(url) if url else None,
            categories=self._categories(found, is_owners),
        )

    def _categories(self, found: FoundAddress, is_owners: bool) -> tuple[str, ...]:
        declared = categories_of(found.thing)
        if not declared and is_owners and self.function is not Function.DIRECTORY:
            return self.categories
        return declared

    def _branch_name(self, title: str | None, found: FoundAddress) -> str | None:
        """Returns a branch's name such as "Acme Kamppi", or else the brand's, but not "Kamppi"."""
        for text in (title, _declared_name(found)):
            if text:
                name = without_affixes(text)
                if _is_branch_name(name, self.name or ""):
                    return name
        return self.name


def _without_frame(page: Page) -> range:
    """Returns the lines between the header and the footer, whose details are the site's own."""
    frame, lines = Frame(page), range(len(page.lines))
    first = next((line for line in lines if line not in frame), 0)
    last = next((line for line in reversed(lines) if line not in frame), first)
    return range(first, last + 1)


def _is_branch_name(name: str, brand: str) -> bool:
    """Returns whether the name is the brand's with a short label added."""
    words, brand_words = core_words(name), core_words(brand)
    added = " ".join(word for word in words if word not in brand_words)
    return (
        (core_name_key(brand) in core_name_key(name) or words[:1] == brand_words[:1])
        and core_name_key(brand) != core_name_key(name)
        and not is_generic(added)
        and len(words) <= len(brand_words) + MAX_BRANCH_LABEL_WORDS
        and is_capitalised(name.rpartition(" ")[2])
    )


def _declared_name(found: FoundAddress) -> str | None:
    """Returns the name that the markup gives for the address, unless it is generic."""
    if not found.thing:
        return None
    name = tidy(found.thing.text("name") or "")
    if is_generic(name):
        return None
    return name
