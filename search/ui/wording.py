"""A place's kind, facts, address, phone and snippet, as a person would want to read them."""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile

from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extractors.prices import PRICE
from gazetteer.current import current_gazetteer
from gazetteer.lookup import Precision
from search.places.place import Place
from search.query.facts import NO, YES, all_facts
from search.query.kinds import MAX_LABELS, Kind, kinds_label
from search.query.languages import search_words
from search.query.parser import Query
from search.query.reference import preset_name
from search.query.terms import index_terms

MOST_OTHER_NAMES = 4
LONGEST_KINDS = 20
LONGEST_LEAD = 18
"""How many characters may stand before the match in a line that shows about 40."""


def kind_label(place: Place) -> str:
    """A kind that has only the map's English word is left out in other languages."""
    if (language := get_language() or "en") == "en":
        return kinds_label(place.tags, language)
    named = (
        kind.label(language)
        for kind in place.kinds
        if kind.id in search_words(language, "kinds") or preset_name(kind.id, language)
    )
    return str(capfirst(", ".join(list(dict.fromkeys(named))[:MAX_LABELS])))


def short_kind_label(place: Place, wanted: Collection[Kind] = ()) -> str:
    """One kind, where two would leave no room for the address: by preference one that is wanted."""
    if len(label := kind_label(place)) <= LONGEST_KINDS:
        return label
    if (kind := next((one for one in place.kinds if one in wanted), None)) is None:
        return label.partition(", ")[0]
    return str(capfirst(kind.label(get_language() or "en")))


def fact_label(name: str) -> str:
    return str(capfirst(all_facts()[name].label(get_language() or "en")))


def fact_labels(place: Place, value: str = YES, first: Collection[str] = ()) -> list[str]:
    """Without those that follow from another, as vegetarian does from vegan."""
    facts = [fact for fact in all_facts().values() if place.facts.get(fact.id) == value]
    implied = {name for fact in facts for name in fact.implies if value == YES}.difference(first)
    if value == NO and place.facts.get("non_smoking") == YES:
        implied.add("smoking")
    facts.sort(key=lambda fact: fact.id not in first)
    return [fact_label(fact.id) for fact in facts if fact.id not in implied]


def fact_values(place: Place) -> list[tuple[str, str]]:
    """The facts that are more than yes or no, each with its label."""
    labels = {"price": _("Prices"), "brand": _("Chain"), "operator": _("Run by")}
    return [(label, place.facts[name]) for name, label in labels.items() if name in place.facts]


def other_names(place: Place) -> list[str]:
    """A few of those that confirmed sources give, such as in the town's other language."""
    confirmed = (one for one in place.listings if not place.is_unconfirmed(one))
    names = dict.fromkeys(name for one in confirmed for name in one.other_names.splitlines())
    return [name for name in names if name != place.name][:MOST_OTHER_NAMES]


def address_line(place: Place) -> str:
    """Many places on the map have no address of their own, and the town alone is no help."""
    if place.address.street or place.precision is not Precision.HOUSE:
        return place.address_text
    nearest = current_gazetteer().reverse(place.point)
    if not nearest.address.street:
        return place.address_text
    return _("Near %(address)s") % {"address": nearest.label}


def spaced_phone(phone: str) -> str:
    import phonenumbers

    if not re.fullmatch(r"\+\d+", phone):
        return phone
    try:
        number = phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        return phone
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)


def without_name(text: str, name: str) -> str:
    """A block often starts with its heading, which the card has shown already."""
    return re.sub(rf"^{re.escape(name)}(?: · |$)", "", text)


def for_one_line(text: str, query: Query) -> tuple[str, str]:
    """A menu's line and its price, or else prose from just before its match, and no price."""
    if (price := PRICE.search(text)) and price.end() == len(text) and price.start():
        return text[: price.start()].rstrip(" ·:,–-"), price[0]
    lead = "".join(piece for piece, _hit in takewhile(lambda one: not one[1], marked(text, query)))
    if LONGEST_LEAD < len(lead) < len(text):
        start = lead.find(" ", len(lead) - LONGEST_LEAD) + 1 or len(lead)
        return f"… {text[start:]}", ""
    return text, ""


def marked(text: str, query: Query) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is a word that was searched for."""
    wanted = query.text_terms
    for piece in re.split(r"(\w+)", text):
        yield piece, not wanted.isdisjoint(index_terms(piece, query.languages).split())
