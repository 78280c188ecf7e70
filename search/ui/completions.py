"""What the words in the search box may become: a kind, a place nearby, an address or a town."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.urls import reverse

from extractors.terms import words
from gazetteer.current import current_gazetteer
from gazetteer.lookup import Location, Precision
from search.locating.place_field import MIN_PREFIX_CHARS, places_called
from search.locating.user_context import UserContext
from search.matching.landmarks import landmarks_anywhere, landmarks_near
from search.places.place import Place
from search.places.terms import FAMOUS
from search.query.kinds import Kind
from search.query.phrases import tokens_of
from search.query.phrasing import Connective, cuts
from search.request import Parameters, clean_text, parse_position
from search.ui.cards import is_approximate, street_line
from search.ui.measures import measures_in
from search.ui.phrase_completions import completed_phrases
from search.ui.wording import address_line, short_kind_label

MOST, MOST_PHRASES, MOST_LOCAL, MOST_FAR = 8, 3, 3, 2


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
    """Kinds first, then this town's streets and districts, its places, and other towns."""
    if not tokens_of(text := clean_text("q", given.q)):
        return []
    context = _user_context(given, language)
    phrases = list(islice(_phrases(text, context), MOST_PHRASES))
    if len(text) < MIN_PREFIX_CHARS:
        return phrases
    if somewhere := list(_somewhere(text, context)):
        return [*phrases, *somewhere, *islice(_places(text, context), MOST_LOCAL)][:MOST]
    locations = context.gazetteer.suggest(text, context.point, MOST)
    local = [one for one in locations if context.is_local(one.point)]
    nearer = [*phrases, *map(_location, local[:MOST_LOCAL])]
    nearer += islice(_places(text, context), MOST)
    far = [one for one in locations if one not in local]
    if nearer:
        far = [one for one in far if _is_worth_naming(one, text, context)][:MOST_FAR]
    return [*nearer[: MOST - len(far)], *map(_location, far)]


def _user_context(given: Parameters, language: str) -> UserContext:
    gazetteer, position = current_gazetteer(), parse_position(given.lat, given.lon)
    near = clean_text("near", given.near or "")
    typed = places_called(gazetteer, near, position, 1) if near else []
    known = typed[0] if typed else gazetteer.reverse(position) if position else None
    return UserContext(gazetteer, known, language)


def _phrases(text: str, context: UserContext) -> Iterator[Completion]:
    for whole, phrase in completed_phrases(text, context):
        icon = phrase.meaning.icon if isinstance(phrase.meaning, Kind) else "check"
        label = phrase.meaning.label(context.language)
        yield Completion(icon, whole, "" if label == phrase.written else label, q=whole)


def _places(text: str, context: UserContext) -> Iterator[Completion]:
    """The famous first, then those whose name begins so, and of those the nearest."""
    here = context.point
    town = context.location.address.city if context.location else None

    def doubt(place: Place) -> tuple[float, bool, float]:
        fame = place.prominence if place.prominence >= FAMOUS else 0
        return -fame, not _begins(place.name, text), here.distance_to(place.point) if here else 0

    for place in sorted(_named(text, context), key=doubt):
        distance = ""
        if here and not is_approximate(place):
            distance = measures_in(context.country_code).distance(here.distance_to(place.point))
        detail = filter(None, [short_kind_label(place), street_line(address_line(place), town)])
        path = reverse("ui:place", args=[place.id])
        yield Completion(place.icon, place.name, " · ".join(detail), distance, path)


def _named(text: str, context: UserContext) -> list[Place]:
    if len((last := tokens_of(text)[-1]).word) < MIN_PREFIX_CHARS:
        # The index would give everything for "h", so it is asked for the words before that.
        before = text[: last.start]
        named = _named(before, context) if tokens_of(before) else []
        return [place for place in named if _folded(text) in _folded(place.name)]
    here, query = context.point, context.parse(text).cut_short()
    found = [one for one in landmarks_near(query, here) if one.name_similarity] if here else []
    return [one.place for one in found or landmarks_anywhere(query, here)]


def _somewhere(text: str, context: UserContext) -> Iterator[Completion]:
    """The place in "pizza in Kal"."""
    cut = next(cuts(text, context.languages), None)
    if not cut or cut.link is Connective.NOTHING or not text.endswith(cut.where):
        return
    found = places_called(context.gazetteer, cut.where, context.point, MOST, unfinished=True)
    found.sort(key=lambda one: (not context.is_local(one.point), bool(one.name)))
    for one in found:
        if context.is_local(one.point) or _is_worth_naming(one, cut.where, context):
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


def _is_worth_naming(far: Location, text: str, context: UserContext) -> bool:
    """Some town in the world begins like any word, so it takes a known one, or the whole name."""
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
