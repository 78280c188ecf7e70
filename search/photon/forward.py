"""Finds the features that a text names. Each word must be part of the name or of the address."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.features.areas import countries_and_regions_called
from gazetteer.geocode.features.feature import Candidate, Feature, Layer, Scope
from gazetteer.geocode.features.making import HOUSE_TAG, pinned_feature
from gazetteer.geocode.features.name_costs import Typed
from gazetteer.geocode.features.qualifiers import Qualifiers
from gazetteer.geocode.parser import MAX_WORDS, is_postcode
from gazetteer.geocode.positions import position_in
from gazetteer.geometry import Point
from gazetteer.names.keys import town_key, words_of
from search.photon.parameters import Options
from search.photon.places import PlaceFinder
from search.photon.ranking import best_first, score
from search.photon.reverse import features_near

MAX_NAME_WORDS = 10
MAX_LEADING_WORDS = 3
MAX_PASTED = 5
SAME_CENTRE_M = 500
MAX_SURE_COST = 0.25
"""After so good a match, no shorter name is tried."""
MAX_LIKELY_COST = 2.0
MAX_LIKELY_DISTANCE_COST = 1.5
MIN_LIKELY_TOWN_SCORE = 3.5
LEADING_AREA_COST = 0.3
PASTED_HOUSE_COST = 0.7
PASTED_STREET_COST = 1.6
_AREA_LAYERS = (Layer.CITY, Layer.LOCALITY, Layer.STATE, Layer.COUNTRY)


def features_called(gazetteer: Gazetteer, text: str, options: Options) -> list[Feature]:
    """Returns the best first. With no text, they are the places of the categories asked for."""
    point = position_in(text)
    if point and abs(point.lat) <= 90 and abs(point.lon) <= 180 and "." in text:
        return features_near(gazetteer, point, None, options)
    return best_first(_Search(gazetteer, text, options).candidates(), options)


class _Search:
    def __init__(self, gazetteer: Gazetteer, text: str, options: Options) -> None:
        self._gazetteer = gazetteer
        self._features = gazetteer.features
        self._places = PlaceFinder(gazetteer, options.filters, options.limit)
        self._options = options
        self._text = text
        self._words = _words_with_commas(text)
        self._found: list[Candidate] = []

    def candidates(self) -> list[Candidate]:
        """Tries the plain readings first, and the doubtful ones only if those find too little."""
        if not self._text:
            for feature in self._places.of_kind(self._options.scope):
                self._add(Candidate(0, feature))
        if not 0 < len(self._words) <= MAX_WORDS:
            return self._found
        self._try_names(typos=False)
        if not self._has_sure_match():
            self._try_pasted_address()
        if not self._has_likely_match():
            self._try_leading_areas()
        if not self._has_likely_match():
            self._try_names(typos=True)
        return self._found

    def _try_names(self, typos: bool) -> None:
        """Takes ever fewer of the first words as the name, and the others as where it is."""
        words = self._words
        for length in range(min(len(words), MAX_NAME_WORDS), 0, -1):
            is_unfinished = length == len(words) and not words[-1].endswith(",")
            typed = Typed(_joined(words[:length]), is_unfinished, typos)
            qualifiers = self._features.qualifiers(words, length, unfinished=True)
            self._try(typed, qualifiers)
            if self._has_sure_match():
                return

    def _try_leading_areas(self) -> None:
        """Reads "Helsinki, Kiasma" and "00100 Helsinki Mannerheimintie 5"."""
        words = self._words
        for length in range(1, min(len(words) - 1, MAX_LEADING_WORDS) + 1):
            qualifiers = self._features.qualifiers(words[:length])
            if qualifiers.centres(self._options.scope.near):
                self._try(Typed(_joined(words[length:]), True), qualifiers, LEADING_AREA_COST)

    def _try_pasted_address(self) -> None:
        """Asks the geocoder of whole addresses, which knows flats, floors and crossings."""
        if any(
            one.feature.tag == HOUSE_TAG and one.cost < PASTED_HOUSE_COST for one in self._found
        ):
            return
        near = self._options.scope.near
        for location in self._gazetteer.geocode(self._text, near, MAX_PASTED, exact=True):
            if not location.address.street:
                continue
            feature = pinned_feature(location)
            if self._has_fitting_postcode(feature):
                cost = PASTED_HOUSE_COST if feature.tag == HOUSE_TAG else PASTED_STREET_COST
                self._add(Candidate(cost, feature))

    def _has_fitting_postcode(self, feature: Feature) -> bool:
        """That geocoder passes over an unknown postcode, which may be all that names the town."""
        words = [word.rstrip(",") for word in self._words]
        codes = [word for word in words if is_postcode(word)]
        if not codes or codes == [feature.address.housenumber]:
            return True
        if town_key(feature.address.city or "") in town_key(self._text):
            return True
        return any(self._features.qualifiers([code]).cost(feature) is not None for code in codes)

    def _try(self, typed: Typed, qualifiers: Qualifiers, extra_cost: float = 0) -> None:
        if not qualifiers.may_fit():
            return
        scope = self._options.scope
        candidates = list(countries_and_regions_called(typed))
        candidates += self._features.settlements_called(typed, scope)
        candidates += self._features.postcodes_called(typed, scope)
        scopes = list(scopes_around(qualifiers.centres(scope.near), scope))
        for local_scope in scopes:
            candidates += self._features.streets.called(typed, local_scope)
        candidates += self._places.called(typed, scopes)
        for cost, feature in dict.fromkeys(candidates):
            address_cost = qualifiers.cost(feature)
            if address_cost is not None:
                self._add(Candidate(cost + address_cost + extra_cost, feature))

    def _add(self, candidate: Candidate) -> None:
        if self._options.scope.accepts(candidate.feature):
            self._found.append(candidate)

    def _has_sure_match(self) -> bool:
        return any(one.cost <= MAX_SURE_COST and self._is_likely(one) for one in self._found)

    def _has_likely_match(self) -> bool:
        return any(map(self._is_likely, self._found))

    def _is_likely(self, candidate: Candidate) -> bool:
        """Tells whether it is good enough to rule out a typo. Some far village fits any word."""
        feature, scope = candidate.feature, self._options.scope
        if candidate.cost > MAX_LIKELY_COST:
            return False
        if score(candidate, self._options) >= MIN_LIKELY_TOWN_SCORE:
            return True
        if scope.distance_cost(feature.point, feature.radius_m) > MAX_LIKELY_DISTANCE_COST:
            return False
        return scope.near is not None or feature.layer not in _AREA_LAYERS


def scopes_around(centres: Sequence[Point], scope: Scope) -> Iterator[Scope]:
    """Yields the scope, and the same around each of the centres that is far from its own."""
    yield scope
    for centre in centres:
        if scope.near is None or scope.near.distance_to(centre) > SAME_CENTRE_M:
            yield replace(scope, near=centre, focus_m=SAME_CENTRE_M)


def _words_with_commas(text: str) -> list[str]:
    """Returns the words. Each keeps the comma that follows it."""
    words = re.findall(r"[^\s,]+,?", re.sub(r"\s*[,;，、]", ",", text))
    return [word for word in words if words_of(word)]


def _joined(words: Sequence[str]) -> str:
    return " ".join(words).replace(",", "")
