"""Decides whether a page's addresses are one owner's branches, or other people's services."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from extractors.function import vocabulary
from extractors.function.features import Features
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
MIN_LONG_LIST_ENTRIES = 5
MIN_MAJORITY_SHARE = 0.7


def directory_scores(
    page: Page,
    site_name: str,
    entries: Sequence[Entry],
    declared: Sequence[FoundAddress],
    lookup: Lookup,
) -> Features:
    """Returns scores whose sum is above 0 for a directory.

    `declared` are the addresses that only markup gives.
    """
    entries = entries[:SAMPLED_ENTRIES]
    named = [(_listed_name(entry), entry.found) for entry in entries]
    for found in declared[:SAMPLED_ENTRIES]:
        name = found.thing and found.thing.text("name")
        named.append((name or "", found))
    own_names = set()
    for name, found in named:
        if not _is_branch_label(name, found, site_name, lookup):
            own_names.add(core_name_key(name))
    if len(own_names) < 2:
        return {"entries have no names of their own": -2}
    site = site_of(page.url)
    linked_sites = set()
    own_mail = 0
    for entry in entries:
        link = entry_link(page, entry)
        if link:
            linked_sites.add(site_of(link))
        if f"@{site}" in page.text_of(entry.lines):
            own_mail += 1
    other_sites = linked_sites - {site}
    labels = _page_labels(page)
    names = [name for name, _ in named]
    one_word = fmean(" " not in name for name in names)
    return {
        "entries have names of their own": 4 * (len(own_names) / len(named) - 0.6),
        "entries link to other sites": 2 * max(0, len(other_sites) - 1) / len(named),
        "a long list": 0.5 * (len(own_names) >= MIN_LONG_LIST_ENTRIES),
        "only two entries": -0.8 * (len(named) == 2),
        "names of one word, like districts": -1.8 * (one_word > MIN_MAJORITY_SHARE),
        "e-mail at the site's own domain": -2.0 * (own_mail / len(named) > MIN_MAJORITY_SHARE),
        "names begin alike": -1.5 * (_share_beginning_alike(names) > MIN_MAJORITY_SHARE),
        "titled as a guide": 1.0 * any(map(vocabulary.LISTING_PAGE.search, labels)),
        "titled as the owner's places": -2.0 * any(map(vocabulary.OWN_PLACES_PAGE.search, labels)),
    }


def _page_labels(page: Page) -> list[str]:
    """Returns the page's title, first heading and path, folded."""
    heading = ""
    if page.tags("h1"):
        heading = page.text_of(page.span(page.tags("h1")[0]))
    path = page.url.split("/", 3)[-1]
    return [fold(text[:200]) for text in (page.title, heading, path)]


def _share_beginning_alike(names: Sequence[str]) -> float:
    """Returns the share of the names whose first word begins another name too."""
    first_words: Counter[str] = Counter()
    for name in names:
        words = plain_words(name)
        if words and words[0] not in ARTICLES:
            first_words[words[0]] += 1
    return sum(count for count in first_words.values() if count > 1) / len(names)


def _listed_name(entry: Entry) -> str:
    """Returns the entry's title if it is styled like the others, and so is not just nearby text."""
    title = entry.title
    if title and title.scores.get("styled as the others"):
        return title.text
    return ""


def _is_branch_label(name: str, found: FoundAddress, site_name: str, lookup: Lookup) -> bool:
    """Returns whether the name is empty, or a branch's: "Acme North", "Head office", "Tampere"."""
    key, address = core_name_key(name), found.address
    for place in (address.city, address.street):
        place_key = core_name_key(place or "")
        if place_key and (key in place_key or len(key.replace(place_key, "")) < 3):
            return True
    return (
        not key
        or are_related(name, site_name)
        or not BRANCH_WORDS.isdisjoint(plain_words(name))
        or bool(country_code(name) or lookup.towns(name.partition(",")[0]))
    )
