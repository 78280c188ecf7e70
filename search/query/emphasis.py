"""Tells which of a sentence's kinds is asked for, and which are only mentioned on the way."""

from search.query.clause_making import is_chance_stem
from search.query.lexicon import Role
from search.query.phrases import KIND_ROLES, phrases_in
from search.query.reading import Reading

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
        is_chance = is_chance_stem(phrase, sentence.languages)
        lead = range(max(previous_stop, start - MAX_WORDS_AFTER_WANT), start + 1)
        is_asked = not (is_chance or wants.isdisjoint(lead))
        is_own = start in owners and phrase.role is Role.KIND
        rated[sentence.excerpt(phrase.positions)] = is_asked - is_own - is_chance
        if not is_chance:
            previous_stop = start + 1  # A need's other words may lie beyond the next kind.
    return rated
