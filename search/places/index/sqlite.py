"""The index on SQLite: FTS5, with each place's cell in the high bits of its row id.

FTS5 keeps a term's rows in order of id and can seek among them, so a search reads only the
matches inside the area, however many there are elsewhere. Each field has a table of its own,
because a filter on columns would read on past the area until it met a match.
"""

import json
from collections.abc import Collection
from functools import lru_cache
from math import cos, inf, radians

from django.db import DatabaseError, connection, transaction

from gazetteer.geometry import Box
from search.places.cells import COLUMN_BITS, ID_BITS, ROW_BITS, cell_edges, cell_ranges
from search.places.index.contract import (
    HIT_COLUMNS,
    Field,
    Groups,
    IndexHit,
    IndexQuery,
    Ring,
    Term,
)
from search.runtime.database import DAMAGED, DAMAGED_INDEX, describe_fault

_MAX_ID = 2**ID_BITS - 1
_MERGED_PAGES = 2000
"""One transaction merges this many pages, so that searches can store their finds in between."""
_ROWS_PER_SEEK = 20
"""Seeking a term takes about as long as passing this many rows."""
_MIN_GAP = 0.2

_TABLES = {field: f"search_terms_{field.name.lower()}" for field in Field}
_ALL_TERMS = "{row}.head_terms || ' ' || {row}.passage_terms"
_CONTENT = {
    Field.HEAD: ("{row}.head_terms", "NOT {row}.is_post"),
    Field.ANYWHERE: (_ALL_TERMS, "NOT {row}.is_post"),
    Field.POST: (_ALL_TERMS, "{row}.is_post"),
    Field.ITEMS: ("{row}.item_terms", "{row}.has_items"),
}
_CREATE = """
    CREATE VIRTUAL TABLE {table} USING fts5(
        terms, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'")
"""
# A hit is read from this narrow copy. With "=" for BETWEEN, SQLite would read the whole row.
_CREATE_HITS = f"""
    CREATE INDEX IF NOT EXISTS search_terms_hits
    ON search_indexedplace (id, is_reliable, {HIT_COLUMNS})
"""
_FIND = f"""
    SELECT {HIT_COLUMNS}
    FROM json_each(%(ranges)s) AS cells
    CROSS JOIN {{table}} AS found
    CROSS JOIN search_indexedplace AS place
    WHERE found.{{table}} MATCH %(expression)s
      AND found.rowid >= json_extract(cells.value, '$[0]')
      AND found.rowid <= json_extract(cells.value, '$[1]')
      AND (found.rowid >> {ID_BITS}) & {COLUMN_BITS} BETWEEN %(left)s AND %(right)s
      AND (found.rowid >> {ID_BITS}) & {ROW_BITS} BETWEEN %(bottom)s AND %(top)s
      AND place.id BETWEEN found.rowid AND found.rowid
      AND place.is_reliable >= %(only_reliable)s
      AND place.lat BETWEEN %(south)s AND %(north)s
      AND place.lon BETWEEN %(west)s AND %(east)s
      AND (place.lat - %(lat)s) * (place.lat - %(lat)s)
        + (place.lon - %(lon)s) * (place.lon - %(lon)s) * %(lon_scale)s
        BETWEEN %(inner)s AND %(outer)s
    LIMIT %(limit)s
"""
_FINDS = {field: _FIND.format(table=table) for field, table in _TABLES.items()}


class SqliteIndex:
    def lock(self) -> None:
        """Does nothing, since SQLite has one writer at a time."""

    def install(self) -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(_CREATE_HITS)
            existing = connection.introspection.table_names(cursor)
            for field, table in _TABLES.items():
                if table not in existing:
                    cursor.execute(_CREATE.format(table=table))
                    cursor.execute(_write(field, "place", "FROM search_indexedplace AS place"))
                # A migration that remakes the places' table drops its triggers.
                for name, trigger in _triggers(field).items():
                    cursor.execute(f"CREATE TRIGGER IF NOT EXISTS {table}_{name} AFTER {trigger}")

    def drop(self) -> None:
        """Removes the index from the schema. DROP TABLE would read it, and fail on any damage."""
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA writable_schema = ON")
            cursor.execute("DELETE FROM sqlite_master WHERE name GLOB 'search_terms_*'")
            cursor.execute("PRAGMA writable_schema = OFF")
            # Undoing a change of schema makes SQLite read the schema again. The direct way,
            # writable_schema = RESET, is ignored before SQLite 3.35.
            with transaction.atomic():
                cursor.execute("CREATE TABLE search_terms_undone (unused)")
                transaction.set_rollback(True)

    def rebuild(self) -> None:
        with connection.cursor() as cursor:
            with transaction.atomic():
                self.drop()
                self.install()
            cursor.execute("VACUUM")  # Frees the pages of the old tables.

    def is_whole(self) -> bool:
        try:
            with connection.cursor() as cursor:
                for table in _TABLES.values():
                    cursor.execute(f"INSERT INTO {table}({table}) VALUES ('integrity-check')")
        except DatabaseError as error:
            if describe_fault(error) not in (DAMAGED, DAMAGED_INDEX):
                raise
            return False
        return True

    def tidy(self) -> None:
        """Merges each table's segments into one, since a search seeks every term in each."""
        with connection.cursor() as cursor:
            for table in _TABLES.values():
                merge = f"INSERT INTO {table}({table}, rank) VALUES ('merge', %s)"
                pages = -_MERGED_PAGES  # A negative count begins a whole merge.
                while True:
                    before = connection.connection.total_changes
                    cursor.execute(merge, [pages])
                    if connection.connection.total_changes <= before + 1:
                        break  # Nothing was left to merge.
                    pages = _MERGED_PAGES

    def forget_deleted_posts(self) -> None:
        """FTS5 notes a deletion beside the terms, and drops both when it merges their segments."""
        table = _TABLES[Field.POST]
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {table}({table}) VALUES ('optimize')")

    def find(self, wanted: IndexQuery, box: Box, limit: int) -> list[IndexHit]:
        statement = _FINDS[wanted.field]
        expression = _all_of(wanted.groups)
        if wanted.without:
            expression += f" NOT {_any_of(wanted.without)}"
        max_gap = _max_gap(expression, limit)
        hits: list[IndexHit] = []
        with connection.cursor() as cursor:
            for part in box.split_at_date_line():
                values: dict[str, str | float] = {
                    "expression": expression,
                    "only_reliable": wanted.only_reliable,
                    "limit": limit - len(hits),
                }
                values |= _ring_values(wanted.ring)
                cursor.execute(statement, values | _area_values(part, max_gap))
                hits += map(IndexHit._make, cursor.fetchall())
        return hits


def _ring_values(ring: Ring | None) -> dict[str, float]:
    """Returns the centre, and the squares of the scale and the distances."""
    if ring is None:
        return {"lat": 0, "lon": 0, "lon_scale": 0, "inner": 0, "outer": inf}
    centre, inner, outer = ring
    squares = {"lon_scale": cos(radians(centre.lat)) ** 2, "inner": inner**2, "outer": outer**2}
    return {"lat": centre.lat, "lon": centre.lon, **squares}


def _max_gap(expression: str, limit: int) -> float:
    """Returns how wide a gap between two ranges is read through, as a share of the area.

    Each range seeks every term again, and gathers a prefix's rows from the whole world.
    """
    if "*" in expression:
        return inf
    return expression.count('"') // 2 * _ROWS_PER_SEEK // limit


@lru_cache(maxsize=64)
def _area_values(box: Box, max_gap: float) -> dict[str, str | float]:
    """The ranges overshoot the box. Its edges as cells spare reading the rows outside."""
    ranges = []
    for first, last in cell_ranges(box, max(max_gap, _MIN_GAP)):
        ranges.append((first << ID_BITS, last << ID_BITS | _MAX_ID))
    left, right, bottom, top = cell_edges(box)
    cells = {"left": left, "right": right, "bottom": bottom, "top": top}
    degrees = {"west": box.west, "east": box.east, "south": box.south, "north": box.north}
    return {"ranges": json.dumps(ranges), **cells, **degrees}


def _triggers(field: Field) -> dict[str, str]:
    add, remove = _write(field, "new"), _write(field, "old", command="'delete'")
    return {
        "insert": f"INSERT ON search_indexedplace BEGIN {add}; END",
        "delete": f"DELETE ON search_indexedplace BEGIN {remove}; END",
        "update": f"UPDATE ON search_indexedplace BEGIN {remove}; {add}; END",
    }


def _write(field: Field, row: str, source: str = "", command: str = "NULL") -> str:
    table = _TABLES[field]
    terms, condition = (part.format(row=row) for part in _CONTENT[field])
    return f"""INSERT INTO {table}({table}, rowid, terms)
        SELECT {command}, {row}.id, {terms}
        {source} WHERE {condition}"""


def _all_of(groups: Groups) -> str:
    return f"({' AND '.join(map(_any_of, groups))})"


def _any_of(terms: Collection[Term]) -> str:
    return f"({' OR '.join(map(_quoted, terms))})"


@lru_cache(maxsize=4096)
def _quoted(term: Term) -> str:
    """Returns the term in FTS5's syntax. A star at its end makes it a prefix."""
    if not isinstance(term, str):
        return _all_of(term)
    escaped = term.removesuffix("*").replace('"', '""')
    if term.endswith("*"):
        return f'"{escaped}"*'
    return f'"{escaped}"'
