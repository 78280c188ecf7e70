"""Finds the features of an address that is given in parts."""

from collections.abc import Iterator

from gazetteer.gazetteer import Gazetteer
from gazetteer.geocode.features.areas import countries_and_regions_called
from gazetteer.geocode.features.feature import Candidate, Feature, Layer, Scope
from gazetteer.geocode.features.finder import FeatureFinder
from gazetteer.geocode.features.making import country_feature
from gazetteer.geocode.features.name_costs import Typed
from gazetteer.geocode.features.qualifiers import Qualifiers
from gazetteer.names.countries import countries, region_code, regions_called
from search.photon.forward import scopes_around
from search.photon.parameters import AddressParts, Options
from search.photon.ranking import best_first

FOREIGN_STATE_CODE_COST = 5.0
"""The code "MI" is Michigan's, but may also be Milan's, whose province is not known."""


def features_at(gazetteer: Gazetteer, parts: AddressParts, options: Options) -> list[Feature]:
    """Returns the best first, at the level of the most exact part. The others must agree."""
    if parts.district and (parts.street or parts.postcode) and not gazetteer.towns(parts.district):
        parts = parts._replace(district="")
    finder = gazetteer.features
    qualifiers = finder.qualifiers(_qualifying_words(parts))
    found = []
    for typos in (False, True):
        for cost, feature in _candidates(finder, parts, qualifiers, options.scope, typos):
            address_cost, state_cost = qualifiers.cost(feature), _state_cost(feature, parts.state)
            if address_cost is None or state_cost is None:
                continue
            if options.scope.accepts(feature):
                found.append(Candidate(cost + address_cost + state_cost, feature))
        if found:
            break
    return best_first(found, options)


def _qualifying_words(parts: AddressParts) -> list[str]:
    """Returns the words of the parts but the most exact one, with a comma after each part."""
    given = list(filter(None, [parts.street, parts.district, parts.postcode, parts.city]))
    words = []
    for part in given[1:]:
        words += f"{part.replace(',', ' ').strip()},".split()
    return words


def _candidates(
    finder: FeatureFinder, parts: AddressParts, qualifiers: Qualifiers, scope: Scope, typos: bool
) -> Iterator[Candidate]:
    if parts.street:
        street = Typed(parts.street.replace(",", " "), typos=typos)
        for local_scope in scopes_around(qualifiers.centres(scope.near), scope):
            if parts.housenumber:
                yield from finder.streets.numbered(street, parts.housenumber, local_scope)
            else:
                yield from finder.streets.called(street, local_scope)
    else:
        yield from _areas(finder, parts, scope, typos)


def _areas(
    finder: FeatureFinder, parts: AddressParts, scope: Scope, typos: bool
) -> Iterator[Candidate]:
    if parts.district:
        yield from finder.settlements_called(Typed(parts.district, typos=typos), scope)
    elif parts.postcode:
        yield from finder.postcodes_called(Typed(parts.postcode, typos=typos), scope)
    elif parts.city:
        yield from finder.settlements_called(Typed(parts.city, typos=typos), scope)
    elif parts.state:
        for candidate in countries_and_regions_called(Typed(parts.state, typos=typos)):
            if candidate.feature.layer is Layer.STATE:
                yield candidate
    elif not any(parts):
        for code in sorted(scope.countries & countries().keys()):
            country = country_feature(code)
            if country:
                yield Candidate(0, country)


def _state_cost(feature: Feature, state: str) -> float | None:
    """Returns None if it lies elsewhere. States are known only where addresses have them."""
    address = feature.address
    if not state or feature.layer is Layer.STATE:
        return 0
    own_code = region_code(state, address.country_code)
    if own_code and address.region in (own_code, None):
        return 0
    if own_code or regions_called(state):
        return None
    if region_code(state, None):
        return FOREIGN_STATE_CODE_COST
    return 0
