"""Full-text search over the archived pages.

The index holds words unstemmed, since few pages declare their language truly. A word of the query
is instead widened to the words in the index that share its stem, or a synonym's.
"""

import sqlite3
from typing import NamedTuple

from extractors.html.urls import site_of
from extractors.terms import stem, words
from search.archive.index import exists, open_index
from search.query.concepts import Concept
from search.query.languages import query_languages
from search.query.parser import parse_query
from search.runtime.deadline import Deadline

MAX_PAGES = 40
PAGES_PER_SITE = 3
MAX_WORD_FORMS = 40
# From this length a stem also finds longer words: "pizza" finds "pizzaravintola". Below it, "car"
# would find "carpet".
MIN_COMPOUND_STEM = 5
HEADING_WEIGHT = 4.0
_STEPS_BETWEEN_GLANCES = 20_000

# Sites that name the town on any page come first; then each site's best page before any second.
# LIMIT -1 keeps bm25 within its own query, as MATERIALIZED does only from SQLite 3.35 on.
_BEST_PAGES = f"""
WITH matches AS (
    SELECT rowid AS id, bm25(words, {HEADING_WEIGHT}, 1) AS cost FROM words WHERE words MATCH :query
    LIMIT -1
), local_sites AS (
    SELECT site FROM records WHERE id IN (SELECT rowid FROM words WHERE words MATCH :town)
), ranked AS (
    SELECT url, title, summary, cost, site IN local_sites AS local,
        row_number() OVER (PARTITION BY site ORDER BY cost) AS place
    FROM matches JOIN records USING (id)
    WHERE NOT EXISTS (
        SELECT 1 FROM records AS later WHERE later.key = records.key AND later.kind = 'page'
        AND (later.captured, later.id) > (records.captured, records.id)
    )
)
SELECT url, title, summary FROM ranked WHERE place <= {PAGES_PER_SITE}
ORDER BY local DESC, place, cost LIMIT {MAX_PAGES}
"""


class ArchiveHit(NamedTuple):
    url: str
    title: str
    summary: str


def search(text: str, town: str, country_code: str, deadline: Deadline) -> list[ArchiveHit]:
    """Pages with all the words; where those are few, then other sites' pages with some."""
    if not exists():
        return []
    wanted = parse_query(text.lower(), query_languages(country_code))
    found: dict[str, ArchiveHit] = {}
    with open_index() as index:
        index.set_progress_handler(lambda: deadline.passed, _STEPS_BETWEEN_GLANCES)
        groups = [_any_form(index, concept, wanted.languages) for concept in wanted.required]
        groups = list(filter(None, groups))
        for query in dict.fromkeys((" AND ".join(groups), " OR ".join(groups))):
            if query and len(found) < MAX_PAGES:
                sites = {site_of(url) for url in found}
                rows = index.execute(_BEST_PAGES, {"query": query, "town": _quoted(town)})
                found |= {row[0]: ArchiveHit(*row) for row in rows if site_of(row[0]) not in sites}
    return list(found.values())[:MAX_PAGES]


def _any_form(index: sqlite3.Connection, concept: Concept, languages: tuple[str, ...]) -> str:
    """Full-text syntax for its wordings, each word in any of its forms in the index."""
    wordings = (
        " AND ".join(
            f"({' OR '.join(map(_quoted, _word_forms(index, word, languages)))})"
            for word in wording.words
        )
        for wording in concept.wordings
        if wording.words
    )
    choices = " OR ".join(f"({wording})" for wording in wordings)
    return choices and f"({choices})"


def _word_forms(index: sqlite3.Connection, word: str, languages: tuple[str, ...]) -> list[str]:
    roots = {stem(word, language) for language in languages}
    forms = {form for root in roots for form in _forms(index, root, languages)}
    return [word, *sorted(forms, key=lambda form: (len(form), form))[:MAX_WORD_FORMS]]


def _forms(index: sqlite3.Connection, root: str, languages: tuple[str, ...]) -> list[str]:
    start = root[:-1] if len(root) > 3 else root  # A stem may end otherwise: bakery, bakeri.
    neighbours = index.execute(
        "SELECT term FROM vocabulary WHERE term >= ? AND term < ?", (start, start + "\uffff")
    )
    return [
        term
        for [term] in neighbours
        if (len(root) >= MIN_COMPOUND_STEM and term.startswith(root))
        or any(stem(term, language) == root for language in languages)
    ]


def _quoted(text: str) -> str:
    """`words` leaves only letters and digits, so nothing can break out of the quotes."""
    return f'"{" ".join(words(text))}"'
