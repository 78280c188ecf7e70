"""Which hits to read first, by what their titles, snippets and addresses promise."""

import re
from urllib.parse import unquote, urlsplit

from extractors.portals import is_portal
from extractors.terms import terms
from search.providers import Hit, Question

# What each sign adds. The engine's own order decides between equals.
WORDS_IN_TITLE, WORDS_ANYWHERE, TOWN = 1.0, 2.0, 2.0
CONTACT_DETAILS = 0.5
PORTAL = -1.5
"""Most of them turn programs away."""
FILE = -10.0

_POSTCODE_OR_PHONE = re.compile(r"\d(?:[ -]?\d){4}")
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|jpe?g|png|mp[34]|zip)\Z", re.IGNORECASE)


def likeliest_first(hits: list[Hit], question: Question) -> list[Hit]:
    wanted, town = set(terms(question.words)), set(terms(question.town))

    def promise(hit: Hit) -> float:
        title = set(terms(hit.title))
        said = title.union(terms(f"{hit.snippet} {unquote(hit.url)}"))
        return (
            WORDS_IN_TITLE * _share(wanted, title)
            + WORDS_ANYWHERE * _share(wanted, said)
            + TOWN * _share(town, said)
            + CONTACT_DETAILS * bool(_POSTCODE_OR_PHONE.search(hit.snippet))
            + PORTAL * is_portal(hit.url)
            + FILE * bool(_FILE.search(urlsplit(hit.url).path))
        )

    return sorted(hits, key=promise, reverse=True)


def _share(wanted: set[str], said: set[str]) -> float:
    return len(wanted & said) / max(1, len(wanted))
