"""Reads a number in digits or in words: "1,5", "1/4", "twenty five", "fünfhundert"."""

import re
from functools import cache, lru_cache

from gazetteer.locales import languages
from search.query.scanner import Scanner, grouped

MAX_NUMBER_WORD_CHARS = 32
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_DECIMAL = re.compile(r"[0-9]{1,6}(?:[.,][0-9]{1,2})?")
_FRACTION = re.compile(r"([1-3])[/⁄]([2-4])")
_LAST_THREE_DIGITS = re.compile(r"[0-9]00")


def has_number(scanner: Scanner) -> bool:
    """Tells whether there is a number anywhere in the sentence."""
    for text in scanner.texts:
        if text[:1].isdigit() or _word_value(text, scanner.language) is not None:
            return True
    return False


def take_number(scanner: Scanner) -> float | None:
    """Takes a number. An article that may stand for one is taken only before another number."""
    number = _in_digits(scanner)
    if number is None:
        number = _in_words(scanner)
    if number is not None and scanner.take("amounts.and_a_half"):
        return number + 0.5
    return number


def _in_digits(scanner: Scanner) -> float | None:
    if found := scanner.match(_THOUSANDS):
        return float(re.sub("[.,]", "", found[0]))
    if found := scanner.match(_FRACTION):
        return int(found[1]) / int(found[2])
    found = scanner.match(_DECIMAL)
    if not found:
        return None
    number = float(found[0].replace(",", "."))
    start = scanner.pieces[scanner.at - 1].start
    if scanner.sentence.text[: start + 1].split()[-1][:-1] == "." and found[0].isdigit():
        return float(f"0.{found[0]}")  # ".5 miles"
    if len(found[0]) == 1 and (rest := scanner.match(_LAST_THREE_DIGITS)):  # "1 500 m"
        return number * 1000 + int(rest[0])
    if fraction := scanner.match(_FRACTION):
        return number + int(fraction[1]) / int(fraction[2])
    return number


def _in_words(scanner: Scanner) -> float | None:
    start = scanner.at
    has_article = scanner.take("amounts.articles")
    if has_article and _word_value(scanner.next, scanner.language) is None:
        scanner.at = start
        return None
    total = _word_value(scanner.next, scanner.language)
    if total is None:
        return None
    scanner.at += 1
    while True:
        end = scanner.at
        scanner.take("amounts.number_joints")
        part = _word_value(scanner.next, scanner.language)
        joined = part and _joined(total, part)
        if not joined:
            scanner.at = end
            return total
        total = joined
        scanner.at += 1


def _joined(first: float, second: float) -> float | None:
    """Returns what two numbers make together, if they can follow one another."""
    if second in (100, 1000, 0.25) and 1 <= first < max(second, 4):
        return first * second
    for power in (1000, 100, 10):
        if first % power == 0 and 1 <= second < power:
            return first + second
    return None


@lru_cache(maxsize=4096)
def _word_value(word: str, language: str) -> float | None:
    """Returns the value of a word that may be a compound, as "fünfundzwanzig" is."""
    known = _number_words(language)
    if word in known or len(word) > MAX_NUMBER_WORD_CHARS:
        return known.get(word)
    for cut in range(len(word) - 2, 1, -1):
        first = _word_value(word[:cut], language)
        last = known.get(word[cut:])
        if first and last and (joined := _joined(first, last)):
            return joined
        for joint in _joints(language):
            units = word[:cut].endswith(joint) and known.get(word[: cut - len(joint)])
            if units and last and units < 10 < last:
                return _joined(last, units)
    return None


@cache
def _number_words(language: str) -> dict[str, float]:
    return {word: float(value) for word, value in grouped("amounts.numbers", language).items()}


@cache
def _joints(language: str) -> frozenset[str]:
    return languages.words("amounts.number_joints", language)
