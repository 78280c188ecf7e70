"""The index on PostgreSQL: GiST over points and terms for common words, and GIN for rare ones.

A GiST tree is divided by area, and each branch has a signature of the terms below it. A search
there works outwards and stops at its limit, but reads much of a dense area to find that a word is
rare. GIN lists a word's matches in the whole database first, which is quick if they are few.
"""

import time
from collections.abc import Collection
from dataclasses import asdict
from functools import lru_cache
from typing import NamedTuple

from django.db import connection

from gazetteer.geometry import Box
from search.places.index.contract import HIT_COLUMNS, Field, Groups, IndexHit, IndexQuery, Term

SIGNATURE_BYTES = 512
"""The terms of a page of places set about a tenth of these bits."""
MAX_RARE_MATCHES = 1500
"""Reading this many rows takes about as long as one search of a dense area."""
STATISTICS_SECONDS = 60
_WRITER_LOCK = 0x4D6F_7073

# The terms are stemmed already, so they go in as they are, past PostgreSQL's own parser.
_TERMS = "array_to_tsvector(array_remove(string_to_array(translate({}, E'\\n', ' '), ' '), ''))"
_HEAD = _TERMS.format("head_terms")
_ALL = _TERMS.format("head_terms || ' ' || passage_terms")
# On Mercator's map a step north is as long as a step east, so the tree knows what is nearest.
_POINT = "point({}, degrees(asinh(tan(radians({})))))"
_PLACE_POINT = _POINT.format("lon", "lat")
_CONTENT = {
    Field.HEAD: (_HEAD, "NOT is_post"),
    Field.ANYWHERE: (_ALL, "NOT is_post"),
    Field.POST: (_ALL, "is_post"),
    Field.ITEMS: (_TERMS.format("item_terms"), "has_items"),
}
_INDEXES = {
    # Every search reads through GIN's list of pending rows, so that is kept short.
    "search_terms_rare": f"gin (({_ALL})) WITH (gin_pending_list_limit = 256)",
    **{
        f"search_terms_{field.name.lower()}": f"""
            gist (({_PLACE_POINT}), ({terms}) tsvector_ops (siglen = {SIGNATURE_BYTES}))
            WHERE {rows}"""
        for field, (terms, rows) in _CONTENT.items()
    },
}

_SELECT = f"""
    SELECT {_PLACE_POINT} <-> {_POINT.format("%(lon)s", "%(lat)s")} AS distance,
        {HIT_COLUMNS}
    FROM {{table}}
    WHERE {_PLACE_POINT} <@ box(
        {_POINT.format("%(west)s", "%(south)s")}, {_POINT.format("%(east)s", "%(north)s")})
      AND {{rows}} AND {{terms}} @@ %(query)s::tsquery
    ORDER BY distance LIMIT %(limit)s
"""
# The planner takes every area for small, so the choice cannot be left to it. It would also prefer
# a bitmap scan, which cannot stop early.
_BY_AREA = f"SET enable_bitmapscan = off; {_SELECT}; RESET enable_bitmapscan"
_BY_WORDS = f"""
    WITH matches AS MATERIALIZED (
        SELECT {HIT_COLUMNS}, is_reliable, is_post, head_terms, passage_terms
        FROM search_indexedplace WHERE {_ALL} @@ %(query)s::tsquery)
    {_SELECT}
"""


class PostgresIndex:
    def lock(self) -> None:
        """Without it, a writer could store a place as it was before another's change."""
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITER_LOCK])

    def install(self) -> None:
        with connection.cursor() as cursor:
            for name, method in _INDEXES.items():
                cursor.execute(
                    f"CREATE INDEX IF NOT EXISTS {name} ON search_indexedplace USING {method}"
                )

    def drop(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"DROP INDEX IF EXISTS {', '.join(_INDEXES)}")

    def rebuild(self) -> None:
        self.install()
        with connection.cursor() as cursor:
            for name in _INDEXES:
                cursor.execute(f"REINDEX INDEX {name}")

    def is_whole(self) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(
                """SELECT count(*) FROM pg_index
                WHERE indisvalid AND indexrelid::regclass::text = ANY(%s)""",
                [list(_INDEXES)],
            )
            return bool(cursor.fetchone()[0] == len(_INDEXES))

    def tidy(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE search_indexedplace")
        _frequencies.cache_clear()

    def forget_deleted_posts(self) -> None:
        """Does nothing, since no query can read deleted terms from these indexes."""

    def find(self, wanted: IndexQuery, box: Box, limit: int) -> list[IndexHit]:
        frequencies = _frequencies(time.monotonic() // STATISTICS_SECONDS)
        is_rare = min(map(frequencies.matches, wanted.groups)) < MAX_RARE_MATCHES
        if wanted.field is Field.ITEMS:  # Few places have items, so an area is quickly read.
            is_rare = False
        terms, condition = _CONTENT[wanted.field]
        if wanted.only_reliable:
            condition += " AND is_reliable"
        if is_rare:
            statement = _BY_WORDS.format(table="matches", terms=terms, rows=condition)
        else:
            statement = _BY_AREA.format(table="search_indexedplace", terms=terms, rows=condition)
        query = _all_of(wanted.groups)
        if wanted.without:
            query += f" & !{_any_of(wanted.without)}"
        centre = box.centre
        found = []
        with connection.cursor() as cursor:
            for part in box.split_at_date_line():
                # Distances are measured from the centre as seen from this side of the date line.
                lon = centre.lon + 360 * round((part.centre.lon - centre.lon) / 360)
                parameters = dict(asdict(part), lat=centre.lat, lon=lon, query=query, limit=limit)
                cursor.execute(statement, parameters)
                if not is_rare:
                    cursor.nextset()  # The first result is that of SET.
                found += cursor.fetchall()
        return [IndexHit(*hit) for _distance, *hit in sorted(found)[:limit]]


class _Frequencies(NamedTuple):
    """Estimates how many places have a term, from the sample that ANALYZE took."""

    commonest: dict[Term, float]
    other: float

    def matches(self, group: Collection[Term]) -> float:
        return sum(self.commonest.get(term, 0) for term in group) or self.other


@lru_cache(maxsize=1)
def _frequencies(_period: float) -> _Frequencies:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT most_common_elems::text::text[], most_common_elem_freqs, reltuples
            FROM pg_stats, pg_class
            WHERE tablename = 'search_terms_rare'
              AND pg_class.oid = 'search_indexedplace'::regclass"""
        )
        terms, shares, places = cursor.fetchone() or ([], [], 0)
    counts = {}
    for term, share in zip(terms or [], shares or [], strict=False):
        counts[term] = share * places
    return _Frequencies(counts, min(counts.values(), default=0) / 2)


def _all_of(groups: Groups) -> str:
    return f"({' & '.join(map(_any_of, groups))})"


def _any_of(terms: Collection[Term]) -> str:
    return f"({' | '.join(map(_quoted, terms))})"


def _quoted(term: Term) -> str:
    """Returns the term in tsquery's syntax. A star at its end makes it a prefix."""
    if not isinstance(term, str):
        return _all_of(term)
    escaped = term.removesuffix("*").replace("\\", "\\\\").replace("'", "''")
    if term.endswith("*"):
        return f"'{escaped}':*"
    return f"'{escaped}'"
