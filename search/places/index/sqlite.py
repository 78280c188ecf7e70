"""The index on SQLite: FTS5, with each listing's cell in the high bits of its row id.

FTS5 keeps a term's rows in order of id and can seek among them, so a search reads only the
matches inside the area, however many there are elsewhere.
"""

import json

from django.db import connection, transaction

from gazetteer.geometry import Box
from search.places.cells import cell_ranges
from search.places.index.contract import Field, Spot, Wanted

_ID_BITS = 31
_LAST_ID = 2**_ID_BITS - 1
_COLUMNS = {Field.HEAD: "head", Field.ANYWHERE: "{head passages}", Field.POST: "post"}

_CREATE = """
    CREATE VIRTUAL TABLE search_terms USING fts5(
        head, passages, post,
        content='', detail=column, columnsize=0, tokenize="ascii tokenchars '_'")
"""
_VALUES = f"""
    (ROW.cell << {_ID_BITS}) | ROW.id,
    CASE WHEN ROW.source != 'post' THEN ROW.head_terms END,
    CASE WHEN ROW.source != 'post' THEN ROW.passage_terms END,
    CASE WHEN ROW.source = 'post' THEN ROW.head_terms || ' ' || ROW.passage_terms END
"""
_ADD = f"INSERT INTO search_terms(rowid, head, passages, post) SELECT {_VALUES}"
_REMOVE = f"""
    INSERT INTO search_terms(search_terms, rowid, head, passages, post) SELECT 'delete', {_VALUES}
"""
_TRIGGERS = {
    "insert": f"AFTER INSERT ON search_listing BEGIN {_ADD.replace('ROW', 'new')}; END",
    "delete": f"AFTER DELETE ON search_listing BEGIN {_REMOVE.replace('ROW', 'old')}; END",
    "update": f"""
        AFTER UPDATE OF cell, source, head_terms, passage_terms ON search_listing
        WHEN (old.cell, old.source, old.head_terms, old.passage_terms)
          != (new.cell, new.source, new.head_terms, new.passage_terms)
        BEGIN {_REMOVE.replace("ROW", "old")}; {_ADD.replace("ROW", "new")}; END
    """,
}
_FIND = f"""
    SELECT listing.id, listing.lat, listing.lon
    FROM json_each(%s) AS cells
    CROSS JOIN search_terms
    CROSS JOIN search_listing AS listing
    WHERE search_terms MATCH %s
      AND search_terms.rowid >= json_extract(cells.value, '$[0]')
      AND search_terms.rowid <= json_extract(cells.value, '$[1]')
      AND listing.id = search_terms.rowid & {_LAST_ID}
      AND listing.lat BETWEEN %s AND %s AND listing.lon BETWEEN %s AND %s
    LIMIT %s
"""


class SqliteIndex:
    def install(self) -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            if "search_terms" not in connection.introspection.table_names(cursor):
                cursor.execute(_CREATE)
                cursor.execute(f"{_ADD.replace('ROW', 'search_listing')} FROM search_listing")
            # A migration that remakes the table drops its triggers.
            for name, definition in _TRIGGERS.items():
                cursor.execute(f"CREATE TRIGGER IF NOT EXISTS search_terms_{name} {definition}")

    def rebuild(self) -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("DROP TABLE IF EXISTS search_terms")
            self.install()

    def find(self, wanted: Wanted, box: Box, limit: int) -> list[Spot]:
        expression = _expression(wanted)
        spots: list[Spot] = []
        with connection.cursor() as cursor:
            for part in box.split_at_date_line():
                ids = [(a << _ID_BITS, b << _ID_BITS | _LAST_ID) for a, b in cell_ranges(part)]
                edges = [part.south, part.north, part.west, part.east]
                cursor.execute(_FIND, [json.dumps(ids), expression, *edges, limit - len(spots)])
                spots += map(Spot._make, cursor.fetchall())
        return spots


def _expression(wanted: Wanted) -> str:
    groups = (" OR ".join(map(_quoted, group)) for group in wanted.groups)
    return f"{_COLUMNS[wanted.field]} : ({' AND '.join(f'({group})' for group in groups)})"


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
