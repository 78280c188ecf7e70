"""Geofabrik's regions: which one covers a place, and which one a name means."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from gazetteer.errors import GazetteerError
from gazetteer.lookup import FICTIONAL_COUNTRY, Location
from gazetteer.names.countries import countries, country_code, country_name, region_name
from gazetteer.names.keys import words_of

# Countries whose extract is not simply called by their name, as Geofabrik had them in 2026.
EXTRACTS = {
    country: extract
    for extract, codes in {
        "american-oceania": "AS GU MP",
        "bosnia-herzegovina": "BA",
        "cape-verde": "CV",
        "comores": "KM",
        "congo-brazzaville": "CG",
        "congo-democratic-republic": "CD",
        "czech-republic": "CZ",
        "east-timor": "TL",
        "falklands": "FK",
        "finland": "AX",
        "gcc-states": "AE BH KW OM QA SA",
        "guernsey-jersey": "GG JE",
        "guyane": "GF",
        "haiti-and-domrep": "DO HT",
        "heard-mcdonald": "HM",
        "ireland-and-northern-ireland": "IE",
        "israel-and-palestine": "IL PS",
        "italy": "SM VA",
        "macau": "MO",
        "macedonia": "MK",
        "malaysia-singapore-brunei": "BN MY SG",
        "morocco": "EH",
        "pitcairn-islands": "PN",
        "polynesie-francaise": "PF",
        "saint-helena-ascension-and-tristan-da-cunha": "SH",
        "senegal-and-gambia": "GM SN",
        "spain": "GI",
        "svalbard-janmayen": "SJ",
        "swaziland": "SZ",
        "us": "US",
        "us/puerto-rico": "PR",
        "us/us-virgin-islands": "VI",
        "wallis-et-futuna": "WF",
    }.items()
    for country in codes.split()
}
# Countries that have no extract, by the far larger one that they lie in, if any.
WITHOUT_EXTRACT = {
    country: larger
    for larger, codes in {
        "africa": "BV",
        "asia": "IO",
        "canada": "PM",
        "central-america": "AG AI AN AW BB BL BQ CW DM GD KN KY LC MF MS SX TC TT VC VG",
        "south-america": "GS",
        "": f"CS TF UM {FICTIONAL_COUNTRY}",
    }.items()
    for country in codes.split()
}
# Islands that their country's extract leaves out, by time zone.
ISLANDS = {"Atlantic/Azores": "azores", "Atlantic/Canary": "canary-islands"}
# Extracts that hold a part of a country, and are not listed under it.
PARTS = {"azores": "PT", "canary-islands": "ES", "ireland-and-northern-ireland": "GB"}
# Countries too large to load for one town, and how the ids of their states begin.
STATE_PREFIXES = {"US": "us/", "CA": ""}


@dataclass(frozen=True, slots=True)
class Region:
    id: str
    name: str
    url: str
    parent: str
    countries: tuple[str, ...]
    states: tuple[str, ...]


def region_for(location: Location) -> str | None:
    """What to give `mopsi gazetteer load --region` to cover a place. Needs no network."""
    town = location.town
    if town is None:
        return None
    country = town.country_code
    if country in STATE_PREFIXES and (state := region_name(town.region, country)):
        return STATE_PREFIXES[country] + _slug(state)
    return ISLANDS.get(town.timezone) or extract_of(country)


def extract_of(country: str) -> str | None:
    if country in WITHOUT_EXTRACT:
        return None
    return EXTRACTS.get(country) or _slug(country_name(country) or "") or None


def parse_index(index: Any) -> list[Region]:
    try:
        return [
            Region(
                str(each["id"]),
                str(each.get("name", "")),
                str(each["urls"]["pbf"]),
                str(each.get("parent", "")),
                tuple(map(str, each.get("iso3166-1:alpha2", ()))),
                tuple(map(str, each.get("iso3166-2", ()))),
            )
            for each in (feature["properties"] for feature in index["features"])
            if "pbf" in each.get("urls", ())
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise GazetteerError("Geofabrik's list of regions is not in the expected form.") from error


def find_region(name: str, regions: Sequence[Region]) -> Region:
    """By id, name, ISO code, or a country's name in another language."""
    slug, country = _slug(name), country_code(name) or ""
    attempts = (
        [r for r in regions if _slug(r.id) == slug],
        [r for r in regions if slug in (_slug(r.name), _slug(r.id.rpartition("/")[2]))],
        [r for r in regions if name.upper() in r.states or r.id == extract_of(country)],
        [r for r in regions if country in r.countries],
    )
    found = next(filter(None, attempts), [])
    if len(found) == 1:
        return found[0]
    if found:
        raise GazetteerError(f"{name} may be {' or '.join(r.id for r in found)}: name one of them.")
    if larger := WITHOUT_EXTRACT.get(country):
        raise GazetteerError(
            f"Geofabrik has no region for {country_name(country)} alone. It is in {larger}."
        )
    similar = get_close_matches(name.lower(), [region.id for region in regions], n=3, cutoff=0.7)
    hint = f" Did you mean {' or '.join(similar)}?" if similar else ""
    raise GazetteerError(f"Geofabrik has no region called {name}.{hint}")


def countries_of(region: Region, regions: Sequence[Region]) -> list[str]:
    """The countries that it covers, or else the one that it is a part of."""
    by_id = {each.id: each for each in regions}
    lineage: Region | None = region
    while lineage:
        # Geofabrik's own codes leave many countries out, and are wrong for some islands.
        own = [code for code in countries() if extract_of(code) == lineage.id]
        listed = [code[:2] for code in (*lineage.countries, *lineage.states)]
        codes = [code for code in listed if code in own or not own] + own
        if codes := list(filter(country_name, [*codes, PARTS.get(lineage.id, "")])):
            return list(dict.fromkeys(codes))
        lineage = by_id.pop(lineage.parent, None)
    return []


def _slug(name: str) -> str:
    return "-".join(words_of(name))
