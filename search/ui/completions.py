"""What the words in the search box may become: a kind, a place nearby, an address or a town."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from django.urls import reverse

from extractors.terms import words
from gazetteer.current import current_gazetteer
from gazetteer.lookup import Location, Precision
from search.locating.place_field import SHORTEST_BEGINNING, places_called
from search.locating.standpoint import Standpoint
from search.matching.landmarks import landmarks_anywhere, landmarks_near
from search.query.facts import Fact, all_facts
from search.query.kinds import Kind, all_kinds
from search.query.languages import search_words
from search.query.phrases import tokens_of
from search.query.phrasing import Link, cuts
from search.query.reference import word_rank
from search.request import Parameters, clean_text, parse_position
from search.ui.cards import is_approximate, street_line
from search.ui.measures import measures_in
from search.ui.wording import address_line, kind_label

MOST, MOST_PHRASES, MOST_LOCATIONS = 8, 3, 2
SHORTEST_FOREIGN = 5
"""Fewer letters begin some word in any language."""
RARE = 10**6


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


class _Phrase(NamedTuple):
    folded: str
    written: str
    meaning: Kind | Fact
    is_label: bool


def completions(given: Parameters, language: str) -> list[Completion]:
    if not tokens_of(text := clean_text("q", given.q)):
        return []
    standpoint = _standpoint(given, language)
    phrases = list(islice(_phrases(text, standpoint), MOST_PHRASES))
    if len(text) < SHORTEST_BEGINNING:
        return phrases
    places = list(islice(_places(text, standpoint), MOST))
    locations = list(_somewhere(text, standpoint)) or list(_locations(text, standpoint))
    room = MOST - len(phrases) - min(len(locations), MOST_LOCATIONS)
    # Someone who types "Mannerh" wants the street before the shops that are named after it.
    first = 0 if phrases else MOST_LOCATIONS if locations and _is_begun(locations[0], text) else 0
    return [*phrases, *locations[:first], *places[:room], *locations[first:]][:MOST]


def _standpoint(given: Parameters, language: str) -> Standpoint:
    gazetteer, position = current_gazetteer(), parse_position(given.lat, given.lon)
    near = clean_text("near", given.near or "")
    typed = places_called(gazetteer, near, position, 1) if near else []
    known = typed[0] if typed else gazetteer.reverse(position) if position else None
    return Standpoint(gazetteer, known, language)


def _phrases(text: str, standpoint: Standpoint) -> Iterator[Completion]:
    """Kinds and facts. Words that are understood may stand before them: "vegan piz"."""
    tokens = tokens_of(text)
    for at, token in enumerate(tokens):
        before = text[: token.start]
        if before and any(one.is_plain for one in standpoint.parse(before).concepts):
            return
        begun = " ".join(one.word for one in tokens[at:])
        if found := _likeliest(begun, standpoint.languages):
            for phrase in found:
                whole, meaning = before + phrase.written, phrase.meaning
                label = meaning.label(standpoint.language)
                icon = meaning.icon if isinstance(meaning, Kind) else "check"
                yield Completion(icon, whole, "" if label == phrase.written else label, q=whole)
            return


def _likeliest(begun: str, languages: tuple[str, ...]) -> list[_Phrase]:
    """One for each meaning: in the user's own language, its label, in the commonest words."""

    def doubt(phrase: _Phrase, language: str) -> tuple[bool, bool, bool, int]:
        ranks = [word_rank(word, (language,)) or RARE for word in phrase.folded.split()]
        is_foreign = language != languages[0]
        return phrase.folded != begun, is_foreign, not phrase.is_label, max(ranks) * len(ranks) ** 2

    tried = languages if len(begun) >= SHORTEST_FOREIGN else languages[:1]
    found = [(one, language) for language in tried for one in _beginning(begun, language)]
    kept: list[_Phrase] = []
    for phrase, _language in sorted(found, key=lambda pair: doubt(*pair)):
        if not any(phrase.meaning is one.meaning or phrase.folded == one.folded for one in kept):
            kept.append(phrase)
    return kept


def _beginning(begun: str, language: str) -> Iterator[_Phrase]:
    listed = _listed(language)
    start = bisect_left(listed, begun, key=lambda phrase: phrase.folded)
    return takewhile(lambda phrase: phrase.folded.startswith(begun), listed[start:])


@cache
def _listed(language: str) -> list[_Phrase]:
    tables: dict[str, Mapping[str, Kind | Fact]] = {"kinds": all_kinds(), "facts": all_facts()}
    phrases = (
        _Phrase(" ".join(words(phrase)), phrase.strip(), meanings[name], is_label=at == 0)
        for table, meanings in tables.items()
        for name, listed in search_words(language, table).items()
        for at, phrase in enumerate(listed.split(","))
    )
    return sorted(phrases, key=lambda phrase: phrase.folded)


def _places(text: str, standpoint: Standpoint) -> Iterator[Completion]:
    here, town = standpoint.point, standpoint.known and standpoint.known.address.city
    query = standpoint.parse(text).cut_short()
    found = [one for one in landmarks_near(query, here) if one.likeness] if here else []
    for _score, place, _likeness in found or landmarks_anywhere(query, here):
        distance = ""
        if here and not is_approximate(place):
            distance = measures_in(standpoint.country_code).distance(here.distance_to(place.point))
        detail = filter(None, [kind_label(place), street_line(address_line(place), town)])
        path = reverse("ui:place", args=[place.id])
        yield Completion(place.icon, place.name, " · ".join(detail), distance, path)


def _somewhere(text: str, standpoint: Standpoint) -> Iterator[Completion]:
    """The place in "pizza in Kal"."""
    cut = next(cuts(text, standpoint.languages), None)
    if cut and cut.link is not Link.NOTHING and text.endswith(cut.typed):
        link = cut.typed.removesuffix(cut.where)
        gazetteer, here = standpoint.gazetteer, standpoint.point
        for found in places_called(gazetteer, cut.where, here, MOST // 2, unfinished=True):
            name, _comma, rest = found.label.partition(", ")
            label = f"{cut.what} {link}{name}"
            yield Completion("place", label, rest, q=cut.what, near=found.label)


def _locations(text: str, standpoint: Standpoint) -> Iterator[Completion]:
    """An address is looked up. A town or a district becomes the place to search in."""
    for found in standpoint.gazetteer.suggest(text, standpoint.point, MOST):
        is_address = found.precision in (Precision.HOUSE, Precision.STREET)
        if _is_likely(found, text, standpoint):
            name, _comma, rest = found.label.partition(", ")
            q, near = (found.label, "") if is_address else ("", found.label)
            yield Completion("place", name, rest, q=q, near=near)


def _is_likely(found: Location, text: str, standpoint: Standpoint) -> bool:
    """Some hamlet begins like any word, so a far one must be typed in full."""
    name = found.label.partition(",")[0]
    is_spelt_out = "," in text or any(map(str.isdigit, text)) or words(name) == words(text)
    return standpoint.has_heard_of(found) or is_spelt_out


def _is_begun(completion: Completion, text: str) -> bool:
    return " ".join(words(completion.label)).startswith(" ".join(words(text)))
