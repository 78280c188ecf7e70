"""What a clause asks of an item: its words, a lunch, an event, a diet, a day and a price."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import lru_cache

from search.models import ListedItem
from search.places.items import EVENT_TERM, LUNCH_TERM
from search.query.clauses import Naming, Query
from search.query.concepts import Concept
from search.query.facts import all_facts
from search.query.glossary import GENRES, entry_term, glosses
from search.query.lexicon import Role
from search.query.sentence import is_small
from search.query.terms import query_terms
from search.query.when import When

DIETS = frozenset({"vegan", "vegetarian", "gluten_free", "lactose_free", "halal", "kosher"})
VENUES = frozenset({"music_venue", "theatre", "opera", "cinema", "nightclub", "arts_centre"})
MAX_NEEDS = 16

Terms = frozenset[str]


@dataclass(frozen=True, slots=True)
class ItemFilter:
    """What is asked beside the words."""

    when: When | None = None
    max_price: float | None = None
    currency: str | None = None
    is_cheapest_first: bool = False
    unwanted: tuple[Query, ...] = ()

    @property
    def asks_for_price(self) -> bool:
        return self.max_price is not None or self.is_cheapest_first

    @property
    def is_for_a_day(self) -> bool:
        return self.when is not None and bool(self.when.names_a_day or self.when.part)

    def is_unwanted(self, item: ListedItem) -> bool:
        """Tells whether the item has all the words of an exclusion: "without pork"."""
        for clause in self.unwanted:
            needs = _word_needs(clause.text, clause.languages)
            terms = set(item.terms.split())
            if needs and all(need.is_met_by(terms) for need in needs):
                return True
        return False

    def has_price(self, item: ListedItem) -> bool:
        """Tells whether the item has a price that can be compared with the limit."""
        is_same_currency = not (self.currency and item.currency) or self.currency == item.currency
        return item.price is not None and is_same_currency

    def is_too_dear(self, item: ListedItem) -> bool:
        if self.max_price is None or item.price is None:
            return False
        return self.has_price(item) and item.price > self.max_price


NO_FILTER = ItemFilter()


class Topic(IntEnum):
    """How much the words are about an item, rather than about a place."""

    PLACE = auto()
    """They name a kind, whose places beat any other that lists it: "coffee", "massage"."""
    CUISINE = auto()
    """A place that lists it is nearly as good as one of that kind: "pizza"."""
    ERRAND = auto()
    """Any place of the kind will do, so a list is only a little better: "haircut", "milk"."""
    THING = auto()
    """They name a dish, a lunch or an event, and a place that lists it comes first."""


@dataclass(frozen=True, slots=True)
class Need:
    """An item meets it by the word itself, or by a term from each group of its meaning."""

    literal: Terms
    meaning: tuple[Terms, ...] = ()
    concept: Concept | None = None
    """A place that meets this concept meets the need, whatever its items say."""

    def is_met_by(self, terms: set[str]) -> bool:
        if not self.literal.isdisjoint(terms):
            return True
        return bool(self.meaning) and not any(map(terms.isdisjoint, self.meaning))

    @property
    def groups(self) -> list[Terms]:
        """Returns groups of terms. Whatever meets the need has a term of each."""
        return [self.literal | group for group in self.meaning] or [self.literal]


_LUNCH = Need(frozenset({LUNCH_TERM}))
_EVENT = Need(frozenset({EVENT_TERM}))


@dataclass(frozen=True, slots=True)
class ItemQuery:
    topic: Topic
    words: tuple[Need, ...] = ()
    """The item's text must meet these,"""
    marks: tuple[Need, ...] = ()
    """and the item must be of these sorts: a lunch, an event, of a diet."""
    place_concepts: tuple[Concept, ...] = ()
    """The place itself must meet these."""
    is_event: bool | None = None
    """It is None if both events and other items will do."""
    is_music: bool = False

    @property
    def is_lunch(self) -> bool:
        return _LUNCH in self.marks

    @property
    def is_for_any_place(self) -> bool:
        """Tells whether its items may bring places that nothing else has found."""
        return not any(concept.is_plain for concept in self.place_concepts)

    @property
    def groups(self) -> list[Terms]:
        """Returns the groups of terms that the index is asked for."""
        groups = []
        for need in (*self.words, *self.marks):
            if need.concept is None:
                groups += need.groups
        return groups


@lru_cache(maxsize=2000)
def item_queries(query: Query, wanted: ItemFilter) -> tuple[ItemQuery, ...]:
    """Returns the ways in which a clause may ask for an item: by its concepts, and as a title."""
    if query.unfinished:
        return ()
    concepts = [one for one in query.concepts if one.typed and not one.is_broad]
    queries = []
    if query.concepts:
        queries.append(_by_concepts(query, concepts, wanted))
        queries.append(_at_named_place(query, concepts, wanted))
    if query.naming is not Naming.UNLIKELY:
        for title in query.names:
            needs = _word_needs(title, query.languages)
            if needs and (len(needs) > 1 or query.naming is Naming.LIKELY):
                is_event = None if query.naming is Naming.LIKELY else False
                queries.append(ItemQuery(Topic.THING, needs, is_event=is_event))
    return tuple(dict.fromkeys(filter(None, queries)))


def asks_for_items(query: Query, wanted: ItemFilter) -> bool:
    """Tells whether the clause is known to ask for a dish, a lunch or an event."""
    for concept in query.required:
        is_venue = concept.role is Role.KIND and _main_kind(concept) in VENUES
        is_event = _asks_for_events(concept, wanted) and not is_venue
        if is_event or _main_kind(concept) == "lunch" or _is_dish(concept):
            return True
    return False


def asks_for_dish(query: Query) -> bool:
    """Tells whether the clause has a known dish, and no word that is likelier a place's name."""
    concepts = query.required
    return any(map(_is_dish, concepts)) and not any(concept.is_rare for concept in concepts)


def _at_named_place(query: Query, concepts: list[Concept], wanted: ItemFilter) -> ItemQuery | None:
    """Takes the plain words for a place's name: "lunch at Aamu", "Kellari tonight"."""
    name = tuple(concept for concept in concepts if concept.is_plain)
    if not any(concept.is_rare for concept in name):
        return None
    others = [concept for concept in concepts if not concept.is_plain]
    asked = _by_concepts(query, others, wanted) if others else None
    if asked and asked.topic is not Topic.PLACE:
        return replace(asked, place_concepts=(*asked.place_concepts, *name))
    if wanted.is_for_a_day:
        return ItemQuery(Topic.THING, (), (_EVENT,), tuple(concepts), is_event=True)
    return None


def _by_concepts(query: Query, concepts: list[Concept], wanted: ItemFilter) -> ItemQuery | None:
    marks, things, of_place = _divided(concepts, wanted, query.languages)
    has_sort = _LUNCH in marks or _EVENT in marks
    topic = max(map(_topic, things), default=Topic.PLACE)
    if has_sort or wanted.asks_for_price:
        topic = Topic.THING
    if not (things or has_sort):  # "Coffee" is a kind, and also on many menus.
        for concept in list(of_place):
            if concept.kinds and (wanted.asks_for_price or _entries(concept, query.languages)):
                things.append(concept)
                of_place.remove(concept)
    needs = _word_needs(" ".join(concept.typed for concept in things), query.languages)
    if not (needs or has_sort):
        if not (wanted.asks_for_price and marks):
            return None  # A restaurant is not cheap for having a cheap side dish.
        of_place += [concept for concept in query.required if concept.is_broad]

    is_event: bool | None = _EVENT in marks
    if needs and not marks and all(concept.is_plain for concept in things):
        is_event = None
    is_music = bool(is_event) and any(map(_asks_for_music, concepts))
    return ItemQuery(topic, needs, tuple(marks), tuple(of_place), is_event, is_music)


def _divided(
    concepts: list[Concept], wanted: ItemFilter, languages: tuple[str, ...]
) -> tuple[list[Need], list[Concept], list[Concept]]:
    """Returns the sorts of item asked for, the concepts of its text, and those of its place."""
    marks, things, of_place = [], [], []
    for concept in concepts:
        if concept.fact and concept.fact.id in DIETS:
            marks.append(_diet_need(concept))
        elif _main_kind(concept) == "lunch":
            marks.append(_LUNCH)
        elif _asks_for_events(concept, wanted):
            marks.append(_EVENT)
            if _is_genre(concept, languages):
                things.append(concept)
            elif concept.role is Role.KIND and _main_kind(concept) != "events":
                of_place.append(concept)
        elif concept.is_plain or concept.is_offered or concept.role is Role.NEED:
            things.append(concept)
        else:
            of_place.append(concept)
    return marks, things, of_place


def _main_kind(concept: Concept) -> str:
    return next((kind.id for kind in concept.kinds), "")


def _asks_for_events(concept: Concept, wanted: ItemFilter) -> bool:
    """A kind of venue does so only beside a day: "cinema tonight"."""
    if _main_kind(concept) == "events" or (concept.fact and concept.fact.id == "live_music"):
        return True
    if _main_kind(concept) not in VENUES:
        return False
    return concept.role is Role.GOODS or wanted.is_for_a_day


def _asks_for_music(concept: Concept) -> bool:
    if concept.fact:
        return concept.fact.id == "live_music"
    return _main_kind(concept) == "music_venue"


def _is_genre(concept: Concept, languages: tuple[str, ...]) -> bool:
    """Tells whether the words ask for less than any concert, as "jazz" does."""
    genres = _entries(concept, languages) & GENRES
    return concept.role is Role.GOODS and bool(genres - {"concert"})


def _entries(concept: Concept, languages: tuple[str, ...]) -> set[str]:
    entries: set[str] = set()
    for gloss in glosses(concept.typed, languages):
        entries.update(gloss.entries)
    return entries


def _topic(concept: Concept) -> Topic:
    if concept.is_plain:
        return Topic.THING
    if concept.role not in (Role.GOODS, Role.TERM, Role.NEED):
        return Topic.CUISINE
    return Topic.THING if _is_dish(concept) else Topic.ERRAND


def _is_dish(concept: Concept) -> bool:
    return concept.role is Role.GOODS and next(iter(concept.kinds)).icon == "food"


def _diet_need(concept: Concept) -> Need:
    assert concept.fact
    terms = {concept.fact.term, *concept.text_terms}
    for fact in all_facts().values():
        if concept.fact.id in fact.implies:
            terms.add(fact.term)
    return Need(frozenset(terms), concept=concept)


@lru_cache(maxsize=256)
def _word_needs(text: str, languages: tuple[str, ...]) -> tuple[Need, ...]:
    """Returns a need for each word, which may also be joined to a neighbour: "Pokebowl"."""
    said = []
    for gloss in glosses(text, languages):
        meaning = [frozenset({entry_term(entry)}) for entry in gloss.entries]
        meaning += [query_terms(part, languages) for part in gloss.unknown_parts]
        said += [(word, tuple(meaning)) for word in gloss.words if not is_small(word, languages)]
    words = [word for word, _ in said]
    needs = []
    for at, (word, word_meaning) in enumerate(said[:MAX_NEEDS]):
        joined = {"".join(words[max(0, at - 1) : at + 1]), "".join(words[at : at + 2])}
        needs.append(Need(query_terms(word, languages) | joined, word_meaning))
    return tuple(dict.fromkeys(needs))
