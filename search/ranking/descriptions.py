"""Finds the lines of a site's text that say what its place is."""

import re
from functools import lru_cache
from typing import NamedTuple

from extractors.prices import PRICE
from extractors.terms import words
from gazetteer.folding import fold
from gazetteer.locales import languages
from search.models import LINKS_MARK
from search.query.recognition import kind_words

MAX_READ_CHARS = 8_000
"""A site says what it is early, or not at all."""
LINE_BREAK = " · "
MIN_WORDS = 4
MIN_WORDS_BESIDE_NAME = 3
MIN_SENTENCE_WORDS = 6
FULL_WORDS = 10
MAX_DIGIT_SHARE = 0.08
MIN_LOWER_CASE_SHARE = 0.25
"""A row of links has a capital in nearly every word."""
OPENING_CHARS = 160
"""A line is judged by as much of it as a snippet shows."""
MIN_KIND_CHARS = 5
"""A kind's word this long is also found at the end of a compound."""

SUMMARY_SCORE = 2.5
"""The first passage is the page's own summary, if it is one line."""
NAME_SCORE = 1.5
KIND_SCORE = 1.5
LENGTH_SCORE = 1.0
LATENESS_COST = 1.5
MIN_SCORE = 2.0

_NOTICE = re.compile(rf"[©@{{}}<>]|://|\b{languages.any_of('prose.notices')}\b")


class Description(NamedTuple):
    passage: int
    text: str


def find_description(passages: str, name: str) -> Description | None:
    """Returns the line that best describes the named place, or None if none does."""
    return _best_line(passages[:MAX_READ_CHARS], name)


@lru_cache(maxsize=512)
def _best_line(passages: str, name: str) -> Description | None:
    name_words = frozenset(words(name))
    best, best_score = None, MIN_SCORE
    position = 0
    for number, passage in enumerate(passages.split("\n")):
        lines = [] if passage.startswith(LINKS_MARK) else passage.split(LINE_BREAK)
        for line in lines:
            is_summary = number == 0 and len(lines) == 1
            if is_prose(line, is_summary):
                score = _score(line, name_words, is_summary)
                score -= LATENESS_COST * position / MAX_READ_CHARS
                if score > best_score:
                    best, best_score = Description(number, line.strip()), score
            position += len(line)
    return best


def is_prose(line: str, may_be_title: bool = False) -> bool:
    """Returns whether the line is a sentence, and no navigation, notice, date or price."""
    opening = line[:OPENING_CHARS]
    typed = [word for word in opening.split() if word[0].isalpha()]
    if len(typed) < MIN_WORDS - may_be_title:
        return False
    capitalised = sum(word[0].isupper() for word in typed)
    if not may_be_title and capitalised > (1 - MIN_LOWER_CASE_SHARE) * len(typed):
        return False
    if sum(map(str.isdigit, opening)) > MAX_DIGIT_SHARE * len(opening):
        return False
    return not (_NOTICE.search(fold(opening)) or PRICE.search(opening))


def _score(line: str, name_words: frozenset[str], is_summary: bool) -> float:
    line_words = words(line[:OPENING_CHARS])
    others = [word for word in line_words if word not in name_words]
    if len(others) < MIN_WORDS_BESIDE_NAME:
        return 0
    own_words = name_words - kind_words() or name_words
    has_name = 2 * len(own_words.intersection(line_words)) > len(own_words)
    is_sentence = line[0].isupper() and len(others) >= MIN_SENTENCE_WORDS
    if not (is_summary or (has_name and is_sentence)):
        return 0  # It is as likely to tell of a dish or a guest artist.
    score = LENGTH_SCORE * min(len(others) / FULL_WORDS, 1)
    score += SUMMARY_SCORE * is_summary + NAME_SCORE * has_name
    return score + KIND_SCORE * any(map(_names_kind, others))


def _names_kind(word: str) -> bool:
    kinds = kind_words()
    for start in range(1, len(word) - MIN_KIND_CHARS + 1):
        if word[start:] in kinds:
            return True
    return word in kinds
