"""Puts each address together with its name, phone, hours, picture and link."""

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

MOST_ON_OWNERS_LINE = 3
LONGEST_BRANCH_LABEL = 3
"""The words that a branch's name may add to its brand's."""


@dataclass(frozen=True, slots=True)
class Assembler:
    page: Page
    verdict: Verdict
    name: str | None
    """The site's."""
    pictures: Pictures
    categories: tuple[str, ...]
    """The site owner's."""

    @property
    def function(self) -> Function:
        return self.verdict.function

    def services(self, addresses: Sequence[FoundAddress], entries: list[Entry]) -> list[Service]:
        """Those in the text, in order; then those that only markup gives; then mere mentions."""
        whole_page = range(len(self.page.lines))
        is_alone = self.function is Function.SINGLE
        mentioned = set(map(id, self.verdict.mentioned))
        uses = Counter(id(entry.found) for entry in entries)
        sharers = Counter(entry.mention.start for entry in entries)
        services = []
        for entry in entries:
            if id(entry.found) in mentioned:
                continue
            if uses[id(entry.found)] > 1:  # The markup describes only one firm of the building.
                entry = replace(entry, found=replace(entry.found, thing=None))
            if is_alone:
                services.append(self._alone(entry.found, entry))
            else:
                services.append(self._listed(entry, sharers[entry.mention.start]))
        services += [
            self._alone(found, None) if is_alone else self._declared(found, whole_page)
            for found in addresses
            if not found.mentions and id(found) not in mentioned
        ]
        return services + [
            Service(_declared_name(found), found.address, found.pin, range(0), is_mention=True)
            for found in addresses
            if id(found) in mentioned
        ]

    def _alone(self, found: FoundAddress, entry: Entry | None) -> Service:
        """The whole page is about it."""
        page, country = self.page, found.address.country_code
        whole_page = range(len(page.lines))
        line = entry.mention.start if entry else None
        lines = _without_frame(page) if self.verdict.subject else whole_page
        declared = _declared_name(found)
        is_sites = (entry and entry.in_frame) or are_related(declared or "", self.name or "")
        return Service(
            self.name if is_sites else declared or self.name,
            found.address,
            found.pin,
            whole_page,
            find_phone(page, lines, country, found.thing, line),
            find_opening_hours(page, lines, found.thing, line),
            self.pictures.image,
            categories=self._categories(found, is_owners=True),
        )

    def _listed(self, entry: Entry, on_its_line: int) -> Service:
        page, found = self.page, entry.found
        # Details are found by the line, so on a shared line they might be a neighbour's.
        is_crowded = on_its_line > (MOST_ON_OWNERS_LINE if entry.in_frame else 1)
        own = range(0) if is_crowded else entry.lines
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
            None if entry.in_frame or is_crowded else entry_link(page, entry),
            categories=self._categories(found, is_owners),
        )

    def _declared(self, found: FoundAddress, whole_page: range) -> Service:
        page, thing = self.page, found.thing
        is_owners = self.function in (Function.SINGLE, Function.BRAND)
        url = thing and thing.text("url")
        return Service(
            self._branch_name(None, found) if is_owners else _declared_name(found),
            found.address,
            found.pin,
            whole_page if is_owners else range(0),
            find_phone(page, range(0), found.address.country_code, thing),
            find_opening_hours(page, range(0), thing),
            self.pictures.image if is_owners else None,
            page.resolve(url) if url else None,
            categories=self._categories(found, is_owners),
        )

    def _categories(self, found: FoundAddress, is_owners: bool) -> tuple[str, ...]:
        is_sites = is_owners and self.function is not Function.DIRECTORY
        return categories_of(found.thing) or (self.categories if is_sites else ())

    def _branch_name(self, title: str | None, found: FoundAddress) -> str | None:
        """The brand's name, or "Acme Kamppi" if the page says so. "Kamppi" alone is no name."""
        names = map(without_affixes, filter(None, (title, _declared_name(found))))
        return next((name for name in names if _names_branch(name, self.name or "")), self.name)


def _without_frame(page: Page) -> range:
    """The header's and the footer's phone and hours are the site's."""
    frame, lines = Frame(page), range(len(page.lines))
    start = next((line for line in lines if line not in frame), 0)
    return range(start, next((line for line in reversed(lines) if line not in frame), start) + 1)


def _names_branch(name: str, brand: str) -> bool:
    words, brand_words = core_words(name), core_words(brand)
    added = " ".join(word for word in words if word not in brand_words)
    return (
        (core_name_key(brand) in core_name_key(name) or words[:1] == brand_words[:1])
        and core_name_key(brand) != core_name_key(name)
        and not is_generic(added)
        and len(words) <= len(brand_words) + LONGEST_BRANCH_LABEL
        and is_capitalised(name.rpartition(" ")[2])
    )


def _declared_name(found: FoundAddress) -> str | None:
    name = tidy(found.thing.text("name") or "") if found.thing else ""
    return None if is_generic(name) else name
