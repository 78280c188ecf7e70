"""Which links to follow when filtering across pages: the ones nearest to the matches first."""

import re
from urllib.parse import unquote, urlsplit

from extractors.html.urls import site_of
from extractors.reader.filter_terms import pattern_for
from extractors.reader.filtering import Slice
from extractors.reader.tree import Node, inline_text
from extractors.terms import words
from gazetteer.locales import languages

# Distance is steps in the tree plus this much for each page on the way. A link to another domain
# would come after all others, and is never followed.
PAGE_HOP = 10**6
# Steps for a link on a page without matches, and what its own words add or take away.
NO_MATCH, OFFER_BONUS, UNPROMISING_COST = 1000, 500, 2 * PAGE_HOP

OFFER_WORDS = languages.words("links.offer")
UNPROMISING_WORDS = languages.words("links.unpromising")
_NOT_A_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|docx?|xlsx?|zip|mp[34]|ics|xml)$", re.I)


def link_distances(found: Slice, terms: list[str], site: str, hops: int) -> dict[str, int]:
    """The same-site addresses on a page that is `hops` from the start, each with its distance."""
    steps = _steps_to_nearest(found.whole, set(found.matches))
    named = pattern_for(terms)
    distances: dict[str, int] = {}
    for link in found.whole.find("a"):
        url = link.attributes["href"].partition("#")[0]
        if site_of(url) != site or _NOT_A_PAGE.search(path := urlsplit(url).path):
            continue
        label = words(f"{inline_text(link)} {unquote(path)}")
        distance = steps[link]
        # A link that names the words is worth following however deep it lies.
        if not named.search(" ".join(label)):
            distance += PAGE_HOP * (hops + 1)
            distance -= OFFER_BONUS * (distance % PAGE_HOP >= NO_MATCH and _has(label, OFFER_WORDS))
            distance += UNPROMISING_COST * _has(label, UNPROMISING_WORDS)
        distances[url] = min(distance, distances.get(url, distance))
    return distances


def _has(label: list[str], vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(label)


def _steps_to_nearest(root: Node, matches: set[Node]) -> dict[Node, int]:
    edges = [(root, root)]
    for _, node in edges:  # Grows as it goes, so parents come before their children.
        edges += [(node, child) for child in node.nodes]
    steps = {node: 0 if node in matches else NO_MATCH for _, node in edges}
    for parent, node in reversed(edges):
        steps[parent] = min(steps[parent], steps[node] + 1)
    for parent, node in edges:
        steps[node] = min(steps[node], steps[parent] + 1)
    return steps
