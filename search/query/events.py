"""Recognises a question about events, which is often all small words: "what's on tonight"."""

from collections.abc import Iterator

from search.query.concepts import meaning_concept, ranked_kinds
from search.query.lexicon import Role, grammar_phrases
from search.query.sentence import Sentence
from search.query.spans import Span
from search.query.times import find_times


def find_events(sentence: Sentence) -> Iterator[Span]:
    """A time may stand inside the phrase: "was ist heute los". Only a place may follow it."""
    phrases = grammar_phrases("events", sentence.languages)
    if phrases.keys().isdisjoint(sentence.words):
        return
    timely: set[int] = set()
    for span in find_times(sentence):
        timely.update(span.positions)
    place_starts: set[int] = set()
    for name in ("near", "within", "fillers"):
        place_starts.update(found.start for found in sentence.find(name))

    for start, word in enumerate(sentence.words):
        for phrase in phrases.get(word, ()):
            positions = _positions(sentence, phrase, start, timely)
            if not positions:
                continue
            later = range(positions[-1] + 1, len(sentence.words))
            following = [at for at in later if at not in timely][:1]
            is_asked = timely or sentence.small.issuperset(positions)
            if is_asked and place_starts.issuperset(following):
                typed, kinds = sentence.excerpt(positions), ranked_kinds("events")
                concept = meaning_concept(typed, Role.KIND, kinds, sentence.languages)
                yield Span(positions, concept, ("question_about_events",))


def _positions(
    sentence: Sentence, phrase: tuple[str, ...], start: int, timely: set[int]
) -> tuple[int, ...]:
    """Returns where the phrase stands, if it does. A time keeps its own words: "on Friday"."""
    left = list(phrase)
    positions = []
    for at in range(start, len(sentence.words)):
        if sentence.words[at] == left[0]:
            del left[0]
            if at not in timely:
                positions.append(at)
        elif at not in timely:
            break
        if not left:
            return tuple(positions)
    return ()
