"""Chooses the words that a result passes to the reader: those typed, and those that matched."""

import re

from extractors.terms import is_stop_word
from gazetteer.folding import fold
from search.items.wanted import NO_FILTER, item_queries
from search.query.clauses import Query
from search.query.names import WHOLE
from search.query.terms import index_terms
from search.ranking.results import Match

_WORD = re.compile(r"\w+")
_FILTER_SYNTAX = re.compile(r'["“”„«»]|,(?!\d)')


def search_words(match: Match) -> str:
    """Returns them as a filter. The page's own wording, if it differs, is an alternative."""
    typed = _FILTER_SYNTAX.sub(" ", match.query.text).split()
    typed = [word for word in typed if not is_stop_word(fold(word))] or typed
    wording = " ".join(typed)
    matched = _matched_wording(match)
    beginnings = tuple(map(fold, typed))
    if all(fold(word).startswith(beginnings) for word in _WORD.findall(matched)):
        return wording  # A filter finds a word by its beginning.
    return f"{wording}, {matched}"


def _matched_wording(match: Match) -> str:
    """Returns what the page says that made it match, or "" if none of its text did."""
    content = match.content
    if content.name_similarity >= WHOLE or not match.snippet_url:
        return ""
    if not content.offers:
        if content.passage is None:
            return ""
        return _matching_words(content.listing.passages.split("\n")[content.passage], match.query)
    item = content.offers[0].item
    words = _matching_words(f"{item.name} {item.description}", match.query)
    if not words and any(query.words for query in item_queries(match.query, NO_FILTER)):
        name = _FILTER_SYNTAX.split(item.name)[0].strip()  # It matched in translation.
        return name and f'"{name}"'
    return words


def _matching_words(text: str, query: Query) -> str:
    """Returns the text's first word for each of the query's concepts."""
    found = []
    unmet = list(query.concepts)
    for word in _WORD.findall(text):
        terms = index_terms(word, query.languages).split()
        still_unmet = [concept for concept in unmet if concept.text_terms.isdisjoint(terms)]
        if still_unmet != unmet:
            found.append(word)
        unmet = still_unmet
    return " ".join(found)
