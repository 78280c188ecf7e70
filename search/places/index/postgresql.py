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
from search.places.index.contract import SITE, Field, IndexHit, IndexQuery

SIGNATURE_BYTES = 512
"""The terms of a page of listings set about a tenth of these bits."""
MAX_RARE_MATCHES = 1500
"""Reading this many rows takes about as long as one search of a dense area."""
STATISTICS_SECONDS = 60

# The terms are stemmed already, so they go in as they are, past PostgreSQL's own parser.
_TERMS = "array_to_tsvector(array_remove(string_to_array(translate({}, E'\\n', ' '), ' '), ''))"
_HEAD = _TERMS.format("head_terms")
_ALL = _TERMS.format("head_terms || ' ' || passage_terms")
# On Mercator's map a step north is as long as a step east, so the tree knows what is nearest.
_POINT = "point({}, degrees(asinh(tan(radians({})))))"
_LISTING_POINT = _POINT.format("lon", "lat")
_CONTENT = {
    Field.HEAD: (_HEAD, "source != 'post'"),
    Field.ANYWHERE: (_ALL, "source != 'post'"),
    Field.POST: (_ALL, "source = 'post'"),
    Field.ITEMS: (_TERMS.format("item_terms"), "item_terms != ''"),
}
_INDEXES = {
    # Every search reads through GIN's list of pending rows, so that is kept short.
    "search_terms_rare": f"gin (({_ALL})) WITH (gin_pending_list_limit = 256)",
    **{
        f"search_terms_{field.name.lower()}": f"""
            gist (({_LISTING_POINT}), ({terms}) tsvector_ops (siglen = {SIGNATURE_BYTES}))
            WHERE {rows}"""
        for field, (terms, rows) in _CONTENT.items()
    },
}

_SELECT = f"""
    SELECT {_LISTING_POINT} <-> {_POINT.format("%(lon)s", "%(lat)s")} AS distance,
        id, lat, lon, {SITE}
    FROM {{table}}
    WHERE {_LISTING_POINT} <@ box(
        {_POINT.format("%(west)s", "%(south)s")}, {_POINT.format("%(east)s", "%(north)s")})
      AND {{rows}} AND {{terms}} @@ %(query)s::tsquery
    ORDER BY distance LIMIT %(limit)s
"""
# The planner takes every area for small, so the choice cannot be left to it. It would also prefer
# a bitmap scan, which cannot stop early.
_BY_AREA = f"SET enable_bitmapscan = off; {_SELECT}; RESET enable_bitmapscan"
_BY_WORDS = f"""
    WITH matches AS MATERIALIZED (
        SELECT id, lat, lon, source, anchor, site, head_terms, passage_terms FROM search_listing
        WHERE {_ALL} @@ %(query)s::tsquery)
    {_SELECT}
"""


class PostgresIndex:
    finds_nearest = True

    def install(self) -> None:
        with connection.cursor() as cursor:
            for name, method in _INDEXES.items():
                cursor.execute(
                    f"CREATE INDEX IF NOT EXISTS {name} ON search_listing USING {method}"
                )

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
            cursor.execute("ANALYZE search_listing")
        _frequencies.cache_clear()

    def forget_deleted_posts(self) -> None:
        """Does nothing, since no query can read deleted terms from these indexes."""

    def find(self, wanted: IndexQuery, box: Box, limit: int) -> list[IndexHit]:
        frequencies = _frequencies(time.monotonic() // STATISTICS_SECONDS)
        is_rare = min(map(frequencies.matches, wanted.groups)) < MAX_RARE_MATCHES
        if wanted.field is Field.ITEMS:  # Few listings have items, so an area is quickly read.
            is_rare = False
        terms, condition = _CONTENT[wanted.field]
        if is_rare:
            statement = _BY_WORDS.format(table="matches", terms=terms, rows=condition)
        else:
            statement = _BY_AREA.format(table="search_listing", terms=terms, rows=condition)
        query = _tsquery(wanted)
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
    """Estimates how many listings have a term, from the sample that ANALYZE took."""

    commonest: dict[str, float]
    other: float

    def matches(self, group: Collection[str]) -> float:
        return sum(self.commonest.get(term, 0) for term in group) or self.other


@lru_cache(maxsize=1)
def _frequencies(_period: float) -> _Frequencies:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT most_common_elems::text::text[], most_common_elem_freqs, reltuples
            FROM pg_stats, pg_class
            WHERE tablename = 'search_terms_rare' AND pg_class.oid = 'search_listing'::regclass"""
        )
        terms, shares, listings = cursor.fetchone() or ([], [], 0)
    counts = {}
    for term, share in zip(terms or [], shares or [], strict=False):
        counts[term] = share * listings
    return _Frequencies(counts, min(counts.values(), default=0) / 2)


def _tsquery(wanted: IndexQuery) -> str:
    groups = []
    for terms in wanted.groups:
        alternatives = " | ".join(map(_quoted, terms))
        groups.append(f"({alternatives})")
    return " & ".join(groups)


def _quoted(term: str) -> str:
    """Returns the term in tsquery's syntax. A star at its end makes it a prefix."""
    escaped = term.removesuffix("*").replace("\\", "\\\\").replace("'", "''")
    if term.endswith("*"):
        return f"'{escaped}':*"
    return f"'{escaped}'"
