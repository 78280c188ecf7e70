"""Addresses and places written out, in each country's own order."""

import re

from gazetteer.locales.countries import conventions, town_line
from gazetteer.lookup import Address, Town
from gazetteer.names.countries import country_name, region_name

_SPACES = re.compile("  +")


def format_address(address: Address) -> str:
    """Returns one line without the country: "Niinivaarantie 19, 80200 Joensuu"."""
    line = town_line(address.country_code).format(
        postcode=address.postcode or "", city=address.city or "", region=address.region or ""
    )
    return _join(format_street(address), _SPACES.sub(" ", line).strip(", "))


def format_street(address: Address) -> str:
    if not address.street or not address.housenumber:
        return address.street or ""
    if conventions(address.country_code).number_first:
        return f"{address.housenumber} {address.street}"
    return f"{address.street} {address.housenumber}"


def format_town(town: Town, district: str | None = None) -> str:
    """Returns enough to tell it from its namesakes: "Salem, Oregon, United States"."""
    region = region_name(town.region, town.country_code)
    return _join(district, town.name, region, country_name(town.country_code))


def _join(*parts: str | None) -> str:
    return ", ".join(dict.fromkeys(filter(None, parts)))
