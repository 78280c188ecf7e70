"""Packs a place into JSON with all that was decided about it, so that no search decides again."""

from datetime import date, datetime
from operator import attrgetter
from typing import Any

from pydantic_core import from_json, to_json

from search.models import Listing, SourceName
from search.places.fast_reads import TEXT_COLUMNS, listing_with
from search.places.place import DETAILS, Place
from search.places.trust import TrustLevel

FORMAT = 1
"""Raise it, and the version of the terms, when what is packed changes."""

_FIELDS = """id key source authority dataset record_id page anchor tied_to owner_id audience
    name other_names translated_names street housenumber postcode city region country_code
    lat lon precision outline url image logo phone opening_hours categories facts lines heading
    language updated closed prominence confidence supplier alternate_tags findings dead_url site
    first_seen seen_at missing_since""".split()
"""Django reads any other field from the listing's own row when it is asked for."""
_FIELDS_WITH_TEXT = _FIELDS + TEXT_COLUMNS
_values_of, _texts_of = attrgetter(*_FIELDS), attrgetter(*TEXT_COLUMNS)
_NO_TEXT = ("", "", "", None)
_DECIDED = (*DETAILS, "facts", "categories", "tags", "prominence", "unconfirmed")
_DECIDING_LISTINGS = ("named_by", "addressed_by", "located_by")
_TRUST_LEVELS = tuple(TrustLevel)


def pack(place: Place) -> str:
    """Leaves out the text of web pages, which is long."""
    listings = []
    for listing in place.listings:
        texts = _NO_TEXT if listing.source == SourceName.WEB else _texts_of(listing)
        listings.append((place.trust_level(listing).value, _values_of(listing) + texts))
    decided = {}
    if len(listings) > 1 or place.cancelled:
        for name in _DECIDED:
            decided[name] = getattr(place, name)
        for name in _DECIDING_LISTINGS:
            listing = getattr(place, name)
            decided[name] = listing and place.listings.index(listing)
    elif not place.categories:
        decided["tags"] = place.tags
    judgement = place.judgement
    beliefs = (judgement.belief, judgement.tag_beliefs) if judgement.records else None
    return to_json((FORMAT, listings, sorted(place.cancelled), decided, beliefs)).decode()


def unpack(place_id: str, details: str) -> Place | None:
    """Returns None if another release packed it. The values fill the place's cached properties."""
    version, *parts = from_json(details)
    if version != FORMAT:
        return None
    rows, cancelled, decided, beliefs = parts
    listings = []
    levels = {}
    for level, values in rows:
        listing = _listing(place_id, values)
        listings.append(listing)
        levels[listing.key] = _TRUST_LEVELS[level]
    place = Place(place_id, tuple(listings), levels, set(map(tuple, cancelled)))
    for name in _DECIDING_LISTINGS:
        if decided.get(name) is not None:
            decided[name] = listings[decided[name]]
    vars(place).update(decided)
    if beliefs:
        place.judgement.belief, place.judgement.tag_beliefs = beliefs
    return place


def _listing(place_id: str, row: list[Any]) -> Listing:
    values = dict(zip(_FIELDS_WITH_TEXT, row, strict=True))
    values["place_id"] = place_id
    if values["updated"]:
        values["updated"] = date.fromisoformat(values["updated"])
    for name in ("first_seen", "seen_at"):
        if values[name]:
            values[name] = datetime.fromisoformat(values[name])
    return listing_with(values)
