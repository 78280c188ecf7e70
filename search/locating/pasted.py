"""Reads words that were pasted: a link to a map, or an address with all that comes with it."""

from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.forward import MAX_TEXT_CHARS
from gazetteer.geocode.pasted import PastedAddress
from gazetteer.geometry import Box
from gazetteer.lookup import Location, Precision
from gazetteer.map_links import MapUrl, map_link_in
from search.errors import ParameterError
from search.locating.query_location import TypedPlace
from search.locating.user_context import SAME_REGION_M, UserContext
from search.matching.candidates import Candidates
from search.matching.scope import Scope
from search.models import Listing
from search.places.identity import digest
from search.places.nearest import Area
from search.places.place import Place
from search.places.visibility import places_of
from search.query.clauses import Naming
from search.query.cuts import Cut, Link
from search.query.names import WHOLE
from search.query.sentence import Sentence, tokens_of
from search.query.when import When
from search.viewer import ANONYMOUS

MAX_FIRM_DISTANCE_M = 150
MAX_ROUGH_FIRM_DISTANCE_M = 500
"""This holds where only the street or the postcode is known."""


class Pasted(NamedTuple):
    words: str
    """These stand for what was pasted, without its addressee, flat or link."""
    spot: Location | None = None
    firm: Place | None = None
    """This is the known place that the text names at the spot."""
    around: TypedPlace | None = None
    """This is set instead of the spot if the words are to be sought there."""


def read_pasted(text: str, context: UserContext) -> Pasted | None:
    """Returns None for any other words. Raises ParameterError for a link that leads nowhere."""
    link = map_link_in(text)
    if link:
        return _read_link(link, context)
    if not any(map(str.isdigit, text)):
        return None
    address = context.gazetteer.pasted_address(text, context.point)
    if not address:
        return None
    return _near_address(text, context) or _read_address(text, address, context)


def without_short_link(parameter: str, text: str, gazetteer: Gazetteer) -> str:
    """Returns the address that an app shares beside a shortened link, or raises ParameterError."""
    link = map_link_in(text)
    if not (link and link.is_shortened):
        return text
    rest = text.replace(link.url, "").strip(" ,")
    address = gazetteer.pasted_address(rest)
    if address and address.is_sure:
        return rest
    message = _(
        "A shortened link cannot be read: only its server knows where it leads, and Mopsi does not"
        " ask. Open it, and paste the full link or the address."
    )
    raise ParameterError(parameter, message)


def linked_place(link: MapUrl) -> Place | None:
    """Returns the loaded place that a link to an element of OpenStreetMap means."""
    if not link.osm_element:
        return None
    listings = Listing.objects.filter(key=digest("map", link.osm_element))
    return next(iter(places_of(list(listings.values_list("place_id", flat=True)), ANONYMOUS)), None)


def unreadable_link_error(parameter: str) -> ParameterError:
    message = _("This link names no position or place that is known here.")
    return ParameterError(parameter, message)


def _read_link(link: MapUrl, context: UserContext) -> Pasted:
    gazetteer = context.gazetteer
    place = linked_place(link)
    if place:
        return Pasted(place.name, gazetteer.reverse(place.point), place)
    position = next(link.positions, None)
    name = " ".join(filter(str.isprintable, link.text[:MAX_TEXT_CHARS].split()))
    if map_link_in(name) or not tokens_of(name):
        name = ""
    if position is None and name:
        return read_pasted(name, context) or Pasted(name)
    if position is None:
        raise unreadable_link_error("q")
    spot = gazetteer.geocode(link.url, context.point, 1)[0]
    is_only_view = not position.is_marker and spot.point == position.point
    if name and is_only_view and not gazetteer.position_or_crossing(name, spot.point):
        return _sought_around(name, spot, spot.label)
    firm = _firm_at(replace(spot, precision=Precision.HOUSE), (name.partition(",")[0],), context)
    return Pasted(firm.name if firm else spot.label, spot, firm)


def _near_address(text: str, context: UserContext) -> Pasted | None:
    """Reads "pizza near" and a house's address, however long that is."""
    sentence = Sentence(text, context.languages)
    links = [*sentence.find("near"), *sentence.find("within")]
    if not links:
        return None
    in_times: set[int] = set()
    for span in context.read(text).spans:
        if isinstance(span.meaning, When):  # "Open at 23, Annankatu"
            in_times.update(span.positions)
    for link in sorted(links, key=lambda found: (found.start, -found.stop)):
        start, end = sentence.tokens[link[0]].start, sentence.tokens[link[-1]].end
        what = text[:start].strip(" ,")
        if not tokens_of(what) or link[-1] in in_times:
            continue
        address = context.gazetteer.pasted_address(text[end:], context.point)
        if address and address.is_sure and not address.names and address.location.address.street:
            return _sought_around(what, address.location, text[start:])
    return None


def _read_address(text: str, address: PastedAddress, context: UserContext) -> Pasted | None:
    spot, names = address.location, address.names
    is_spelt_out = "," in text or (spot.address.postcode or "?") in text.upper()
    if not (is_spelt_out or names):
        return None  # A bare street line may also be a name, or too far off to be meant.
    is_in_reach = not context.location or context.is_local(spot.point, SAME_REGION_M)
    if not (is_spelt_out or is_in_reach):
        return None
    wish = ", ".join(names)
    is_wish = _is_a_wish(wish, context)
    # "Pizza" is no firm, though the pizzeria next door has the word in its name.
    firm = _firm_at(spot, names, context, WHOLE if is_wish else 0)
    if firm:
        return Pasted(firm.name, spot, firm)
    if is_wish and (address.is_sure or len(names) == 1):
        return _sought_around(wish, spot, text.replace(wish, "", 1).strip(" ,"))
    if address.is_sure and is_spelt_out:
        return Pasted(spot.label, spot)
    return None


def _is_a_wish(words: str, context: UserContext) -> bool:
    """Tells whether the words ask for kinds of place, and name none."""
    if not tokens_of(words):
        return False
    concepts = context.read(words).concepts
    return bool(concepts) and not any(concept.is_plain for concept in concepts)


def _sought_around(what: str, location: Location, typed: str) -> Pasted:
    cut = Cut(what.lower(), location.label, Link.NEAR, typed.lower(), range(0))
    return Pasted(what, around=TypedPlace(cut, location, ()))


def _firm_at(
    spot: Location, names: tuple[str, ...], context: UserContext, min_similarity: float = 0
) -> Place | None:
    """Returns the place by the spot whose name is most like one of these."""
    is_rough = spot.precision is not Precision.HOUSE
    box = Box.around(spot.point, MAX_ROUGH_FIRM_DISTANCE_M if is_rough else MAX_FIRM_DISTANCE_M)
    ranked = []
    for name in filter(tokens_of, names):
        query = replace(context.parse(name), naming=Naming.LIKELY)
        for place, content in Candidates(query, Scope(Area(spot.point, box))).head_pool():
            similarity = content.name_similarity
            is_business = not (place.is_minor or place.is_post)
            if similarity and similarity >= min_similarity and is_business:
                ranked.append((-similarity, spot.point.distance_to(place.point), place))
    return min(ranked, key=lambda each: each[:2])[2] if ranked else None
