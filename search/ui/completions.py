"""Completes the text in either field to a kind, a place nearby, an address or a town."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from django.urls import reverse

from extractors.terms import words
from gazetteer.current import current_gazetteer
from gazetteer.lookup import Location, Precision
from gazetteer.map_links import map_link_in
from search.locating.place_field import MIN_PREFIX_CHARS, candidates_called, places_called
from search.locating.user_context import UserContext
from search.matching.landmarks import Landmark, landmarks_anywhere, landmarks_near
from search.places.place import Place
from search.places.spots import spot_place
from search.places.terms import FAMOUS
from search.query.cuts import Cut, Link, cuts
from search.query.kinds import Kind
from search.query.parser import parse
from search.query.sentence import Sentence, tokens_of
from search.request import Parameters, clean_pasted_text, clean_text, parse_position
from search.ui.completion_rows import Completion, distinct, location_row, origin_row, place_row
from search.ui.labels import shown_label
from search.ui.phrase_completions import completed_phrases

MAX_COMPLETIONS = 8
MAX_PLACE_COMPLETIONS = 6
MAX_PHRASES = 3
MAX_LOCAL = 3
MAX_FAR = 2
MAX_LEAD_CHARS = 14
"""More words before a place's name would push the name out of its row."""


def completions(given: Parameters, language: str) -> list[Completion]:
    """Returns kinds first, then this town's streets and districts, its places, and other towns."""
    if map_link_in(given.q):
        return []
    text = clean_text("q", given.q)
    if not tokens_of(text):
        return []
    context = _user_context(given, language)
    if len(text) < MIN_PREFIX_CHARS:
        return _phrases(text, context)
    cut = _trailing_cut(text, context)
    trailing = cut and _trailing_locations(text, cut, context)
    if cut and trailing:
        # "Near Espresso H" begins a name, and must not become "near Espresso halal".
        phrases = _phrases(text, context, min_chars_completed=len(cut.where))
        return [*phrases, *trailing, *islice(_places(text, context), MAX_LOCAL)][:MAX_COMPLETIONS]
    locations = context.gazetteer.suggest(text, context.point, MAX_COMPLETIONS)
    local, far = [], []
    for location in locations:
        if context.is_local(location.point):
            local.append(location)
        else:
            far.append(location)
    nearer = _phrases(text, context)
    nearer += [_location(location, context) for location in local[:MAX_LOCAL]]
    nearer += islice(_places(text, context), MAX_COMPLETIONS)
    if nearer:
        far = [one for one in far if _is_likely_meant(one, text, context)][:MAX_FAR]
    return nearer[: MAX_COMPLETIONS - len(far)] + [_location(one, context) for one in far]


def place_completions(given: Parameters, language: str) -> list[Completion]:
    """Returns the towns, addresses and known places that the place field's text may begin."""
    text = clean_pasted_text("q", given.q)
    if not text:
        return []
    context = _user_context(given, language)
    found = candidates_called(
        context.gazetteer, text, context.point, MAX_PLACE_COMPLETIONS, unfinished=True
    )
    return distinct([origin_row(one, context) for one in found])


def _user_context(given: Parameters, language: str) -> UserContext:
    gazetteer, position = current_gazetteer(), parse_position(given.lat, given.lon)
    near = clean_pasted_text("near", given.near or "")
    known = None
    if near:
        known = next(iter(places_called(gazetteer, near, position, 1)), None)
    if known is None and position:
        known = gazetteer.reverse(position)
    return UserContext(gazetteer, known, language)


def _phrases(text: str, context: UserContext, min_chars_completed: int = 0) -> list[Completion]:
    """Returns the kinds and facts that begin as at least that much of the text ends."""
    rows = []
    for whole, phrase in completed_phrases(text, context):
        chars_kept = len(whole) - len(phrase.written)
        if len(text) - chars_kept < min_chars_completed:
            continue
        icon = phrase.meaning.icon if isinstance(phrase.meaning, Kind) else "check"
        label = phrase.meaning.label(context.language)
        if label == phrase.written:
            label = ""
        rows.append(Completion(icon, whole, label, q=whole))
    return rows[:MAX_PHRASES]


def _places(text: str, context: UserContext) -> Iterator[Completion]:
    """Yields famous places first, then those whose names begin with the text, nearest first."""
    here = context.point

    def sort_key(place: Place) -> tuple[float, bool, float]:
        fame = distance_m = 0.0
        if place.prominence >= FAMOUS:
            fame = place.prominence
        if here:
            distance_m = here.distance_to(place.point)
        return -fame, not _begins(place.name, text), distance_m

    for place in sorted(_named(text, context), key=sort_key):
        yield replace(place_row(place, context), path=reverse("ui:place", args=[place.id]))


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


def _trailing_cut(text: str, context: UserContext) -> Cut | None:
    """Returns the cut of a text that ends by saying where, as "pizza in Kal" does."""
    reading = parse(Sentence(text, context.languages, context.country_code))[0]
    cut = next(cuts(reading), None)
    if cut and cut.link is not Link.NOTHING and text.endswith(cut.where):
        return cut
    return None


def _trailing_locations(text: str, cut: Cut, context: UserContext) -> list[Completion]:
    """Each row moves its place to the place field, since its bare name may mean another."""
    found = candidates_called(
        context.gazetteer, cut.where, context.point, MAX_COMPLETIONS, unfinished=True
    )
    locations: list[Location | Landmark] = []
    landmarks: list[Location | Landmark] = []
    far: list[Location | Landmark] = []
    for one in found:
        if isinstance(one, Landmark):
            if one.is_notable or context.is_local(one.place.point):
                landmarks.append(one)
        elif context.is_local(one.point):
            locations.append(one)
        elif _is_likely_meant(one, cut.where, context):
            far.append(one)
    lead = text.removesuffix(cut.where)
    if len(lead) > MAX_LEAD_CHARS:
        lead = f"… {lead.split()[-1]} "
    rows = []
    for one in locations + landmarks + far:
        row = origin_row(one, context)
        rows.append(replace(row, label=lead + row.label, q=cut.what))
    return distinct(rows)


def _location(found: Location, context: UserContext) -> Completion:
    """An address is looked up. A town or a district becomes the place to search in."""
    row = location_row(found, context)
    if found.precision not in (Precision.HOUSE, Precision.STREET):
        return replace(row, near=found.label)
    if shown_label(found.label) == found.label:
        return replace(row, q=found.label)
    # Its words alone would fit another address too.
    return replace(row, path=reverse("ui:place", args=[spot_place(found).id]))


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
