"""Asks the operator's Photon or Nominatim server about addresses that we can't place exactly.

It is sent an address found on a page, and nothing about the user.
"""

import hashlib
import logging
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.cache import cache

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.index.combined import POSTAL_REACH_M
from gazetteer.lookup import Address, Pin, Precision
from gazetteer.names.countries import same_country
from gazetteer.names.formatting import format_address
from gazetteer.names.keys import house_keys, postcode_key, street_key, town_key
from gazetteer.network import may_reach

TIMEOUT_SECONDS = 1.5
REMEMBER_SECONDS = 30 * 24 * 3600
REST_SECONDS = 120
CANDIDATES = 3
PUBLIC_HOSTS = ("nominatim.openstreetmap.org", "photon.komoot.io")
# Requests a second, from all processes together. The public servers' policy allows one.
PUBLIC_RATE, OWN_RATE = 1, 20

_TOWN_KEYS = ("city", "town", "village", "municipality", "district", "suburb", "locality", "hamlet")
_RESTING = "geocoder:resting"

logger = logging.getLogger(__name__)

Answer = tuple[Point, dict[str, str]]


def refine(address: Address, pin: Pin | None) -> Pin | None:
    """A more exact pin if the server has one for this very address, else `pin`. Never queues."""
    url = settings.MOPSI_PHOTON_URL or settings.MOPSI_NOMINATIM_URL
    if not url or not may_reach(url) or not _is_worth_asking(address, pin):
        return pin
    if pin and not address.country_code:
        address = replace(address, country_code=pin.address.country_code)
    checked = [_checked(address, pin, *answer) for answer in _answers(url, address)]
    return min(
        filter(None, [pin, *checked]), key=lambda each: each.precision.vagueness, default=None
    )


def _is_worth_asking(address: Address, pin: Pin | None) -> bool:
    if pin and pin.precision is Precision.HOUSE:
        return False
    return bool(address.street and (address.city or address.postcode))


def _answers(url: str, address: Address) -> list[Answer]:
    from geopy.exc import GeopyError

    key = "geocoder:1:" + hashlib.sha256(ascii((url, address)).encode()).hexdigest()
    answers: list[Answer] | None = cache.get(key)
    if answers is not None:
        return answers
    rate = PUBLIC_RATE if urlsplit(url).hostname in PUBLIC_HOSTS else OWN_RATE
    if cache.get(_RESTING) or not any(cache.add(f"geocoder:{n}", 1, 1) for n in range(rate)):
        return []
    try:
        answers = _ask(url, address)
    except (GeopyError, ValueError, LookupError, TypeError, AttributeError) as error:
        # The message would quote the address.
        logger.warning("The geocoding server failed (%s).", type(error).__name__)
        cache.set(_RESTING, True, REST_SECONDS)
        return []
    cache.set(key, answers, REMEMBER_SECONDS)
    return answers


def _ask(url: str, address: Address) -> list[Answer]:
    from geopy.geocoders import Nominatim, Photon

    parts = urlsplit(url)
    server = {
        "scheme": parts.scheme,
        "domain": parts.netloc
        + parts.path.rstrip("/").removesuffix("/api").removesuffix("/search"),
        "user_agent": settings.MOPSI_USER_AGENT,
        "timeout": TIMEOUT_SECONDS,
    }
    question = {"query": format_address(address), "exactly_one": False, "limit": CANDIDATES}
    if settings.MOPSI_PHOTON_URL:
        found = Photon(**server).geocode(**question, language="default")
        return [_answer(place, place.raw["properties"]) for place in found or ()]
    country = address.country_code and address.country_code.lower()
    found = Nominatim(**server).geocode(**question, addressdetails=True, country_codes=country)
    return [_answer(place, place.raw["address"]) for place in found or ()]


def _answer(place: Any, details: dict[str, Any]) -> Answer:
    fields = {key.replace("_", ""): str(value) for key, value in details.items()}
    if fields.get("type") == "street":  # Photon has a street's own name under "name".
        fields.setdefault("street", fields.get("name", ""))
    return Point(float(place.latitude), float(place.longitude)), fields


def _checked(asked: Address, pin: Pin | None, point: Point, given: dict[str, str]) -> Pin | None:
    """Both servers answer with something similar when they lack the address."""
    street = given.get("street") or given.get("road") or given.get("pedestrian") or ""
    country = given.get("countrycode", "").upper()
    if (
        street_key(street) != street_key(asked.street or "")
        or (asked.country_code and not same_country(asked.country_code, country))
        or (pin and pin.point.distance_to(point) > POSTAL_REACH_M)
        or not _is_same_area(asked, given)
    ):
        return None
    wanted, found = house_keys(asked.housenumber or ""), house_keys(given.get("housenumber", ""))
    is_house = not {number for number, _ in wanted}.isdisjoint(number for number, _ in found)
    known = replace(
        asked,
        street=street,
        city=asked.city or next(filter(None, map(given.get, _TOWN_KEYS)), None),
        country_code=country or None,
    )
    return Pin(point, Precision.HOUSE if is_house else Precision.STREET, known)


def _is_same_area(asked: Address, given: dict[str, str]) -> bool:
    if asked.postcode and postcode_key(asked.postcode) == postcode_key(given.get("postcode", "")):
        return True
    names = [given[key] for key in _TOWN_KEYS if key in given]
    if not asked.city:
        return False
    towns = current_gazetteer().towns
    return any(
        town_key(name) == town_key(asked.city) or set(towns(name)[:1]) & set(towns(asked.city))
        for name in names
    )
