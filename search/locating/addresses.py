"""Finds the spot that a whole text gives: a position, a crossing, an address or a postcode."""

from gazetteer.lookup import Location, Precision
from search.locating.user_context import OWN_TOWN_M, SAME_REGION_M, UserContext
from search.query.clauses import Naming

MIN_FAR_POSTCODE_CHARS = 5


def find_spot(text: str, context: UserContext) -> Location | None:
    return context.gazetteer.position_or_crossing(text, context.point) or _address(text, context)


def _address(text: str, context: UserContext) -> Location | None:
    """Returns a house or postcode anywhere, or a bare street in the user's town."""
    if all(clause.naming is not Naming.LIKELY for clause in context.read(text).wanted):
        return None
    for found in context.geocode_exactly(text, 1):
        has_number = any(map(str.isdigit, text))
        is_full = "," in text or (has_number and len(text) >= MIN_FAR_POSTCODE_CHARS)
        reach = SAME_REGION_M if has_number else OWN_TOWN_M
        is_meant = is_full or not context.location or context.is_local(found.point, reach)
        if is_meant and (has_number or found.precision is Precision.STREET):
            return found
    return None
