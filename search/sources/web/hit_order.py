"""Chooses which hits to read first, by their titles, snippets and URLs."""

import re
from urllib.parse import unquote, urlsplit

from extractors.portals import is_portal
from extractors.terms import terms
from search.providers import Hit, Question

# Each sign adds its weight to a hit's score. The engine's own order decides between equals.
TITLE_WORDS_WEIGHT = 1.0
ANY_WORDS_WEIGHT = 2.0
TOWN_WEIGHT = 2.0
CONTACT_DETAILS_WEIGHT = 0.5
PORTAL_WEIGHT = -1.5
"""Most portals turn programs away."""
FILE_WEIGHT = -10.0

_POSTCODE_OR_PHONE = re.compile(r"\d(?:[ -]?\d){4}")
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|jpe?g|png|mp[34]|zip)\Z", re.IGNORECASE)


def likeliest_first(hits: list[Hit], question: Question) -> list[Hit]:
    wanted, town = set(terms(question.words)), set(terms(question.town))

    def score(hit: Hit) -> float:
        title = set(terms(hit.title))
        found = title.union(terms(f"{hit.snippet} {unquote(hit.url)}"))
        return (
            TITLE_WORDS_WEIGHT * _share(wanted, title)
            + ANY_WORDS_WEIGHT * _share(wanted, found)
            + TOWN_WEIGHT * _share(town, found)
            + CONTACT_DETAILS_WEIGHT * bool(_POSTCODE_OR_PHONE.search(hit.snippet))
            + PORTAL_WEIGHT * is_portal(hit.url)
            + FILE_WEIGHT * bool(_FILE.search(urlsplit(hit.url).path))
        )

    return sorted(hits, key=score, reverse=True)


def _share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / max(1, len(wanted))
