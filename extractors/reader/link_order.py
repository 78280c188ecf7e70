"""Orders the links to follow when filtering a whole site: the nearest to a match comes first."""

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
PAGE_HOP_DISTANCE = 10**6
# A link on a page without matches is this far from one. The link's own words adjust its distance.
NO_MATCH_DISTANCE, OFFER_BONUS, UNPROMISING_PENALTY = 1000, 500, 2 * PAGE_HOP_DISTANCE

OFFER_WORDS = languages.words("links.offer")
UNPROMISING_WORDS = languages.words("links.unpromising")
_NOT_A_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|docx?|xlsx?|zip|mp[34]|ics|xml)$", re.I)


def link_distances(found: Slice, terms: list[str], site: str, hops: int) -> dict[str, int]:
    """Returns the distance of each same-site URL on a page that is `hops` from the start."""
    steps = _steps_to_nearest(found.whole, set(found.matches))
    named = pattern_for(terms)
    distances: dict[str, int] = {}
    for link in found.whole.find("a"):
        url = link.attributes["href"].partition("#")[0]
        if site_of(url) != site:
            continue
        path = urlsplit(url).path
        if _NOT_A_PAGE.search(path):
            continue
        label = words(f"{inline_text(link)} {unquote(path)}")
        distance = steps[link]
        # A link that names the words is worth following however deep it lies.
        if not named.search(" ".join(label)):
            distance += PAGE_HOP_DISTANCE * (hops + 1)
            is_far_from_match = distance % PAGE_HOP_DISTANCE >= NO_MATCH_DISTANCE
            if is_far_from_match and not OFFER_WORDS.isdisjoint(label):
                distance -= OFFER_BONUS
            if not UNPROMISING_WORDS.isdisjoint(label):
                distance += UNPROMISING_PENALTY
        distances[url] = min(distance, distances.get(url, distance))
    return distances


def _steps_to_nearest(root: Node, matches: set[Node]) -> dict[Node, int]:
    """Returns for each node the number of steps through the tree to the nearest match."""
    edges = [(root, root)]
    for _, node in edges:  # Grows as it goes, so parents come before their children.
        for child in node.nodes:
            edges.append((node, child))
    steps = {}
    for _, node in edges:
        steps[node] = 0 if node in matches else NO_MATCH_DISTANCE
    for parent, node in reversed(edges):
        steps[parent] = min(steps[parent], steps[node] + 1)
    for parent, node in edges:
        steps[node] = min(steps[node], steps[parent] + 1)
    return steps
