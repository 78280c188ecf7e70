"""Geofabrik's regions: which one covers a place, and which one a name means."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from gazetteer.errors import GazetteerError
from gazetteer.lookup import FICTIONAL_COUNTRY, Location
from gazetteer.names.countries import country_code, country_name, region_name
from gazetteer.names.keys import words_of

# Countries whose extract is not simply called by their name.
EXTRACTS = {
    country: extract
    for extract, countries in {
        "bosnia-herzegovina": "BA",
        "czech-republic": "CZ",
        "finland": "AX",
        "gcc-states": "AE BH KW OM QA SA",
        "guernsey-jersey": "GG JE",
        "haiti-and-domrep": "DO HT",
        "ireland-and-northern-ireland": "IE",
        "israel-and-palestine": "IL PS",
        "italy": "SM VA",
        "macedonia": "MK",
        "malaysia-singapore-brunei": "BN MY SG",
        "norway": "SJ",
        "senegal-and-gambia": "GM SN",
        "spain": "GI",
        "us/puerto-rico": "PR",
    }.items()
    for country in countries.split()
}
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
    if town is None or town.country_code == FICTIONAL_COUNTRY:
        return None
    country = town.country_code
    if country in STATE_PREFIXES and (state := region_name(town.region, country)):
        return STATE_PREFIXES[country] + _slug(state)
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
    slug, country = _slug(name), country_code(name)
    attempts = (
        [r for r in regions if _slug(r.id) == slug],
        [r for r in regions if slug in (_slug(r.name), _slug(r.id.rpartition("/")[2]))],
        [r for r in regions if name.upper() in r.states or r.countries == (country,)],
        [r for r in regions if country in r.countries or r.id == EXTRACTS.get(country or "")],
    )
    found = next(filter(None, attempts), [])
    if len(found) == 1:
        return found[0]
    if found:
        raise GazetteerError(f"{name} may be {' or '.join(r.id for r in found)}: name one of them.")
    similar = get_close_matches(name.lower(), [region.id for region in regions], n=3, cutoff=0.7)
    hint = f" Did you mean {' or '.join(similar)}?" if similar else ""
    raise GazetteerError(f"Geofabrik has no region called {name}.{hint}")


def countries_of(region: Region, regions: Sequence[Region]) -> list[str]:
    """The countries that it covers, or else the one that it is a part of."""
    by_id = {each.id: each for each in regions}
    lineage: Region | None = region
    while lineage:
        if codes := [code[:2] for code in (*lineage.countries, *lineage.states)]:
            return [code for code in dict.fromkeys(codes) if country_name(code)]
        lineage = by_id.pop(lineage.parent, None)
    return []


def _slug(name: str) -> str:
    return "-".join(words_of(name))
