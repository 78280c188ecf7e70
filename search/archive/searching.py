"""Full-text search over the archived pages.

The index holds words unstemmed, since few pages declare their language truly. A word of the query
is instead widened to the words in the index that share its stem.
"""

import sqlite3
from typing import NamedTuple

from extractors.terms import is_stop_word, stem, words
from search.archive.index import exists, open_index
from search.deadline import Deadline

MAX_PAGES = 40
PAGES_PER_SITE = 3
MAX_QUERY_WORDS = 12
MAX_WORD_FORMS = 40
# From this length a stem also finds longer words: "pizza" finds "pizzaravintola". Below it, "car"
# would find "carpet".
MIN_COMPOUND_STEM = 5
HEADING_WEIGHT = 4.0
_STEPS_BETWEEN_GLANCES = 20_000

# Sites that name the town on any page come first; then each site's best page before any second.
_BEST_PAGES = f"""
WITH matches AS MATERIALIZED (
    SELECT rowid AS id, bm25(words, {HEADING_WEIGHT}, 1) AS cost FROM words WHERE words MATCH :query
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


class Match(NamedTuple):
    url: str
    title: str
    summary: str


def search(text: str, town: str, language: str, deadline: Deadline) -> list[Match]:
    """Pages with all the words; where those are few, then pages with some of them."""
    typed = list(dict.fromkeys(words(text)))
    wanted = ([word for word in typed if not is_stop_word(word)] or typed)[:MAX_QUERY_WORDS]
    if not wanted or not exists():
        return []
    # `words` leaves only letters and digits, so nothing can break out of the quotes.
    town_phrase = f'"{" ".join(words(town))}"'
    found: dict[str, Match] = {}
    with open_index() as index:
        index.set_progress_handler(lambda: deadline.passed, _STEPS_BETWEEN_GLANCES)
        groups = [_any_form(index, word, language) for word in wanted]
        for query in dict.fromkeys((" AND ".join(groups), " OR ".join(groups))):
            if len(found) < MAX_PAGES:
                for row in index.execute(_BEST_PAGES, {"query": query, "town": town_phrase}):
                    found.setdefault(row[0], Match(*row))
    return list(found.values())[:MAX_PAGES]


def _any_form(index: sqlite3.Connection, word: str, language: str) -> str:
    forms = {word}
    for code in {language, "en"}:
        root = stem(word, code)
        start = root[:-1] if len(root) > 3 else root  # A stem may end otherwise: bakery, bakeri.
        neighbours = index.execute(
            "SELECT term FROM vocabulary WHERE term >= ? AND term < ?", (start, start + "\uffff")
        )
        forms.update(
            term
            for [term] in neighbours
            if (len(root) >= MIN_COMPOUND_STEM and term.startswith(root))
            or stem(term, code) == root
        )
    nearest = sorted(forms, key=lambda form: (abs(len(form) - len(word)), form != word, form))
    return "(" + " OR ".join(f'"{form}"' for form in nearest[:MAX_WORD_FORMS]) + ")"
