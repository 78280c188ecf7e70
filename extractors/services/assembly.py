"""Puts each address together with its name, phone, hours, picture and link."""

from collections.abc import Sequence
from dataclasses import dataclass

from extractors.details import find_opening_hours, find_phone
from extractors.images import Pictures
from extractors.names.text import are_related, is_generic, name_key, tidy
from extractors.page import Page
from extractors.results import FoundAddress, Function, Service
from extractors.services.entries import Entry
from extractors.services.links import entry_link

DETAIL_REACH = 40
"""Phone and hours are looked for within this many lines of a mention of the address."""


@dataclass(frozen=True, slots=True)
class Assembler:
    page: Page
    function: Function
    name: str | None
    """The site's."""
    pictures: Pictures

    def services(self, addresses: Sequence[FoundAddress], entries: list[Entry]) -> list[Service]:
        """Those in the text, in order; then those that only markup gives."""
        whole_page = range(len(self.page.lines))
        is_alone = len(addresses) == 1 and self.function is Function.SINGLE
        services = [self._alone(e.found, e) if is_alone else self._listed(e) for e in entries]
        return services + [
            self._alone(found, None) if is_alone else self._declared(found, whole_page)
            for found in addresses
            if not found.mentions
        ]

    def _alone(self, found: FoundAddress, entry: Entry | None) -> Service:
        """The whole page is about it."""
        page, country = self.page, found.address.country_code
        whole_page = range(len(page.lines))
        line = entry.mention.start if entry else None
        declared = _declared_name(found)
        is_anothers = declared and not (entry and entry.in_frame)
        is_anothers = is_anothers and not are_related(declared or "", self.name or "")
        return Service(
            declared if is_anothers else self.name,
            found.address,
            found.pin,
            whole_page,
            find_phone(page, whole_page, country, found.thing, line),
            find_opening_hours(page, whole_page, found.thing, line),
            self.pictures.image,
        )

    def _listed(self, entry: Entry) -> Service:
        page, found = self.page, entry.found
        title = entry.title.text if entry.title else None
        image = self.pictures.within(entry.lines)
        is_owners = entry.in_frame or self.function in (Function.SINGLE, Function.BRAND)
        if is_owners:
            name, image = self._branch_name(title, found), image or self.pictures.image
        elif self.function is Function.NON_SERVICE:
            name = _declared_name(found)
        else:
            name = title or _declared_name(found)
        return Service(
            name,
            found.address,
            found.pin,
            entry.lines,
            find_phone(
                page, entry.lines, found.address.country_code, found.thing, entry.mention.start
            ),
            find_opening_hours(page, entry.lines, found.thing, entry.mention.start),
            image,
            None if entry.in_frame else entry_link(page, entry),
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
        )

    def _branch_name(self, title: str | None, found: FoundAddress) -> str | None:
        """ "Acme Kamppi" where the page says so; a heading such as "Kamppi" names no service."""
        key = name_key(self.name or "")
        for name in filter(None, (title, _declared_name(found))):
            if key in name_key(name) and key != name_key(name):
                return name
        return self.name


def _declared_name(found: FoundAddress) -> str | None:
    name = tidy(found.thing.text("name") or "") if found.thing else ""
    return None if is_generic(name) else name
