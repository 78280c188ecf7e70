"""Scores the phones and hours read from the text of pages whose markup gives the right answer.

python -m benchmarks.details DATA [--errors]

A page is read without its schema.org markup and its tel: links. The gazetteer is what MOPSI_HOME
holds.
"""

import argparse
import os
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import django
from lxml import etree

from benchmarks.accuracy import PARTS
from extractors.details import find_opening_hours, find_phone
from extractors.extract import extract
from extractors.markup import Thing, read_markup
from extractors.names.mentions import is_organisation
from extractors.page import Page
from extractors.results import Service
from gazetteer.lookup import Address, Lookup
from search.archive.warc import read_records

SETS = ("modern", "europe", "reader", "business")
_MARKUP_ATTRIBUTES = ("itemscope", "itemtype", "itemprop", "typeof")
_DETAILS = frozenset({"telephone", "openinghours", "openinghoursspecification"})
_TIME = re.compile(r"\d(?:[:.]\d\d| ?[ap]\.?m\b)\.? ?(?:[-–]|to|bis) ?\d", re.IGNORECASE)
_NO_LINES = range(0)
_CLOSED_DAYS = re.compile(r"; [\w,-]+ off|[\w,-]+ off; ")


@dataclass(frozen=True, slots=True)
class Trial:
    url: str
    detail: str
    declared: set[str]
    found: str | None
    is_shown: bool
    """This is true if the visible text has the declared number at all, or any time of day."""


def without_markup(page: Page) -> Page:
    root = deepcopy(page.root)
    etree.strip_elements(root, "script", with_tail=False)
    etree.strip_attributes(root, *_MARKUP_ATTRIBUTES)
    for link in root.xpath("//a[starts-with(@href, 'tel:')]"):
        link.set("href", "#")
    return Page(page.url, root)


def trials(page: Page, lookup: Lookup) -> Iterator[Trial]:
    firms = [thing for thing in read_markup(page) if is_organisation(thing)]
    calls = [unquote(link.href[4:]) for link in page.links if link.href.startswith("tel:")]
    if not calls and not any(_DETAILS & firm.properties.keys() for firm in firms):
        return
    digits = re.sub(r"\D", "", page.text)
    services = _services(without_markup(page), lookup)
    is_alone = len(services) == 1
    linked = []
    if is_alone:
        linked = [Thing(frozenset(), properties={"telephone": [call]}) for call in calls]
    for service in services:
        own = [firm for firm in firms if _describes(firm, service, is_alone)]
        for detail, things in (("phone", own), ("tel: link", linked)):
            phones = _declared_phones(page, things, service.address.country_code or "US")
            if phones:
                is_shown = any(phone[-7:] in digits for phone in phones)
                yield Trial(page.url, detail, phones, service.phone, is_shown)
        weeks = _declared_hours(page, own)
        if weeks:
            found = _without_closed_days(service.opening_hours) or None
            yield Trial(page.url, "hours", weeks, found, bool(_TIME.search(page.text)))


def _declared_phones(page: Page, things: list[Thing], country: str) -> set[str]:
    phones = set()
    for thing in things:
        phone = find_phone(page, _NO_LINES, country, thing)
        if phone:
            phones.add(phone)
    return phones


def _declared_hours(page: Page, things: list[Thing]) -> set[str]:
    weeks = set()
    for thing in things:
        hours = _without_closed_days(find_opening_hours(page, _NO_LINES, thing))
        if hours:
            weeks.add(hours)
    return weeks


def _services(page: Page, lookup: Lookup) -> Sequence[Service]:
    """Returns the page's services. One with no address is read whole, as the crawler reads it."""
    found = extract(page, lookup).without_mentions()
    if found.services:
        return found.services
    whole = range(len(page.lines))
    details = find_phone(page, whole, None), find_opening_hours(page, whole)
    return [Service(None, Address(), None, whole, *details)]


def _describes(firm: Thing, service: Service, is_alone: bool) -> bool:
    streets = [part.text("streetaddress") for part in firm.things("address")]
    written = " ".join(filter(None, streets or firm.texts("address"))).lower()
    if not written or not service.address.street:
        return is_alone and firm.role in (None, "publisher")
    address = service.address
    words = set(re.findall(r"\w+", written))
    has_number = (address.housenumber or "").lower() in words
    has_street = not words.isdisjoint((address.street or "").lower().split())
    return has_number and has_street


def _without_closed_days(hours: str | None) -> str:
    """Removes the closed days, which markup leaves out."""
    return _CLOSED_DAYS.sub("", hours or "")


def _pages(data: Path) -> Iterator[Page]:
    seen = set()
    for page_set in SETS:
        with (data / f"pages/{page_set}.warc.gz").open("rb") as file:
            for record in read_records(file):
                saved = record.response.document
                if saved.url not in seen:
                    seen.add(saved.url)
                    yield Page.parse(saved.body, saved.url, saved.content_type)


def report(results: list[Trial]) -> None:
    for detail in ("phone", "tel: link", "hours"):
        for part, holds in PARTS.items():
            total = right = given = shown = wrong = 0
            for trial in results:
                if trial.detail != detail or not holds(trial.url):
                    continue
                is_right = trial.found in trial.declared
                total += 1
                right += is_right
                given += bool(trial.found)
                if trial.is_shown:
                    shown += 1
                    wrong += bool(trial.found) and not is_right
            print(
                f"{detail:<10}{part:<9} precision {right}/{given}, recall {right}/{total}.",
                f"The text shows it on {shown}, of which {wrong} are wrong.",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("--errors", action="store_true", help="list the tuning sites' mistakes")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
    django.setup()
    from gazetteer.current import current_gazetteer

    results: list[Trial] = []
    for page in _pages(options.data):
        results.extend(trials(page, current_gazetteer()))
    if options.errors:
        for trial in results:
            if PARTS["tuning"](trial.url) and trial.found not in trial.declared and trial.is_shown:
                print(trial)
    report(results)


if __name__ == "__main__":
    main()
