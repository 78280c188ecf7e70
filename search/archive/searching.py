"""Full-text search over the archived pages.

The index holds words unstemmed, since few pages declare their language truly. A word of the query
is instead widened to the words in the index that share its stem, or a synonym's.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractors.html.urls import site_of
from extractors.terms import stem, words
from search.archive.index import exists, open_index
from search.query.concepts import Concept
from search.query.languages import query_languages
from search.query.parser import parse_query
from search.runtime.deadline import Deadline

MAX_PAGES = 40
MAX_PAGES_PER_SITE = 3
MAX_WORD_FORMS = 40
# From this length a stem also finds longer words: "pizza" finds "pizzaravintola". Below it, "car"
# would find "carpet".
MIN_COMPOUND_STEM = 5
HEADING_WEIGHT = 4.0
_STEPS_BETWEEN_DEADLINE_CHECKS = 20_000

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
SELECT url, title, summary FROM ranked WHERE place <= {MAX_PAGES_PER_SITE}
ORDER BY local DESC, place, cost LIMIT {MAX_PAGES}
"""


class ArchiveHit(NamedTuple):
    url: str
    title: str
    summary: str


def search(text: str, town: str, country_code: str, deadline: Deadline) -> list[ArchiveHit]:
    """Returns pages with all the words and, if those are few, other sites' pages with some."""
    if not exists():
        return []
    query = parse_query(text.lower(), query_languages(country_code))
    found: dict[str, ArchiveHit] = {}
    with open_index() as index:
        index.set_progress_handler(lambda: deadline.passed, _STEPS_BETWEEN_DEADLINE_CHECKS)
        groups = []
        for concept in query.required:
            group = _any_form(index, concept, query.languages)
            if group:
                groups.append(group)
        for expression in dict.fromkeys((" AND ".join(groups), " OR ".join(groups))):
            if not expression or len(found) >= MAX_PAGES:
                break
            earlier_sites = {site_of(url) for url in found}
            rows = index.execute(_BEST_PAGES, {"query": expression, "town": _quoted(town)})
            for url, title, summary in rows:
                if site_of(url) not in earlier_sites:
                    found[url] = ArchiveHit(url, title, summary)
    return list(found.values())[:MAX_PAGES]


def _any_form(index: sqlite3.Connection, concept: Concept, languages: tuple[str, ...]) -> str:
    """Returns an FTS5 expression for any wording of the concept, with its words in any form."""
    choices = []
    for wording in concept.wordings:
        required = []
        for word in wording.words:
            forms = _word_forms(index, word, languages)
            required.append(_joined("OR", map(_quoted, forms)))
        if required:
            choices.append(_joined("AND", required))
    if not choices:
        return ""
    return _joined("OR", choices)


def _joined(operator: str, expressions: Iterable[str]) -> str:
    return "(" + f" {operator} ".join(expressions) + ")"


def _word_forms(index: sqlite3.Connection, word: str, languages: tuple[str, ...]) -> list[str]:
    """Returns the word, and the shortest of its forms that the index has."""
    forms: set[str] = set()
    for root in {stem(word, language) for language in languages}:
        forms.update(_terms_with_stem(index, root, languages))
    shortest_first = sorted(forms, key=lambda form: (len(form), form))
    return [word, *shortest_first[:MAX_WORD_FORMS]]


def _terms_with_stem(
    index: sqlite3.Connection, root: str, languages: tuple[str, ...]
) -> Iterator[str]:
    prefix = root
    if len(root) > 3:
        prefix = root[:-1]  # A stem may end in another letter: bakery, bakeri.
    rows = index.execute(
        "SELECT term FROM vocabulary WHERE term >= ? AND term < ?", (prefix, prefix + "\uffff")
    )
    for [term] in rows:
        is_compound = len(root) >= MIN_COMPOUND_STEM and term.startswith(root)
        if is_compound or any(stem(term, language) == root for language in languages):
            yield term


def _quoted(text: str) -> str:
    """Returns the text as an FTS5 phrase. It keeps only letters and digits, so it is safe."""
    return f'"{" ".join(words(text))}"'
