"""The index on PostgreSQL: for each field, one GiST tree over the points and the terms together.

The tree is divided by area, and each branch has a signature of the terms below it. So a search for
a common word stops at its limit, and one for a rare word skips most of its area. GIN could not
stop early: it lists a word's matches in the whole database first.
"""

from django.db import connection

from gazetteer.geometry import Box
from search.places.index.contract import Field, Spot, Wanted

SIGNATURE_BYTES = 512
"""The terms of a page of listings set about a tenth of these bits."""

# The terms are stemmed already, so they go in as they are, past PostgreSQL's own parser.
_TERMS = "array_to_tsvector(array_remove(string_to_array(translate({}, E'\\n', ' '), ' '), ''))"
_HEAD = _TERMS.format("head_terms")
_ALL = _TERMS.format("head_terms || ' ' || passage_terms")
_CONTENT = {
    Field.HEAD: (_HEAD, "source != 'post'"),
    Field.ANYWHERE: (_ALL, "source != 'post'"),
    Field.POST: (_ALL, "source = 'post'"),
}
_NAMES = {field: f"search_terms_{field.name.lower()}" for field in Field}


class PostgresIndex:
    def install(self) -> None:
        with connection.cursor() as cursor:
            for field, (terms, rows) in _CONTENT.items():
                cursor.execute(
                    f"""CREATE INDEX IF NOT EXISTS {_NAMES[field]} ON search_listing USING gist
                    (point(lon, lat), ({terms}) tsvector_ops (siglen = {SIGNATURE_BYTES}))
                    WHERE {rows}"""
                )

    def rebuild(self) -> None:
        self.install()
        with connection.cursor() as cursor:
            for name in _NAMES.values():
                cursor.execute(f"REINDEX INDEX {name}")

    def is_whole(self) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(
                """SELECT count(*) FROM pg_index WHERE indisvalid
                AND indexrelid::regclass::text = ANY(%s)""",
                [list(_NAMES.values())],
            )
            return bool(cursor.fetchone()[0] == len(_NAMES))

    def tidy(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE search_listing")

    def find(self, wanted: Wanted, box: Box, limit: int) -> list[Spot]:
        terms, rows = _CONTENT[wanted.field]
        query = " & ".join(f"({' | '.join(map(_quoted, group))})" for group in wanted.groups)
        spots: list[Spot] = []
        with connection.cursor() as cursor:
            for part in box.split_at_date_line():
                cursor.execute(
                    f"""SELECT id, lat, lon FROM search_listing
                    WHERE {rows} AND {terms} @@ %s::tsquery
                      AND point(lon, lat) <@ box(point(%s, %s), point(%s, %s)) LIMIT %s""",
                    [query, part.west, part.south, part.east, part.north, limit - len(spots)],
                )
                spots += map(Spot._make, cursor.fetchall())
        return spots


def _quoted(term: str) -> str:
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"
