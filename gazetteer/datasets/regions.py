"""Finds the Geofabrik region that covers a place, or that a name means."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from gazetteer.errors import GazetteerError
from gazetteer.lookup import FICTIONAL_COUNTRY, Location
from gazetteer.names.countries import countries, country_code, country_name, region_name
from gazetteer.names.keys import words_of


def _by_country(codes_by_extract: dict[str, str]) -> dict[str, str]:
    extracts = {}
    for extract, codes in codes_by_extract.items():
        for country in codes.split():
            extracts[country] = extract
    return extracts


# These countries' extracts are not simply called by their names, as Geofabrik had them in 2026.
EXTRACTS = _by_country(
    {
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
    }
)
# These countries have no extract. Most lie in a far larger one.
WITHOUT_EXTRACT = _by_country(
    {
        "africa": "BV",
        "asia": "IO",
        "canada": "PM",
        "central-america": "AG AI AN AW BB BL BQ CW DM GD KN KY LC MF MS SX TC TT VC VG",
        "south-america": "GS",
        "": f"CS TF UM {FICTIONAL_COUNTRY}",
    }
)
# These islands, known by their time zones, are not in their country's extract.
ISLANDS = {"Atlantic/Azores": "azores", "Atlantic/Canary": "canary-islands"}
# These extracts hold a part of a country, and are not listed under it.
PARTS = {"azores": "PT", "canary-islands": "ES", "ireland-and-northern-ireland": "GB"}
# These countries are too large to load for one town. The ids of their states begin like this.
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
    """Returns the id of the region that covers a place, without using the network."""
    town = location.town
    if town is None:
        return None
    country = town.country_code
    if country in STATE_PREFIXES:
        state = region_name(town.region, country)
        if state:
            return STATE_PREFIXES[country] + _slug(state)
    return ISLANDS.get(town.timezone) or extract_of(country)


def extract_of(country: str) -> str | None:
    if country in WITHOUT_EXTRACT:
        return None
    return EXTRACTS.get(country) or _slug(country_name(country) or "") or None


def parse_index(index: Any) -> list[Region]:
    regions = []
    try:
        for feature in index["features"]:
            properties = feature["properties"]
            if "pbf" not in properties.get("urls", ()):
                continue
            region = Region(
                id=str(properties["id"]),
                name=str(properties.get("name", "")),
                url=str(properties["urls"]["pbf"]),
                parent=str(properties.get("parent", "")),
                countries=tuple(map(str, properties.get("iso3166-1:alpha2", ()))),
                states=tuple(map(str, properties.get("iso3166-2", ()))),
            )
            regions.append(region)
    except (KeyError, TypeError, AttributeError) as error:
        raise GazetteerError("Geofabrik's list of regions is not in the expected form.") from error
    return regions


def find_region(name: str, regions: Sequence[Region]) -> Region:
    """Finds a region by its id, name or ISO code, or by a country's name in any language."""
    country = country_code(name) or ""
    found = _best_matches(name, country, regions)
    if len(found) == 1:
        return found[0]
    if found:
        choices = " or ".join(region.id for region in found)
        raise GazetteerError(f"{name} may be {choices}: name one of them.")
    larger = WITHOUT_EXTRACT.get(country)
    if larger:
        raise GazetteerError(
            f"Geofabrik has no region for {country_name(country)} alone. It is in {larger}."
        )
    message = f"Geofabrik has no region called {name}."
    similar = get_close_matches(name.lower(), [region.id for region in regions], n=3, cutoff=0.7)
    if similar:
        message += f" Did you mean {' or '.join(similar)}?"
    raise GazetteerError(message)


def _best_matches(name: str, country: str, regions: Sequence[Region]) -> list[Region]:
    """Returns the regions that match in the most exact way that any of them does."""
    slug = _slug(name)
    by_id, by_name, by_code, by_country = [], [], [], []
    for region in regions:
        if slug == _slug(region.id):
            by_id.append(region)
        elif slug in (_slug(region.name), _slug(region.id.rpartition("/")[2])):
            by_name.append(region)
        elif name.upper() in region.states or region.id == extract_of(country):
            by_code.append(region)
        elif country in region.countries:
            by_country.append(region)
    return by_id or by_name or by_code or by_country


def countries_of(region: Region, regions: Sequence[Region]) -> list[str]:
    """Returns the countries that the region covers, or else the one that it is a part of."""
    by_id = {each.id: each for each in regions}
    ancestor: Region | None = region
    while ancestor:
        codes = _own_countries(ancestor)
        if codes:
            return codes
        ancestor = by_id.pop(ancestor.parent, None)
    return []


def _own_countries(region: Region) -> list[str]:
    # Geofabrik's own codes leave many countries out, and are wrong for some islands.
    known = [code for code in countries() if extract_of(code) == region.id]
    codes = []
    for listed in (*region.countries, *region.states):
        if not known or listed[:2] in known:
            codes.append(listed[:2])
    codes += [*known, PARTS.get(region.id, "")]
    return list(dict.fromkeys(filter(country_name, codes)))


def _slug(name: str) -> str:
    return "-".join(words_of(name))
