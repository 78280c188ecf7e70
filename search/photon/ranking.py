"""Orders features, and leaves out the repeats."""

from collections.abc import Iterable

from gazetteer.geocode.features.feature import Candidate, Feature, Layer
from gazetteer.geocode.features.making import HOUSE_TAG, STREET_TAG
from gazetteer.names.keys import street_key, town_key
from search.photon.parameters import DEFAULT_BIAS_SCALE, Options

MAX_SCORE_GAP = 4.0
MIN_IMPORTANCE_WEIGHT = 0.05
SAME_HOUSE_M = 300
SAME_PLACE_M = 30
SAME_AREA_M = 3_000


def score(candidate: Candidate, options: Options) -> float:
    """Returns the feature's importance, less the costs of the match and of its distance."""
    feature, scope = candidate.feature, options.scope
    if scope.near is None:
        return feature.importance - candidate.cost
    balance = max(options.bias_scale / DEFAULT_BIAS_SCALE, MIN_IMPORTANCE_WEIGHT)
    distance_cost = scope.distance_cost(feature.point, feature.radius_m) / max(balance, 1)
    return min(balance, 1) * feature.importance - candidate.cost - distance_cost


def best_first(candidates: Iterable[Candidate], options: Options) -> list[Feature]:
    def order(candidate: Candidate) -> tuple[float, bool, float, float]:
        feature = candidate.feature
        is_vague = not feature.address.postcode
        return -score(candidate, options), is_vague, feature.point.lat, feature.point.lon

    ranked = sorted(candidates, key=order)
    features = []
    for candidate in ranked:
        if score(candidate, options) >= score(ranked[0], options) - MAX_SCORE_GAP:
            features.append(candidate.feature)
    return distinct(features, options)


def distinct(features: Iterable[Feature], options: Options) -> list[Feature]:
    """Returns the first features, up to the limit."""
    kept: list[Feature] = []
    for feature in features:
        if feature in kept or (options.dedupe and any(_repeats(feature, one) for one in kept)):
            continue
        kept.append(feature)
        if len(kept) == options.limit:
            break
    return kept


def _repeats(feature: Feature, earlier: Feature) -> bool:
    metres = feature.point.distance_to(earlier.point)
    if feature.tag == HOUSE_TAG:
        # The address of a shop is also a house, at the very same point.
        reach = SAME_HOUSE_M if earlier.tag == HOUSE_TAG else 1
        return metres <= reach and _street_address(feature) == _street_address(earlier)
    if not feature.name or town_key(feature.name) != town_key(earlier.name):
        return False
    if feature.tag == STREET_TAG:
        is_same_town = feature.address.city == earlier.address.city
        return earlier.tag == STREET_TAG and is_same_town and metres <= SAME_AREA_M
    if feature.layer in (Layer.CITY, Layer.DISTRICT, Layer.LOCALITY):
        return earlier.radius_m > 0 and earlier.town is not None and metres <= SAME_AREA_M
    return feature.tag == earlier.tag and metres <= SAME_PLACE_M


def _street_address(feature: Feature) -> tuple[str, str]:
    address = feature.address
    number = town_key(address.housenumber or "").replace(" ", "")
    return street_key(address.street or ""), number
