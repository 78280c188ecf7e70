"""Geofabrik's and GeoNames' downloads on loopback."""

import hashlib
import json

from tests.gazetteer import files
from tests.support.sites import Reply

LATEST, DATED = "/finland-latest.osm.pbf", "/finland-260501.osm.pbf"
POSTCODES = "/export/zip/FI.zip"
REGIONS = [
    {"id": "europe", "name": "Europe"},
    {"id": "finland", "name": "Finland", "parent": "europe", "iso3166-1:alpha2": ["FI"]},
    {"id": "germany", "name": "Germany", "parent": "europe", "iso3166-1:alpha2": ["DE"]},
    {"id": "bayern", "name": "Bayern", "parent": "germany", "iso3166-2": ["DE-BY"]},
    {"id": "oberbayern", "name": "Oberbayern", "parent": "bayern"},
    {"id": "baden-wuerttemberg", "name": "Baden-Württemberg", "parent": "germany"},
    {"id": "georgia", "name": "Georgia", "parent": "europe", "iso3166-1:alpha2": ["GE"]},
    {"id": "us/georgia", "name": "us/georgia", "parent": "north-america", "iso3166-2": ["US-GA"]},
    {"id": "us/oregon", "name": "us/oregon", "parent": "north-america", "iso3166-2": ["US-OR"]},
    {"id": "senegal-and-gambia", "name": "Senegal and Gambia", "iso3166-1:alpha2": ["SN", "GM"]},
    # As in the real list, these have no code, too few, or another country's.
    {"id": "panama", "name": "Panama", "parent": "central-america"},
    {"id": "isle-of-man", "name": "Isle of Man", "parent": "europe"},
    {"id": "canary-islands", "name": "Canary Islands", "parent": "africa"},
    {"id": "china", "name": "China", "iso3166-1:alpha2": ["CN"]},
    {"id": "macau", "name": "Macau", "parent": "china"},
    {"id": "malaysia-singapore-brunei", "name": "Malaysia and others", "iso3166-1:alpha2": ["MY"]},
    {"id": "vanuatu", "name": "Vanuatu", "iso3166-1:alpha2": ["VU"]},
    {"id": "polynesie-francaise", "name": "Polynésie française", "iso3166-1:alpha2": ["VU"]},
]
# The west, south, east and north edges. As real outlines do, Bayern's reaches over Ulm's centre.
OUTLINES = {
    "germany": (5.8, 47.2, 15.1, 55.1),
    "bayern": (9.98, 47.2, 13.9, 50.6),
    "oberbayern": (10.7, 47.3, 13.1, 49.1),
    "baden-wuerttemberg": (7.5, 47.5, 10.1, 49.8),
}


def in_turn(*replies):
    """Returns a page that gives the replies in turn, and from then on the last one."""
    remaining = list(replies)

    def answer(request):
        reply = remaining.pop(0) if len(remaining) > 1 else remaining[0]
        return reply(request) if callable(reply) else reply

    return answer


def index(url):
    listed = [each | {"urls": {"pbf": f"{url}/{each['id']}-latest.osm.pbf"}} for each in REGIONS]
    return {"type": "FeatureCollection", "features": [{"properties": each} for each in listed]}


def index_with_outlines(url):
    listed = index(url)
    for feature in listed["features"]:
        west, south, east, north = OUTLINES.get(feature["properties"]["id"], (0, 0, 1, 1))
        ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
        feature["geometry"] = {"type": "MultiPolygon", "coordinates": [[ring]]}
    return listed


def announce(site, megabytes_by_region):
    """Gives the sizes of maps that are too large to make."""
    for region, megabytes in megabytes_by_region.items():
        headers = {"Content-Length": str(megabytes * 2**20)}
        site.pages[f"/{region}-latest.osm.pbf"] = Reply(headers=headers)


def publish(site, extract):
    site.pages |= {
        "/index-v1-nogeom.json": json.dumps(index(site.url)),
        "/index-v1.json": json.dumps(index_with_outlines(site.url)),
        LATEST: Reply(status=302, headers={"Location": DATED}),
        DATED: Reply(extract),
        f"{DATED}.md5": f"{hashlib.md5(extract).hexdigest()}  {DATED[1:]}\n",
        POSTCODES: Reply(files.zipped({"readme.txt": "Credit us.", "FI.txt": files.postcodes()})),
    }
