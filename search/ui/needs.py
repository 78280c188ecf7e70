"""What people most often look for, which the pages offer as one-tap searches."""

from django.utils.translation import gettext as _


def needs() -> dict[str, str]:
    """By their icons. Each is a button's label, and also the words that it searches for."""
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
