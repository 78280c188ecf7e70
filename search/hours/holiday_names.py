"""Translates common holidays, since the holidays package has few languages for each country."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

_NAMES = {
    "All Saints' Day": _("All Saints' Day"),
    "Armistice Day": _("Armistice Day"),
    "Ascension Day": _("Ascension Day"),
    "Assumption Day": _("Assumption Day"),
    "Boxing Day": _("Second Day of Christmas"),
    "Christmas Day": _("Christmas Day"),
    "Christmas Eve": _("Christmas Eve"),
    "Constitution Day": _("Constitution Day"),
    "Corpus Christi": _("Corpus Christi"),
    "Easter Monday": _("Easter Monday"),
    "Easter Sunday": _("Easter Sunday"),
    "Epiphany": _("Epiphany"),
    "German Unity Day": _("German Unity Day"),
    "Good Friday": _("Good Friday"),
    "Immaculate Conception": _("Immaculate Conception"),
    "Independence Day": _("Independence Day"),
    "Labor Day": _("Labor Day"),
    "Maundy Thursday": _("Maundy Thursday"),
    "May Day": _("May Day"),
    "Midsummer Day": _("Midsummer Day"),
    "Midsummer Eve": _("Midsummer Eve"),
    "National Day": _("National Day"),
    "New Year's Day": _("New Year's Day"),
    "New Year's Eve": _("New Year's Eve"),
    "Pentecost": _("Pentecost"),
    "Pentecost Monday": _("Pentecost Monday"),
    "Saint Stephen's Day": _("Second Day of Christmas"),
    "Second Day of Christmas": _("Second Day of Christmas"),
}


def translate_holiday(english: str, language: str) -> str:
    """Returns the name in that language. One that is particular to a country stays in English."""
    if language.startswith("en"):
        return english
    names = []
    with translation.override(language):
        for name in english.split("; "):  # Two holidays may fall on one day.
            usual_name = name.removesuffix(" (observed)")
            names.append(str(_NAMES.get(usual_name, name)))
    return "; ".join(names)
