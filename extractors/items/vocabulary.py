"""The words by which items are read, from the language files and from Babel."""

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale

from gazetteer.folding import fold
from gazetteer.locales import languages

LANGUAGES = tuple(languages.values("items.lunch"))
_WORD_START = re.compile(r"\b[a-z]{1,4}")
WORD = re.compile(r"[^\W\d_]+")
TEXTS_REMEMBERED = 512
"""A line is judged several times while its page is read, so the last answers are kept."""
MAX_PHRASE_CHARS = 24
MIN_FOOD_SHARE = 0.2
"""A list is taken for a menu if this share of its lines name food or drink."""
MIN_FULL_WEEKDAY_CHARS = 5


class Phrases:
    """A list of whole words and phrases, of which a final * stands for any ending."""

    def __init__(self, key: str) -> None:
        self._pattern = re.compile(rf"\b{languages.any_of(key)}\b")
        self._at_end = re.compile(rf"{self._pattern.pattern}\W*$")
        self._starts = set()
        for phrase in languages.words(key):
            self._starts.add(phrase.split()[0].rstrip("*")[:4])

    def occur_in(self, text: str) -> bool:
        folded = fold(text)
        return self._may_occur(folded) and bool(self._pattern.search(folded))

    def are_all_of(self, text: str) -> bool:
        return bool(self._pattern.fullmatch(fold(text)))

    def end(self, text: str) -> bool:
        """Returns whether the text ends with one of the phrases."""
        folded = fold(text[-MAX_PHRASE_CHARS:])
        return self._may_occur(folded) and bool(self._at_end.search(folded))

    def _may_occur(self, folded: str) -> bool:
        """Looks only at how each word starts, which is several times as quick as the pattern."""
        return not self._starts.isdisjoint(_WORD_START.findall(folded))


def _parts(*keys: str) -> re.Pattern[str]:
    """Returns a pattern for folded text that finds the words inside other words too."""
    by_letter: dict[str, list[str]] = {}
    for key in keys:
        for word in languages.words(key):
            ending = re.escape(word[1:].rstrip("*")).replace(r"\ ", r"[\W_]?")
            by_letter.setdefault(word[0], []).append(ending)
    # Grouped by their first letters, hundreds of words are tried ten times as fast.
    groups = [f"{letter}(?:{'|'.join(sorted(endings))})" for letter, endings in by_letter.items()]
    return re.compile("|".join(groups))


LUNCH = _parts("items.lunch")
FOOD = _parts("items.foods", "items.soups")
SOUP = _parts("items.soups")
COURSE = _parts("items.courses", "items.side_courses")
SIDE_COURSE = _parts("items.side_courses")
PRICE_PAGE = _parts("links.prices", "links.menu")
PRICE_LABEL = re.compile(rf"{languages.any_of('items.price_labels')}\b")
EXTRAS = Phrases("items.extras")
NOTES = Phrases("items.notes")
EVENTS = Phrases("items.events")
PRESENTERS = Phrases("items.presenters")
NOT_EVENTS = Phrases("items.not_events")
DEADLINES = Phrases("items.deadlines")
EVERY = Phrases("items.every")
WHOLE_WEEK = Phrases("items.whole_week")
OPTIONS = Phrases("items.options")
PRICE_WORDS = languages.words("items.price_words")
LINKING_WORDS = languages.words("items.linking_words")
COUNTERS = languages.words("items.counters")
CONTROLS = languages.words("items.controls")


def has_only(words: frozenset[str], text: str) -> bool:
    """Returns whether the text has no word but these."""
    return words.issuperset(WORD.findall(fold(text)))


def food_share(texts: list[str], sample: int = 24) -> float:
    """Returns the share of the texts that name food or drink, judged by an even sample."""
    chosen = texts[:: len(texts) // sample + 1]
    count = 0
    for text in chosen:
        count += bool(FOOD.search(fold(text[:120])))
    return count / max(len(chosen), 1)


def _spellings(name: str) -> set[str]:
    plain = name.lower().rstrip(".")
    return {plain, fold(plain)}


def _calendar_names(language: str, unit: str) -> Iterator[tuple[str, int]]:
    """Yields each name of the "months" or "days", long and short, with its number."""
    names = getattr(Locale.parse(language), unit)
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in names[context][width].items():
                for spelling in _spellings(name):
                    if spelling.isalpha() and len(spelling) > 1:
                        yield spelling, number


@cache
def months(language: str | None = None) -> dict[str, int]:
    """Returns each month's number by its name in lower case, in all languages.

    A name that is a common word elsewhere is given only for its own language.
    """
    numbers: dict[str, int] = {}
    for code in LANGUAGES:
        numbers.update(_calendar_names(code, "months"))
    for name in languages.words("items.ambiguous_months"):
        numbers.pop(name, None)
    if language in LANGUAGES:
        numbers.update(_calendar_names(language, "months"))
    return numbers


@cache
def weekdays() -> dict[str, frozenset[int]]:
    """Returns the days that each name may mean. "So" is Sunday in German and Saturday in Czech."""
    days: dict[str, frozenset[int]] = {}
    for code in LANGUAGES:
        names = list(_calendar_names(code, "days"))
        for number, group in enumerate(languages.phrases("hours.days", code)):
            for name in group.split():
                names += [(spelling, number) for spelling in _spellings(name)]
        for name, number in names:
            if len(name) > 1:
                days[name] = days.get(name, frozenset()) | {number}
    return days
