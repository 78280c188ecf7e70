"""The index on PostgreSQL: GIN over the terms and GiST over the points."""

from django.db import connection

from gazetteer.geometry import Box
from search.places.index.contract import Field, Spot, Wanted

# The terms are stemmed already, so they go in as they are, past PostgreSQL's own parser.
_TERMS = "array_to_tsvector(array_remove(string_to_array(translate({}, E'\\n', ' '), ' '), ''))"
_HEAD = _TERMS.format("head_terms")
_ALL = _TERMS.format("head_terms || ' ' || passage_terms")
_FIELDS = {
    Field.HEAD: (_HEAD, "source != 'post'"),
    Field.ANYWHERE: (_ALL, "source != 'post'"),
    Field.POST: (_ALL, "source = 'post'"),
}
_INDEXES = {
    "search_points": "gist (point(lon, lat))",
    **{
        f"search_terms_{field.name.lower()}": f"gin (({terms})) WHERE {rows}"
        for field, (terms, rows) in _FIELDS.items()
    },
}


class PostgresIndex:
    def install(self) -> None:
        with connection.cursor() as cursor:
            for name, method in _INDEXES.items():
                cursor.execute(
                    f"CREATE INDEX IF NOT EXISTS {name} ON search_listing USING {method}"
                )

    def rebuild(self) -> None:
        self.install()
        with connection.cursor() as cursor:
            cursor.execute("REINDEX TABLE search_listing")

    def find(self, wanted: Wanted, box: Box, limit: int) -> list[Spot]:
        terms, rows = _FIELDS[wanted.field]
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
