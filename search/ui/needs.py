"""Lists the commonest searches, which the pages offer as buttons."""

from django.utils.translation import gettext as _


def needs() -> dict[str, str]:
    """Returns each search's words by the name of its icon. The words also label the button."""
    return {
        "food": _("Restaurant"),
        "cafe": _("Coffee"),
        "shop": _("Groceries"),
        "health": _("Pharmacy"),
        "toilet": _("Toilet"),
        "transport": _("Bus stop"),
        "money": _("ATM"),
        "drink": _("Pub"),
        "culture": _("Sights"),
        "bed": _("Hotel"),
        "parking": _("Parking"),
        "fuel": _("Fuel"),
    }
