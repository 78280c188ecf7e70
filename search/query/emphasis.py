"""Tells which of a sentence's kinds is asked for, and which are only mentioned on the way."""

from search.query.concepts import MIN_RARE_RANK
from search.query.lexicon import Role
from search.query.phrases import KIND_ROLES, Phrase, phrases_in
from search.query.reading import Reading
from search.query.reference import word_rank
from search.query.sentence import Sentence

MAX_WORDS_AFTER_WANT = 4


def emphases(reading: Reading) -> dict[str, int]:
    """Rates each kind by its typed words. In "my train is late and I need a pint", the pint wins.

    A kind gains if words such as "I need" lead it. It loses if it is the speaker's own, or only
    shares a stem with an everyday word.
    """
    sentence = reading.sentence
    wants = {found.stop for found in sentence.find("wants")}
    owners = {found.stop for found in sentence.find("possessives")}
    rated = {}
    previous_stop = 0
    for phrase in phrases_in(reading.spans):
        if phrase.role not in KIND_ROLES or phrase.role is Role.TERM:
            continue
        start = phrase.positions[0]
        is_chance = _is_chance_stem(phrase, sentence)
        lead = range(max(previous_stop, start - MAX_WORDS_AFTER_WANT), start + 1)
        is_asked = not (is_chance or wants.isdisjoint(lead))
        is_own = start in owners and phrase.role is Role.KIND
        rated[sentence.excerpt(phrase.positions)] = is_asked - is_own - is_chance
        if not is_chance:
            previous_stop = phrase.positions[-1] + 1
    return rated


def _is_chance_stem(phrase: Phrase, sentence: Sentence) -> bool:
    """Returns True for "happen", which is no happening, and False for "flowers"."""
    if phrase.exact or len(phrase.words) > 1:
        return False
    [typed], [listed, *_] = phrase.words, phrase.meanings[0].words
    rank = word_rank(typed, sentence.languages)
    return rank is not None and rank < MIN_RARE_RANK and not typed.startswith(listed)
