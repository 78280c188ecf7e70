"""Cuts typed words into phrases that do not overlap, each with its likeliest meanings."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from gazetteer.locales import languages as language_files
from search.query.lexicon import Occurrence, Role, Sense, lexicon
from search.query.reference import word_rank
from search.query.sentence import TypedWord, is_small

MOST_WORDS = 24
SHORTEST_PART, SHORTEST_LONE_PART, LONGEST_COMPOUND = 3, 5, 40
"""Short words turn up inside longer ones by chance: "bar" in "barber", "park" in "parka"."""
_JOINTS = ("", *sorted(language_files.words("query.compound_joints"), key=len))
KIND_ROLES = (Role.KIND, Role.PRESET, Role.GOODS, Role.NEED, Role.TERM)


@dataclass(frozen=True, slots=True)
class Phrase:
    positions: tuple[int, ...]
    words: tuple[str, ...]
    meanings: tuple[Sense, ...] = ()
    """The likeliest first. None for a word that is unknown, and so may be a name."""
    language: str | None = None
    exact: bool = True
    is_part: bool = False
    """Of a compound."""

    @property
    def role(self) -> Role | None:
        return self.meanings[0].role if self.meanings else None

    def meaning(self, *roles: Role) -> list[str]:
        return list(dict.fromkeys(one.meaning for one in self.meanings if one.role in roles))

    def read_as(self, *roles: Role) -> "Phrase":
        return replace(self, meanings=tuple(one for one in self.meanings if one.role in roles))


def excerpt(text: str, tokens: Sequence[TypedWord], positions: Collection[int]) -> str:
    """Those words as they were typed, with what stands between neighbours."""
    pieces = [
        (text[tokens[at - 1].end : tokens[at].start] if at - 1 in positions else " ")
        + text[tokens[at].start : tokens[at].end]
        for at in positions
        if at - 1 not in positions or tokens[at - 1].start != tokens[at].start
    ]
    return "".join(pieces).strip()


@lru_cache(maxsize=2000)
def find_phrases(
    typed: tuple[str, ...], languages: tuple[str, ...], halves: bool = False
) -> tuple[Phrase, ...]:
    """In order, without the small words between them."""
    by_positions = defaultdict(list)
    for language in languages:
        for found in lexicon(language).occurrences(typed):
            by_positions[found.positions].append(found)
    candidates = [_phrase(found, typed, languages) for found in by_positions.values()]
    facts = {at for one in candidates if one.role is Role.FACT for at in one.positions}
    # "Gay bar" is a preset, but as a fact and a kind it also finds the pubs.
    candidates = [
        one
        for one in candidates
        if one.role not in (Role.PRESET, Role.TERM) or facts.isdisjoint(one.positions)
    ]
    chosen: list[Phrase] = []
    doubtful = []
    free = set(range(len(typed)))
    for phrase in sorted(candidates, key=lambda one: _precedence(one, languages)):
        if len(phrase.words) == 1 and is_small(phrase.words[0], languages):
            doubtful.append(phrase)
        elif free.issuperset(phrase.positions):
            chosen.append(phrase)
            free.difference_update(phrase.positions)
    for at in sorted(free):
        if not is_small(typed[at], languages):
            parts = _parts(at, typed[at], languages)
            is_parted = parts and (halves or all(part.meanings for part in parts))
            chosen += parts if is_parted else [Phrase((at,), (typed[at],))]
    if not any(phrase.role in (None, *KIND_ROLES) for phrase in chosen):
        # "Is" is ice cream in Danish, but only where nothing else is asked for.
        chosen += [p for p in doubtful if p.role in KIND_ROLES and p.positions[0] in free][-1:]
    return tuple(sorted(chosen, key=lambda phrase: phrase.positions[0]))


def _phrase(found: list[Occurrence], typed: Sequence[str], languages: Sequence[str]) -> Phrase:
    def doubt(one: Occurrence) -> tuple[bool, bool, bool, Role, int]:
        """The user's own language comes first: in English "glass" is no ice cream."""
        is_loose, is_foreign = one.entry.role is Role.TERM, one.language != languages[0]
        return is_loose, not one.exact, is_foreign, one.entry.role, languages.index(one.language)

    found.sort(key=doubt)
    best = found[0]
    # Another language's meaning counts only if it is of another sort: "gift" is not also poison.
    meanings = [
        one.entry
        for one in found
        if one.exact == best.exact
        and (one.language == best.language or one.entry.role is not best.entry.role)
    ]
    said = tuple(typed[at] for at in best.positions)
    return Phrase(best.positions, said, tuple(meanings), best.language, best.exact)


def _precedence(phrase: Phrase, languages: Sequence[str]) -> tuple[float, int, bool, int, int]:
    """The phrase that accounts for most. Of two that are as long, the later has the head word."""
    telling = sum(not is_small(word, languages) for word in phrase.words)
    # A filler gives way to a phrase that shares a word with it: "I need" to "need caffeine".
    weight = telling - 0.5 * (phrase.role in (Role.FILLER, Role.PADDING, Role.TERM))
    return -weight, -len(phrase.words), not phrase.exact, phrase.role or 0, -phrase.positions[0]


def _parts(at: int, word: str, languages: tuple[str, ...]) -> list[Phrase]:
    """A compound as its two parts: "vegaani" and "lounas". One of them may be unknown."""
    splits = [
        (sum(len(one.words[0]) * _trust(one) for one in pair), len(pair[1].words[0]), pair)
        for language in languages
        for pair in _splits(at, word, language, languages)
    ]
    return list(max(splits, key=lambda split: split[:2])[2]) if splits else []


def _splits(
    at: int, word: str, language: str, languages: tuple[str, ...]
) -> Iterator[tuple[Phrase, Phrase]]:
    if len(word) > LONGEST_COMPOUND or not word.isalpha():
        return
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        head = _part(at, word[cut:], (language,))
        starts = (word[:cut].removesuffix(joint) for joint in _JOINTS if word[:cut].endswith(joint))
        firsts = [_part(at, start, languages) for start in starts if len(start) >= SHORTEST_PART]
        first = max(firsts, key=_trust)
        known = [part for part in (first, head) if part.meanings]
        if not any(part.role in (*KIND_ROLES, Role.FACT) for part in known):
            continue
        other = head if known[0] is first else first
        is_sure = len(known[0].words[0]) >= SHORTEST_LONE_PART - (known[0] is head)
        if len(known) == 2 or (is_sure and word_rank(other.words[0], languages) is not None):
            yield first, head


def _part(at: int, word: str, languages: Sequence[str]) -> Phrase:
    for language in languages:
        entries = [
            entry
            for entry in lexicon(language).entries(word)
            if entry.role not in (Role.FILLER, Role.TERM)
            and (entry.words[0] == word or len(word) >= SHORTEST_LONE_PART)
        ]
        if entries:
            entries.sort(key=lambda entry: (entry.words[0] != word, entry.role))
            return Phrase(
                (at,), (word,), tuple(entries), language, entries[0].words[0] == word, True
            )
    return Phrase((at,), (word,), is_part=True)


def _trust(part: Phrase) -> float:
    return 0 if not part.meanings else 1 if part.exact else 0.8
