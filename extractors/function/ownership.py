"""Whether a page's several addresses are one owner's branches, or other people's services."""

from collections.abc import Sequence
from statistics import fmean

from extractors.function import vocabulary as marks
from extractors.function.signs import Signs
from extractors.html.urls import site_of
from extractors.names.text import are_related, core_name_key, plain_words
from extractors.names.vocabulary import ARTICLES
from extractors.page import Page
from extractors.results import FoundAddress
from extractors.services.entries import Entry
from extractors.services.links import entry_link
from extractors.services.vocabulary import BRANCH_WORDS
from gazetteer.folding import fold
from gazetteer.lookup import Lookup
from gazetteer.names.countries import country_code

SAMPLED_ENTRIES = 20
LONG_LIST = 5
MOST = 0.7


def directory_signs(
    page: Page,
    site_name: str,
    entries: Sequence[Entry],
    declared: Sequence[FoundAddress],
    lookup: Lookup,
) -> Signs:
    """Above 0 in sum for a directory. `declared` are the addresses that only markup gives."""
    entries = entries[:SAMPLED_ENTRIES]
    named = [(_listed_name(entry), entry.found) for entry in entries]
    named += [((f.thing and f.thing.text("name")) or "", f) for f in declared[:SAMPLED_ENTRIES]]
    own_names = {
        core_name_key(name)
        for name, found in named
        if not _labels_branch(name, found, site_name, lookup)
    }
    if len(own_names) < 2:
        return {"entries have no names of their own": -2}
    links = filter(None, (entry_link(page, entry) for entry in entries))
    other_sites = {site_of(link) for link in links} - {site_of(page.url)}
    heading = next((page.text_of(page.span(h1)) for h1 in page.tags("h1")), "")
    labels = [fold(text[:200]) for text in (page.title, heading, page.url.split("/", 3)[-1])]
    first_words = [plain_words(name)[:1] for name, _ in named]
    shared = fmean(
        bool(w) and w[0] not in ARTICLES and first_words.count(w) > 1 for w in first_words
    )
    one_word = fmean(" " not in name for name, _ in named)
    own_mail = sum(f"@{site_of(page.url)}" in page.text_of(entry.lines) for entry in entries)
    return {
        "entries have names of their own": 4 * (len(own_names) / len(named) - 0.6),
        "entries link to other sites": 2 * max(0, len(other_sites) - 1) / len(named),
        "a long list": 0.5 * (len(own_names) >= LONG_LIST),
        "only two entries": -0.8 * (len(named) == 2),
        "names of one word, like districts": -1.8 * (one_word > MOST),
        "e-mail at the site's own domain": -2.0 * (own_mail / len(named) > MOST),
        "names begin alike": -1.5 * (shared > MOST),
        "titled as a guide": 1.0 * any(marks.LISTING_PAGE.search(label) for label in labels),
        "titled as the owner's places": -2.0 * any(map(marks.OWN_PLACES_PAGE.search, labels)),
    }


def _listed_name(entry: Entry) -> str:
    """Any address has some text above it. In a list, that text is styled as the others' is."""
    title = entry.title
    return title.text if title and title.scores.get("styled as the others") else ""


def _labels_branch(name: str, found: FoundAddress, site_name: str, lookup: Lookup) -> bool:
    """True of "Acme North", "Head office", "Tampere", and of no name at all."""
    key, address = core_name_key(name), found.address
    localities = filter(None, map(core_name_key, (address.city or "", address.street or "")))
    return (
        not key
        or are_related(name, site_name)
        or any(key in locality or len(key.replace(locality, "")) < 3 for locality in localities)
        or not BRANCH_WORDS.isdisjoint(plain_words(name))
        or bool(country_code(name) or lookup.towns(name.partition(",")[0]))
    )
