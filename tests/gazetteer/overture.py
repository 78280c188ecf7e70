"""Overture's files in its published schema, and its catalogue on loopback."""

import io
import json
import re
import struct

import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.sites import Reply

TEXT, TEXTS = pa.string(), pa.list_(pa.string())


def record(*names, **others):
    return pa.struct(dict.fromkeys(names, TEXT) | others)


BBOX = record(**dict.fromkeys(("xmin", "xmax", "ymin", "ymax"), pa.float32()))
NAMES = record(
    "primary", common=pa.map_(TEXT, TEXT), rules=pa.list_(record("variant", "language", "value"))
)
TYPES = {
    "geometry": pa.binary(),
    "bbox": BBOX,
    "names": NAMES,
    "brand": record("wikidata", names=NAMES),
    "confidence": pa.float64(),
    "categories": record("primary", alternate=TEXTS),
    "taxonomy": record("primary", hierarchy=TEXTS, alternates=TEXTS),
    "addresses": pa.list_(record("freeform", "locality", "postcode", "region", "country")),
    "sources": pa.list_(record("property", "dataset", "license", "record_id", "update_time")),
    "address_levels": pa.list_(record("value")),
    **dict.fromkeys(("websites", "phones", "socials"), TEXTS),
}


def place(name, kind="cafe", lat=62.6, lon=29.76, **more):
    old_layout = {"categories": {"primary": kind}} if kind else {}
    usual = {"id": f"id of {name}", "names": {"primary": name}, "confidence": 0.9}
    return usual | old_layout | {"at": (lon, lat)} | more


def address(street, number, lat=62.6, lon=29.76):
    levels = [{"value": "Pohjois-Karjala"}, {"value": "Joensuu"}]
    house = {"street": street, "number": number, "postcode": "80100", "country": "FI"}
    return house | {"address_levels": levels, "at": (lon, lat)}


def features(rows):
    return [
        {
            "type": "Feature",
            "id": row.get("id"),
            "geometry": row["at"] and {"type": "Point", "coordinates": row["at"]},
            "properties": {key: value for key, value in row.items() if key not in ("id", "at")},
        }
        for row in rows
    ]


def lines(rows):
    return "\n".join(map(json.dumps, features(rows))).encode()


def collection(rows, indent=None):
    whole = {"type": "FeatureCollection", "features": features(rows)}
    return json.dumps(whole, indent=indent, ensure_ascii=False).encode()


def bbox(rows):
    lons, lats = zip(*(row["at"] or (0, 0) for row in rows), strict=True)
    return {"xmin": min(lons), "xmax": max(lons), "ymin": min(lats), "ymax": max(lats)}


def parquet(rows, group_rows=100):
    rows = [
        row
        | {"geometry": row["at"] and struct.pack("<bIdd", 1, 1, *row["at"]), "bbox": bbox([row])}
        for row in rows
    ]
    columns = dict.fromkeys(key for row in rows for key in row if key != "at")
    schema = pa.schema({column: TYPES.get(column, TEXT) for column in columns})
    return written(pa.Table.from_pylist(rows, schema), row_group_size=group_rows)


def written(table, **options):
    file = io.BytesIO()
    pq.write_table(table, file, **options)
    return file.getvalue()


class Publisher:
    """Serves releases on a site, by ranges, and counts the bytes sent of each data file."""

    def __init__(self, site):
        self.site, self.sent, self.sizes = site, {}, {}

    def publish(self, release, link=None, **files_by_kind):
        listed = []
        for kind, files in files_by_kind.items():
            for number, rows in enumerate(files):
                path = f"/release/{release}/theme={kind}s/type={kind}/part-{number}.parquet"
                self._serve(path, parquet(rows))
                bucket = {"s3": {"href": f"s3://overturemaps-us-west-2{path}"}}
                assets = {"aws": {"href": (link or self.site.url) + path, "alternate": bucket}}
                listed.append({"collection": kind, "bbox": bbox(rows), "assets": assets})
        self.site.pages |= {
            "/catalog.json": json.dumps({"latest": release}),
            f"/{release}/collections.parquet": Reply(written(pa.Table.from_pylist(listed))),
        }

    def _serve(self, path, content):
        def part(request):
            first, last = map(int, re.findall(r"\d+", request.headers["Range"]))
            self.sent[path] += last - first + 1
            span = {"Content-Range": f"bytes {first}-{last}/{len(content)}"}
            return Reply(content[first : last + 1], status=206, headers=span)

        self.site.pages[path], self.sent[path], self.sizes[path] = part, 0, len(content)
