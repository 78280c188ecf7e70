"""What the typed words ask for, as terms to look up."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from extractors.terms import stem
from search.query.kinds import Kind, keywords, kind_named
from search.query.languages import query_languages
from search.query.terms import tag_term

# How much a term counts, where the word as typed counts 1.
SYNONYM = 0.9
SAME_ROOT = 0.8
# "Roofer" should find "roofing", which Snowball leaves apart.
_DOER_AND_TRADE = (("er", "ing"), ("or", "ing"), ("ist", "y"), ("pher", "phy"))
_SHORTEST_ROOT = 4
MOST_WORDS = 8


@dataclass(frozen=True, slots=True, eq=False)
class Concept:
    """One typed word, and every term that satisfies it."""

    word: str
    terms: Mapping[str, float]
    tags: frozenset[str] = frozenset()
    """Those of the terms that are map tags."""
    kind: Kind | None = None


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]
    languages: tuple[str, ...]
    concepts: tuple[Concept, ...] = field(compare=False)

    @property
    def is_one_kind(self) -> bool:
        """Half of "car wash" means something else."""
        first = self.concepts[0].kind
        return first is not None and all(concept.kind is first for concept in self.concepts)


@lru_cache(maxsize=2000)
def parse_query(text: str, country_code: str | None) -> Query:
    found = tuple(dict.fromkeys(keywords(text)))[:MOST_WORDS]
    languages = query_languages(country_code)
    concepts = (
        _concept(word, kind, languages)
        for phrase, kind in _phrases(found, languages)
        for word in phrase
    )
    return Query(found, languages, tuple(concepts))


def _phrases(
    found: tuple[str, ...], languages: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Kind | None]]:
    """The words in order, with two that name a kind together kept together."""
    while found:
        pair = kind_named(found[:2], languages) if len(found) > 1 else None
        length = 2 if pair else 1
        yield found[:length], pair or kind_named(found[:1], languages)
        found = found[length:]


def _concept(word: str, kind: Kind | None, languages: tuple[str, ...]) -> Concept:
    if kind is None:
        own = _weighted([word], languages, 1)
        return Concept(word, _weighted(_same_root(word), ("en",), SAME_ROOT) | own)
    tags = frozenset(map(tag_term, kind.tags))
    terms = _weighted(kind.synonyms, languages, SYNONYM) | _weighted([word], languages, 1)
    return Concept(word, terms | dict.fromkeys(tags, 1.0), tags, kind)


def _weighted(found: Iterable[str], languages: tuple[str, ...], weight: float) -> dict[str, float]:
    return {stem(word, language): weight for word in found for language in languages}


def _same_root(word: str) -> list[str]:
    word = word.removesuffix("s")
    return [
        word.removesuffix(ending) + other
        for pair in _DOER_AND_TRADE
        for ending, other in (pair, pair[::-1])
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_ROOT
    ]
