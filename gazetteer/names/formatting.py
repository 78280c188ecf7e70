"""Addresses and places written out, in each country's own order."""

import re

from gazetteer.locales.vocabulary import NUMBER_FIRST_COUNTRIES, TOWN_LINES, USUAL_TOWN_LINE
from gazetteer.lookup import Address, Town
from gazetteer.names.countries import country_name, region_name


def format_address(address: Address) -> str:
    """One line without the country: "Niinivaarantie 19, 80200 Joensuu"."""
    town_line = TOWN_LINES.get(address.country_code or "", USUAL_TOWN_LINE).format(
        postcode=address.postcode or "", city=address.city or "", region=address.region or ""
    )
    return _join(format_street(address), re.sub(" +", " ", town_line).strip(", "))


def format_street(address: Address) -> str:
    if not address.street or not address.housenumber:
        return address.street or ""
    if address.country_code in NUMBER_FIRST_COUNTRIES:
        return f"{address.housenumber} {address.street}"
    return f"{address.street} {address.housenumber}"


def format_town(town: Town, district: str | None = None) -> str:
    """Enough to tell it from its namesakes: "Salem, Oregon, United States"."""
    region = region_name(town.region, town.country_code)
    return _join(district, town.name, region, country_name(town.country_code))


def _join(*parts: str | None) -> str:
    return ", ".join(dict.fromkeys(filter(None, parts)))
