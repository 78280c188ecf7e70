"""What to do without when not everything can be met: the least important first, never the kind."""

from collections.abc import Iterator
from dataclasses import replace

from search.query.concepts import Concept
from search.query.languages import search_words
from search.query.lexicon import Role
from search.query.parser import Query

RARE = 10**6
_IDLE_WORD, _FACT, _NAME, _KIND, _NEED = range(5)


def loosened(query: Query) -> Iterator[Query]:
    """Without one part, and then without more and more."""
    if not query.required:
        return
    *others, kept = sorted(query.required, key=lambda one: _importance(one, query))
    if kept.is_broad and kept.families == {"shop"}:
        others = [one for one in others if not one.is_plain]  # Just any shop is no answer.
    if kept.is_plain:  # Half a name is another name, unless that half is an everyday word.
        others = [one for one in others if not one.is_plain or (kept.is_rare and not one.is_rare)]
    spare: list[Concept | None] = [*others]
    if query.when:  # None stands for the time.
        spare.insert(sum(one.is_plain for one in others), None)
    for gone in [[one] for one in spare] + [spare[:count] for count in range(2, len(spare) + 1)]:
        typed = tuple(dict.fromkeys(one.typed if one else query.when_typed for one in gone))
        rest = [concept for concept in query.concepts if concept not in gone]
        looser = query.having(rest) if any(gone) else query
        yield replace(looser, when=None if None in gone else query.when, dropped=typed)


def _importance(concept: Concept, query: Query) -> tuple[int, float]:
    position = query.concepts.index(concept)
    kinds = [one for one in query.required if one.kinds and one.role is not Role.TERM]
    if concept.fact:
        return _FACT, concept.fact.stated - position / 100
    if concept not in kinds:
        return (
            _IDLE_WORD if kinds else _NAME,
            RARE if concept.is_plain and concept.rank is None else concept.rank or 0,
        )
    if concept.role is Role.NEED and " " in concept.typed:
        return _NEED, position
    # Of two kinds the last is the head, as in "museum cafe", unless a word parts them.
    together = (kinds[0].typed + kinds[-1].typed) in query.text.replace(" ", "").replace("-", "")
    head_last = together and not search_words(query.language, "query").get("head_first")
    return _KIND, (position if head_last else -position) - 10 * (concept.role is Role.NEED)
