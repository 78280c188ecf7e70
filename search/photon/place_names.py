"""Matches typed words to the names of known places, typos included."""

from collections.abc import Collection, Iterator

from extractors.terms import is_stop_word, words
from gazetteer.geocode.features.name_costs import (
    LATER_WORD_COST,
    MAX_TYPO_CHARS,
    MIN_PREFIX_TYPO_CHARS,
    OTHER_NAME_COST,
    REORDERED_COST,
    TYPO_COST,
    Typed,
    begins_with_typo,
    is_typo_of,
    prefix_cost,
    words_cost,
)
from gazetteer.names.keys import edits
from search.places.place import Place
from search.places.spelling import listed_words, words_beginning
from search.places.terms import names_of
from search.query.languages import QUERY_LANGUAGES, search_words
from search.query.names import BEGINNING, REORDERED, WHOLE, likeness, literal_name_key
from search.query.terms import known_words, name_groups

MIN_PREFIX_CHARS = 2
MIN_CORRECTED_CHARS = 3
MAX_CORRECTIONS = 30
SURE_CHARS = 2
"""A typo in an unfinished word is sought only after so many letters."""
RESPELT_COST = 0.1
BRAND_COST = 0.5


def term_groups(typed: Typed) -> list[Collection[str]]:
    """Returns index terms for each word. A place that may be meant has one of each group."""
    own_words = words(typed.text)
    if not own_words:
        return []
    if typed.unfinished and len(own_words[-1]) < MIN_PREFIX_CHARS and len(own_words) > 1:
        # The index would give everything for one letter, so it is asked for the other words.
        return term_groups(Typed(" ".join(own_words[:-1]), typos=typed.typos))
    unfinished = typed.unfinished and len(own_words[-1]) >= MIN_PREFIX_CHARS
    if not typed.typos:
        return [*name_groups(typed.text, (), unfinished)]
    groups: list[Collection[str]] = []
    has_corrections = False
    for at, word in enumerate(own_words):
        is_prefix = unfinished and at == len(own_words) - 1
        corrections = _corrections(word, is_prefix)
        has_corrections = has_corrections or bool(corrections)
        if len(word) >= MIN_CORRECTED_CHARS and (is_prefix or not is_stop_word(word)):
            groups.append({word + "*" * is_prefix, *corrections})
    return groups if has_corrections else []


def without_kind(typed: Typed) -> Iterator[tuple[Typed, str]]:
    """Yields the name and the other word of "restaurant Kappeli" or "Kiasma museum"."""
    own_words = words(typed.text)
    if len(own_words) < 2:
        return
    kinds = known_words(QUERY_LANGUAGES, ("kinds",))
    if own_words[0] in kinds:
        yield typed._replace(text=" ".join(own_words[1:])), own_words[0]
    if own_words[-1] in kinds:
        yield Typed(" ".join(own_words[:-1]), typos=typed.typos), own_words[-1]


def is_of_kind(place: Place, word: str) -> bool:
    for kind in place.kinds:
        for language in QUERY_LANGUAGES:
            if word in words(search_words(language, "kinds").get(kind.id, "")):
                return True
    return False


def name_cost(place: Place, typed: Typed) -> float | None:
    """Returns the cost of the place's name that is most like the words, if any has them all."""
    if not place.named_by:
        return None
    names = {place.local_name: 0.0, place.name: 0.0}
    for listing in place.listings:
        for name in names_of(listing):
            names.setdefault(name, OTHER_NAME_COST)
    if "brand" in place.facts:
        names.setdefault(place.facts["brand"], BRAND_COST)
    costs = []
    for name, own_cost in names.items():
        for cost in _costs(typed, name):
            if cost is not None:
                costs.append(own_cost + cost)
    return min(costs, default=None)


def _costs(typed: Typed, name: str) -> list[float | None]:
    costs = [words_cost(words(typed.text), words(name), typed.unfinished, typed.typos)]
    key, whole = literal_name_key(typed.text), literal_name_key(name)
    if typed.typos and is_typo_of(key, whole):
        costs.append(TYPO_COST)
    last = words(typed.text)[-1]
    if typed.unfinished and is_stop_word(last) and key not in whole:
        return costs  # The "s" of "Delancey S" begins a word, and must not be passed over.
    # This also knows abbreviations, words that are run together, and other scripts.
    similarity = likeness(typed.text, name, (), typed.unfinished)
    partial_cost = RESPELT_COST + prefix_cost(min(len(key), len(whole) - 1), len(whole))
    if similarity == WHOLE:
        costs.append(RESPELT_COST)
    elif similarity == REORDERED:
        costs.append(RESPELT_COST + REORDERED_COST)
    elif similarity >= BEGINNING:
        costs.append(partial_cost)
    elif similarity:
        costs.append(partial_cost + LATER_WORD_COST)
    return costs


def _corrections(word: str, is_prefix: bool) -> list[str]:
    """Returns the words of listings that the word may be a typo of."""
    if not (word.isalpha() and MIN_CORRECTED_CHARS <= len(word) <= MAX_TYPO_CHARS):
        return []
    found = sorted(listed_words(edits(word)))
    if is_prefix and len(word) >= MIN_PREFIX_TYPO_CHARS:
        longer = words_beginning(word[:SURE_CHARS])
        found += [other for other in longer if begins_with_typo(word, other)]
    return found[:MAX_CORRECTIONS]
