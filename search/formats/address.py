"""Says where a place is, also when its source gives no street."""

from django.utils.translation import gettext as _

from gazetteer.current import current_gazetteer
from gazetteer.lookup import Precision
from search.places.place import Place


def address_line(place: Place) -> str:
    """Returns the place's address, or the nearest street address if it has only a town."""
    if place.address.street or place.precision is not Precision.HOUSE:
        return place.address_text
    nearest = current_gazetteer().reverse(place.point)
    if not nearest.address.street:
        return place.address_text
    return _("Near %(address)s") % {"address": nearest.label}
