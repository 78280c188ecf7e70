"""Everything that a page says about its services, from all the extractors together."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from extractors.addresses import find_addresses
from extractors.assembly import Assembler
from extractors.details import find_date
from extractors.details.closure import with_closures
from extractors.function import classify
from extractors.images import Pictures, choose_images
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

KEPT_CANDIDATES = 6
LONGEST_OWN_LIST = 2
"""The titles of more entries than this are taken for other people's names."""
_MADE_UP_PAGE = """<title>Pizzeria</title><h1>Pizzeria</h1><p>1 Harbour Lane, Salem, OR 97301
<p>Tel. +1 202 555 0100<p>Mon-Fri 10-18<p>Updated 1 May 2026"""


def warm_up(lookup: Lookup) -> None:
    """Loads what the first page would otherwise wait for."""
    tagger()
    extract(Page.parse(_MADE_UP_PAGE, "https://pizzeria.example/"), lookup)


def extract(
    page: Page,
    lookup: Lookup,
    *,
    near: Point | None = None,
    site_names: Sequence[str] = (),
    load_image: Callable[[str], bytes | None] | None = None,
    explain: bool = False,
    ocr: bool = False,
) -> Extraction:
    """`site_names` are the names that the site's other pages gave.

    With `ocr`, a doubtful name is checked against the logo, which is too slow for a search.
    """
    things = read_markup(page)
    addresses = find_addresses(page, things, lookup, near)
    entries = find_entries(page, addresses)
    pictures = choose_images(page, things, load_image)
    names = rank_names(page, name_clues(things, entries, pictures), explain)
    names = with_site_names(names, site_names)
    if ocr and load_image and is_doubtful(names) and pictures.logo:
        names = with_logo_text(names, read_logo(load_image(pictures.logo) or b""))
    names = names[:KEPT_CANDIDATES]
    name = names[0].value if names else None
    verdict = classify(page, things, addresses, entries, name or "", lookup)
    categories = own_categories(things)
    if verdict.subject:
        name, names = verdict.subject.name, []
    services = Assembler(page, verdict, name, pictures, categories).services(addresses, entries)
    services = with_closures(page, services, verdict.function, name)
    explanation = {}
    if explain:
        explanation = {
            "function": verdict.explanation(),
            "name": names,
            "image": pictures.candidates[:KEPT_CANDIDATES],
            "addresses": [
                Candidate(
                    _label(a), a.score, (*a.reasons, *(f"against: {doubt}" for doubt in a.doubts))
                )
                for a in addresses
            ],
        } | {f"title of {_label(entry.found)}": _explain_titles(entry) for entry in entries}
    return Extraction(
        page.url,
        verdict.function,
        name,
        pictures.image,
        None if verdict.subject else pictures.logo,
        find_date(page, things, bool(services)),
        tuple(services),
        explanation,
        tuple(names),
        categories=categories,
        is_third_party=verdict.subject is not None,
    )


def name_clues(things: Sequence[Thing], entries: Sequence[Entry], pictures: Pictures) -> Clues:
    is_list = sum(not entry.in_frame for entry in entries) > LONGEST_OWN_LIST
    own = [entry for entry in entries if entry.in_frame or not is_list][:LONGEST_OWN_LIST]
    addresses = [entry.found.address for entry in own]
    return Clues(
        things,
        pictures.logo_alt,
        [title.text for entry in own for title in entry.titles[:2]],
        [place for address in addresses for place in (address.street, address.city) if place],
    )


def renamed(extraction: Extraction, names: Sequence[Candidate]) -> Extraction:
    """With the best of these names, for the page and for the services that bore the page's."""
    old, new = extraction.name, names[0].value if names else None
    services = [replace(s, name=new) if old and s.name == old else s for s in extraction.services]
    explanation = extraction.explanation and extraction.explanation | {"name": list(names)}
    return replace(
        extraction, name=new, services=tuple(services), explanation=explanation, names=tuple(names)
    )


def _label(found: FoundAddress) -> str:
    address = found.address
    parts = (address.street, address.housenumber, address.postcode, address.city)
    return " ".join(filter(None, parts))


def _explain_titles(entry: Entry) -> list[Candidate]:
    return [
        Candidate(t.text, t.score, tuple(f"{why} {n:+.2f}" for why, n in t.scores.items() if n))
        for t in entry.titles[:KEPT_CANDIDATES]
    ]
