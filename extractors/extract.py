"""Runs all the extractors on a page, and returns what it says about its services."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from extractors.addresses import find_addresses
from extractors.assembly import Assembler
from extractors.details import find_date
from extractors.details.closure import with_closures, without_hearsay
from extractors.function import classify
from extractors.images import Pictures, choose_images
from extractors.items import find_items
from extractors.items.item import Reading
from extractors.markup import Thing, read_markup
from extractors.names import Clues, rank_names
from extractors.names.logo_text import read_logo, with_logo_text
from extractors.names.site import is_doubtful, with_site_names
from extractors.names.tagging import tagger
from extractors.page import Page
from extractors.results import Candidate, Extraction, FoundAddress
from extractors.services.categories import own_categories
from extractors.services.entries import Entry, find_entries
from gazetteer.geometry import Point
from gazetteer.lookup import Lookup

MAX_CANDIDATES = 6
MAX_OWN_ENTRIES = 2
"""If a page has more entries than this, their titles are taken for other firms' names."""
_SAMPLE_PAGE = """<title>Pizzeria</title><h1>Pizzeria</h1><p>1 Harbour Lane, Salem, OR 97301
<p>Tel. +1 202 555 0100<p>Mon-Fri 10-18<p>Updated 1 May 2026"""


def warm_up(lookup: Lookup) -> None:
    """Loads the models and tables now, so that the first page does not wait for them."""
    tagger()
    extract(Page.parse(_SAMPLE_PAGE, "https://pizzeria.example/"), lookup, today=date(2026, 5, 1))


def extract(
    page: Page,
    lookup: Lookup,
    *,
    near: Point | None = None,
    site_names: Sequence[str] = (),
    load_image: Callable[[str], bytes | None] | None = None,
    explain: bool = False,
    ocr: bool = False,
    today: date | None = None,
    modified: date | None = None,
) -> Extraction:
    """Returns the page's function, name, picture, date and services.

    `near` is the user's position, for addresses whose town is ambiguous.
    `site_names` are the names that the site's other pages gave.
    With `ocr`, a doubtful name is checked against the logo, which is too slow for a search.
    Items are read only if `today`, the day of the fetch, is given. `modified` is the server's date.
    """
    things = read_markup(page)
    addresses = without_hearsay(page, find_addresses(page, things, lookup, near))
    entries = find_entries(page, addresses)
    pictures = choose_images(page, things, load_image)
    names = rank_names(page, name_clues(things, entries, pictures), explain)
    names = with_site_names(names, site_names)
    if ocr and load_image and is_doubtful(names) and pictures.logo:
        names = with_logo_text(names, read_logo(load_image(pictures.logo) or b""))
    names = names[:MAX_CANDIDATES]
    name = names[0].value if names else None
    verdict = classify(page, things, addresses, entries, name or "", lookup)
    categories = own_categories(things)
    logo = pictures.logo
    if verdict.subject:  # The names and the logo are the review site's, not its subject's.
        name, names, logo = verdict.subject.name, [], None
    services = Assembler(page, verdict, name, pictures, categories).services(addresses, entries)
    services = with_closures(page, services, verdict.function, name)
    offered = Reading([], set(), set())
    if today:
        offered = find_items(page, things, today, _country(addresses), modified)
    explanation = {}
    if explain:
        explanation = {
            "function": verdict.explanation(),
            "name": names,
            "image": pictures.candidates[:MAX_CANDIDATES],
            "addresses": [_explain_address(found) for found in addresses],
        }
        for entry in entries:
            explanation[f"title of {_label(entry.found)}"] = _explain_titles(entry)
    return Extraction(
        page.url,
        verdict.function,
        name,
        pictures.image,
        logo,
        find_date(page, things, bool(services)),
        tuple(services),
        explanation,
        tuple(names),
        categories=categories,
        is_third_party=verdict.subject is not None,
        items=tuple(offered.items),
        dated_lines=frozenset(offered.dated_lines),
    )


def _country(addresses: Sequence[FoundAddress]) -> str | None:
    for found in addresses:
        if found.address.country_code:
            return found.address.country_code
    return None


def name_clues(things: Sequence[Thing], entries: Sequence[Entry], pictures: Pictures) -> Clues:
    """Collects what the other extractors found that helps to choose the site's name."""
    is_list = sum(not entry.in_frame for entry in entries) > MAX_OWN_ENTRIES
    own = [entry for entry in entries if entry.in_frame or not is_list]
    titles, places = [], []
    for entry in own[:MAX_OWN_ENTRIES]:
        for title in entry.titles[:2]:
            titles.append(title.text)
        for place in (entry.found.address.street, entry.found.address.city):
            if place:
                places.append(place)
    return Clues(things, pictures.logo_alt, titles, places)


def renamed(extraction: Extraction, names: Sequence[Candidate]) -> Extraction:
    """Gives the best of the names to the page, and to the services that had the page's name."""
    name = names[0].value if names else None
    services = []
    for service in extraction.services:
        if extraction.name and service.name == extraction.name:
            service = replace(service, name=name)
        services.append(service)
    explanation = extraction.explanation
    if explanation:
        explanation = explanation | {"name": list(names)}
    return replace(
        extraction, name=name, services=tuple(services), explanation=explanation, names=tuple(names)
    )


def _label(found: FoundAddress) -> str:
    address = found.address
    parts = (address.street, address.housenumber, address.postcode, address.city)
    return " ".join(filter(None, parts))


def _explain_address(found: FoundAddress) -> Candidate:
    doubts = [f"against: {doubt}" for doubt in found.doubts]
    return Candidate(_label(found), found.score, (*found.reasons, *doubts))


def _explain_titles(entry: Entry) -> list[Candidate]:
    candidates = []
    for title in entry.titles[:MAX_CANDIDATES]:
        reasons = []
        for reason, score in title.scores.items():
            if score:
                reasons.append(f"{reason} {score:+.2f}")
        candidates.append(Candidate(title.text, title.score, tuple(reasons)))
    return candidates
