"""Completes the words in the search box to a kind, a place nearby, an address or a town."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.urls import reverse

from extractors.terms import words
from gazetteer.current import current_gazetteer
from gazetteer.lookup import Location, Precision
from gazetteer.map_links import map_link_in
from search.locating.place_field import MIN_PREFIX_CHARS, places_called
from search.locating.user_context import UserContext
from search.matching.landmarks import landmarks_anywhere, landmarks_near
from search.places.place import Place
from search.places.terms import FAMOUS
from search.query.cuts import Link, cuts
from search.query.kinds import Kind
from search.query.parser import parse
from search.query.sentence import Sentence, tokens_of
from search.request import Parameters, clean_pasted_text, clean_text, parse_position
from search.ui.cards import is_approximate, street_line
from search.ui.measures import measures_in
from search.ui.phrase_completions import completed_phrases
from search.ui.wording import address_line, short_kind_label

MAX_COMPLETIONS = 8
MAX_PHRASES = 3
MAX_LOCAL = 3
MAX_FAR = 2


@dataclass(frozen=True, slots=True)
class Completion:
    """It leads to a page, or else fills the form with `q` and, if it has one, `near`."""

    icon: str
    label: str
    detail: str = ""
    distance: str = ""
    path: str = ""
    q: str = ""
    near: str = ""


def completions(given: Parameters, language: str) -> list[Completion]:
    """Returns kinds first, then this town's streets and districts, its places, and other towns."""
    if map_link_in(given.q):
        return []
    text = clean_text("q", given.q)
    if not tokens_of(text):
        return []
    context = _user_context(given, language)
    phrases = list(islice(_phrases(text, context), MAX_PHRASES))
    if len(text) < MIN_PREFIX_CHARS:
        return phrases
    trailing = list(_trailing_locations(text, context))
    if trailing:
        return [*phrases, *trailing, *islice(_places(text, context), MAX_LOCAL)][:MAX_COMPLETIONS]
    locations = context.gazetteer.suggest(text, context.point, MAX_COMPLETIONS)
    local, far = [], []
    for location in locations:
        if context.is_local(location.point):
            local.append(location)
        else:
            far.append(location)
    nearer = [*phrases, *map(_location, local[:MAX_LOCAL])]
    nearer += islice(_places(text, context), MAX_COMPLETIONS)
    if nearer:
        far = [one for one in far if _is_likely_meant(one, text, context)][:MAX_FAR]
    return [*nearer[: MAX_COMPLETIONS - len(far)], *map(_location, far)]


def _user_context(given: Parameters, language: str) -> UserContext:
    gazetteer, position = current_gazetteer(), parse_position(given.lat, given.lon)
    near = clean_pasted_text("near", given.near or "")
    known = None
    if near:
        known = next(iter(places_called(gazetteer, near, position, 1)), None)
    if known is None and position:
        known = gazetteer.reverse(position)
    return UserContext(gazetteer, known, language)


def _phrases(text: str, context: UserContext) -> Iterator[Completion]:
    for whole, phrase in completed_phrases(text, context):
        icon = phrase.meaning.icon if isinstance(phrase.meaning, Kind) else "check"
        label = phrase.meaning.label(context.language)
        if label == phrase.written:
            label = ""
        yield Completion(icon, whole, label, q=whole)


def _places(text: str, context: UserContext) -> Iterator[Completion]:
    """Yields famous places first, then those whose names begin with the text, nearest first."""
    here = context.point
    town = context.location.address.city if context.location else None

    def sort_key(place: Place) -> tuple[float, bool, float]:
        fame = distance_m = 0.0
        if place.prominence >= FAMOUS:
            fame = place.prominence
        if here:
            distance_m = here.distance_to(place.point)
        return -fame, not _begins(place.name, text), distance_m

    for place in sorted(_named(text, context), key=sort_key):
        distance = ""
        if here and not is_approximate(place):
            distance = measures_in(context.country_code).distance(here.distance_to(place.point))
        detail = filter(None, [short_kind_label(place), street_line(address_line(place), town)])
        path = reverse("ui:place", args=[place.id])
        yield Completion(place.icon, place.name, " · ".join(detail), distance, path)


def _named(text: str, context: UserContext) -> list[Place]:
    last = tokens_of(text)[-1]
    if len(last.word) < MIN_PREFIX_CHARS:
        # The index would give everything for "h", so it is asked for the words before that.
        before = text[: last.start]
        if not tokens_of(before):
            return []
        named = _named(before, context)
        return [place for place in named if _folded(text) in _folded(place.name)]
    here, query = context.point, context.parse(text).cut_short()
    found = []
    if here:
        found = [one for one in landmarks_near(query, here) if one.name_similarity]
    return [one.place for one in found or landmarks_anywhere(query, here)]


def _trailing_locations(text: str, context: UserContext) -> Iterator[Completion]:
    """Completes a location at the end of the text, as in "pizza in Kal"."""
    cut = next(cuts(parse(Sentence(text, context.languages, context.country_code))[0]), None)
    if not cut or cut.link is Link.NOTHING or not text.endswith(cut.where):
        return
    found = places_called(
        context.gazetteer, cut.where, context.point, MAX_COMPLETIONS, unfinished=True
    )
    found.sort(key=lambda one: (not context.is_local(one.point), bool(one.name)))
    for one in found:
        if context.is_local(one.point) or _is_likely_meant(one, cut.where, context):
            name, _comma, rest = one.label.partition(", ")
            whole = text.removesuffix(cut.where) + name
            if one.name:
                yield Completion("place", whole, one.address.city or "", q=whole)
            else:
                yield Completion("place", whole, rest, q=cut.what, near=one.label)


def _location(found: Location) -> Completion:
    """An address is looked up. A town or a district becomes the place to search in."""
    name, _comma, rest = found.label.partition(", ")
    if found.precision in (Precision.HOUSE, Precision.STREET):
        return Completion("place", name, rest, q=found.label)
    return Completion("place", name, rest, near=found.label)


def _is_likely_meant(far: Location, text: str, context: UserContext) -> bool:
    """Returns whether a far town is well known or named in full. Some town begins like any word."""
    name = far.label.partition(",")[0]
    if "," in text or any(map(str.isdigit, text)):
        return True
    if context.country_code in (None, far.address.country_code):
        return context.is_well_known(far) or words(name) == words(text)
    return context.is_well_known(far) and _begins(name, text) and len(text) * 3 > len(name) * 2


def _begins(name: str, text: str) -> bool:
    return _folded(name).startswith(_folded(text))


def _folded(text: str) -> str:
    return " ".join(words(text))
