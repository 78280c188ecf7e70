"""Small made-up files in each format that the gazetteer reads."""

import bz2
import gzip
import io
import json
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

import osmium
import pyproj

from gazetteer.index.records import HouseRecord

HOUSES = [
    HouseRecord(62.60123, 29.76345, "Tikkakuja", "7", "80100", "Joensuu"),
    HouseRecord(62.60456, 29.77012, "Sepänkuja", "3", "80100", "Joensuu"),
    HouseRecord(60.17012, 24.94034, "Lokkikuja", "5", "00100", "Helsinki"),
]
HEADER = "street,number,postcode,city,latitude,longitude"
to_finnish_grid = pyproj.Transformer.from_crs(4326, 3067).transform


def text(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


def own_csv(houses=HOUSES):
    rows = (f'{h.street},"{h.number}",{h.postcode},{h.city},{h.lat},{h.lon}' for h in houses)
    return text(HEADER, *rows)


def openaddresses_csv(houses=HOUSES):
    return text(
        "LON,LAT,NUMBER,STREET,UNIT,CITY,DISTRICT,REGION,POSTCODE,ID,HASH",
        *(
            f"{h.lon},{h.lat},{h.number},{h.street.upper()},,{h.city},,,{h.postcode},,1f"
            for h in houses
        ),
    )


def feature(house):
    properties = {"hash": "1f", "number": house.number, "street": house.street, "unit": ""}
    return {
        "type": "Feature",
        "properties": properties | {"city": house.city, "postcode": house.postcode},
        "geometry": {"type": "Point", "coordinates": [house.lon, house.lat]},
    }


def openaddresses_geojson(houses=HOUSES):
    return text(*(json.dumps(feature(house)) for house in houses))


RYHTI_HEADER = (
    "address_key,address_number,address_fin,address_name_fin,address_name_swe,"
    "number_part_of_address_number,subdivision_letter_of_address_number,"
    "number_part_of_address_number2,postal_code,postal_office_fin,postal_office_swe,"
    "location_srid,location_geometry_data"
)


def ryhti(houses=HOUSES, position=lambda house: to_finnish_grid(house.lat, house.lon)):
    rows = (
        f"k,1,{h.street} {h.number},{h.street},,{h.number},,,{h.postcode},{h.city.upper()},,3067,"
        '"POINT ({} {})"'.format(*position(h))
        for h in houses
    )
    return text(RYHTI_HEADER, *rows)


def ryhti_in_degrees():
    return ryhti(position=lambda house: (house.lon, house.lat))


def tags(given):
    return "".join(f"<tag k={quoteattr(k)} v={quoteattr(v)}/>" for k, v in given.items())


def node(number, lat, lon, given=None):
    return f'<node id="{number}" lat="{lat}" lon="{lon}">{tags(given or {})}</node>'


def way(number, nodes, given=None):
    references = "".join(f'<nd ref="{each}"/>' for each in nodes)
    return f'<way id="{number}">{references}{tags(given or {})}</way>'


def osm(*elements):
    return text(
        '<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">', *elements, "</osm>"
    )


def osm_xml(houses=HOUSES):
    keys = [f"addr:{part}" for part in ("street", "housenumber", "postcode", "city")]
    return osm(
        *(node(n, *h[:2], dict(zip(keys, h[2:6], strict=True))) for n, h in enumerate(houses, 1))
    )


def shop_map(name, lat=62.6012, lon=29.7634):
    return osm(node(1, lat, lon, {"name": name, "shop": "bakery"}))


def as_pbf(xml):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "map.osm.pbf")
        with osmium.SimpleWriter(path) as writer:
            for element in osmium.FileProcessor(osmium.io.FileBuffer(xml, "osm")):
                writer.add(element)
        return path.read_bytes()


def osm_pbf(houses=HOUSES):
    return as_pbf(osm_xml(houses))


def postcode_row(country, code, place, lat, lon, region=""):
    return "\t".join(map(str, [country, code, place, "", region, "", "", "", "", lat, lon, ""]))


def postcodes():
    return text(
        postcode_row("FI", "80100", "Joensuu", 62.602, 29.765),
        postcode_row("FI", "00100", "Helsinki", 60.172, 24.932),
    )


def town_row(name, lat, lon, population, other_names="", feature=("P", "PPL")):
    cells = [1, name, name, other_names, lat, lon, *feature, "FI", "", "13", "", "", ""]
    return "\t".join(map(str, [*cells, population, "", 80, "Europe/Helsinki", "2026-01-01"]))


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


ADDRESS_FORMATS = {
    own_csv: "Address list",
    openaddresses_csv: "OpenAddresses",
    openaddresses_geojson: "OpenAddresses",
    ryhti: "Ryhti addresses",
    ryhti_in_degrees: "Ryhti addresses",
    osm_xml: "OpenStreetMap",
    osm_pbf: "OpenStreetMap",
}
PACKINGS = {
    "plain": lambda content: content,
    "gzip": lambda content: gzip.compress(content, mtime=0),
    "bzip2": bz2.compress,
    "zip": lambda content: zipped({"readme.txt": "Read me, please.", "data/file": content}),
}
