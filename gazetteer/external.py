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
CACHE_SECONDS = 30 * 24 * 3600
BACKOFF_SECONDS = 120
MAX_CANDIDATES = 3
PUBLIC_HOSTS = ("nominatim.openstreetmap.org", "photon.komoot.io")
# Requests a second, from all processes together. The public servers' policy allows one.
PUBLIC_RATE, OWN_RATE = 1, 20

_TOWN_KEYS = ("city", "town", "village", "municipality", "district", "suburb", "locality", "hamlet")
_BACKOFF_KEY = "geocoder:resting"

logger = logging.getLogger(__name__)

Answer = tuple[Point, dict[str, str]]


def refine(address: Address, pin: Pin | None) -> Pin | None:
    """Returns a more exact pin if the server has one for this address, or else `pin`.

    It never waits for the rate limit: an address over the limit keeps its pin.
    """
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
    if cache.get(_BACKOFF_KEY) or not _take_request_slot(rate):
        return []
    try:
        answers = _ask(url, address)
    except (GeopyError, ValueError, LookupError, TypeError, AttributeError) as error:
        # The message would quote the address.
        logger.warning("The geocoding server failed (%s).", type(error).__name__)
        cache.set(_BACKOFF_KEY, True, BACKOFF_SECONDS)
        return []
    cache.set(key, answers, CACHE_SECONDS)
    return answers


def _take_request_slot(rate: int) -> bool:
    """Takes one of `rate` slots for a second. Returns False if all of them are taken."""
    return any(cache.add(f"geocoder:{slot}", 1, 1) for slot in range(rate))


def _ask(url: str, address: Address) -> list[Answer]:
    from geopy.geocoders import Nominatim, Photon

    parts = urlsplit(url)
    path = parts.path.rstrip("/").removesuffix("/api").removesuffix("/search")
    server = {
        "scheme": parts.scheme,
        "domain": parts.netloc + path,
        "user_agent": settings.MOPSI_USER_AGENT,
        "timeout": TIMEOUT_SECONDS,
    }
    question = {"query": format_address(address), "exactly_one": False, "limit": MAX_CANDIDATES}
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
    """Returns a pin if the answer is the address asked for, and not just a similar one."""
    street = given.get("street") or given.get("road") or given.get("pedestrian") or ""
    country = given.get("countrycode", "").upper()
    if street_key(street) != street_key(asked.street or ""):
        return None
    if asked.country_code and not same_country(asked.country_code, country):
        return None
    if pin and pin.point.distance_to(point) > POSTAL_REACH_M:
        return None
    if not _is_same_area(asked, given):
        return None
    city = asked.city or next(filter(None, map(given.get, _TOWN_KEYS)), None)
    known = replace(asked, street=street, city=city, country_code=country or None)
    wanted = {number for number, _ in house_keys(asked.housenumber or "")}
    for number, _ in house_keys(given.get("housenumber", "")):
        if number in wanted:
            return Pin(point, Precision.HOUSE, known)
    return Pin(point, Precision.STREET, known)


def _is_same_area(asked: Address, given: dict[str, str]) -> bool:
    if asked.postcode and postcode_key(asked.postcode) == postcode_key(given.get("postcode", "")):
        return True
    if not asked.city:
        return False
    towns = current_gazetteer().towns
    for key in _TOWN_KEYS:
        if key not in given:
            continue
        if town_key(given[key]) == town_key(asked.city):
            return True
        namesakes = towns(given[key])
        if namesakes and namesakes[0] in towns(asked.city):  # One town has several names.
            return True
    return False
