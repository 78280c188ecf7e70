"""Lists the commonest searches, which the pages offer as buttons."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from search.items.today import has_events_tonight, has_lunch_today


class Button(NamedTuple):
    icon: str
    label: str
    words: str


def today_buttons() -> list[Button]:
    """Returns the searches for today's lunch and tonight's events, if any are known."""
    buttons = []
    if has_lunch_today():
        buttons.append(Button("food", _("Lunch today"), _("Lunch today").lower()))
    if has_events_tonight():
        buttons.append(Button("culture", _("Tonight"), _("events tonight")))
    return buttons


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
