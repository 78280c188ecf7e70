"""Formats a place's kind, facts, address, phone number and snippet for display."""

import re
from collections.abc import Collection, Iterator

from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extractors.prices import PRICE
from search.places.place import Place
from search.places.terms import names_of
from search.query.clauses import Query
from search.query.facts import NO, YES, all_facts
from search.query.kinds import MAX_LABELS, Kind, kinds_label, kinds_tagged
from search.query.languages import search_words
from search.query.reference import preset_name
from search.query.terms import index_terms

MAX_OTHER_NAMES = 4
MAX_KIND_LABEL_CHARS = 20
MAX_LEAD_CHARS = 18
"""This many characters may stand before the match in a line that shows about 40."""


def kind_label(place: Place) -> str:
    """Names the place's kinds, leaving out those that have no name in the page's language."""
    language = get_language() or "en"
    tags = place.judgement.believed_tags(place.tags)
    if language == "en":
        return kinds_label(tags, language)
    labels = []
    for kind in kinds_tagged(tags):
        is_translated = kind.id in search_words(language, "kinds") or preset_name(kind.id, language)
        if is_translated and kind.label(language) not in labels:
            labels.append(kind.label(language))
    return str(capfirst(", ".join(labels[:MAX_LABELS])))


def short_kind_label(place: Place, wanted: Collection[Kind] = ()) -> str:
    """Names one kind, preferably a wanted one, if two would leave no room for the address."""
    label = kind_label(place)
    if len(label) <= MAX_KIND_LABEL_CHARS:
        return label
    for kind in place.kinds:
        if kind in wanted:
            return str(capfirst(kind.label(get_language() or "en")))
    return label.partition(", ")[0]


def fact_label(name: str) -> str:
    return str(capfirst(all_facts()[name].label(get_language() or "en")))


def fact_labels(place: Place, value: str = YES, first: Collection[str] = ()) -> list[str]:
    """Names the facts with that value, except implied ones: vegan implies vegetarian."""
    facts = [fact for fact in all_facts().values() if place.facts.get(fact.id) == value]
    implied: set[str] = set()
    if value == YES:
        for fact in facts:
            implied.update(fact.implies)
        implied.difference_update(first)
    if value == NO and place.facts.get("non_smoking") == YES:
        implied.add("smoking")
    facts.sort(key=lambda fact: fact.id not in first)
    return [fact_label(fact.id) for fact in facts if fact.id not in implied]


def fact_values(place: Place) -> list[tuple[str, str]]:
    """Returns the label and value of each fact that is more than yes or no."""
    labels = {"price": _("Prices"), "brand": _("Chain"), "operator": _("Run by")}
    values = []
    for name, label in labels.items():
        if name in place.facts:
            values.append((label, place.facts[name]))
    return values


def other_names(place: Place) -> list[str]:
    """Returns a few other names from confirmed sources, such as those in another language."""
    names = []
    for listing in place.listings:
        if place.is_unconfirmed(listing):
            continue
        for name in names_of(listing):
            if name != place.name and name not in names:
                names.append(name)
    return names[:MAX_OTHER_NAMES]


def without_name(text: str, name: str) -> str:
    """Removes the place's name from the start of the text, since the card shows it already."""
    return re.sub(rf"^{re.escape(name)}(?: · |$)", "", text)


def for_one_line(text: str, query: Query) -> tuple[str, str]:
    """Splits a menu's line from its price. Prose is cut to begin near its match, with no price."""
    price = PRICE.search(text)
    if price and price.end() == len(text) and price.start():
        return text[: price.start()].rstrip(" ·:,–-"), price[0]
    lead = ""
    for piece, is_match in marked(text, query):
        if is_match:
            break
        lead += piece
    if MAX_LEAD_CHARS < len(lead) < len(text):
        start = lead.find(" ", len(lead) - MAX_LEAD_CHARS) + 1 or len(lead)
        return f"… {text[start:]}", ""
    return text, ""


def marked(text: str, query: Query) -> Iterator[tuple[str, bool]]:
    """Yields the text in pieces, each with whether it is a word that was searched for."""
    wanted = query.text_terms
    for piece in re.split(r"(\w+)", text):
        yield piece, not wanted.isdisjoint(index_terms(piece, query.languages).split())
