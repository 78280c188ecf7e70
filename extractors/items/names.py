"""Tells a dish's name from a description, and takes its numbers and marks off."""

import re
from functools import cache, lru_cache

from extractors.items.layout import Layout
from extractors.items.vocabulary import (
    CONTROLS,
    LINKING_WORDS,
    OPTIONS,
    PRICE_WORDS,
    TEXTS_REMEMBERED,
    WORD,
    has_only,
)
from gazetteer.folding import fold
from gazetteer.locales import countries, languages

MAX_NAME_CHARS = 120
MAX_LABEL_WORDS = 4
MAX_NAME_WORDS = 9
"""A longer name is cut where its description seems to begin."""
MAX_DESCRIPTION_CHARS = 300

NUMBERING = re.compile(
    r"(?:#?[A-Z]?\d{1,3}[a-z]?(?:[.):](?!\d)| ?[-–](?= |[A-Z]))|[A-Ha-h][.)]|[A-Z] [-–]) ?"
)
_CODE = r"(?:[A-ZÄÖ]{1,3}|\d{1,3}[a-z]?|[A-Z]?[a-z]{1,2}|[Vv]eg)[.*]?"
_BRACKETED_MARKS = re.compile(rf" ?[(\[] ?{_CODE}(?: ?[,+/|] ?{_CODE}| [A-Z]{{1,2}})* ?[)\]]")
_TRAILING_MARKS = re.compile(
    r"(?<=[a-zà-ÿ,)]) ?[A-Z]{1,2}(?: ?[,+/] ?[A-Z]{1,3})+$|(?<=[a-zà-ÿ,)]) (?:[GLM]|VL|VE|GF)$"
)
_QUANTITY = re.compile(r"^\d+(?:[.,]\d+)? ?(?:g|ml|l|cl|dl)\b\.? ?")
_EDGES = " \t-–—·•*+|:;,/_…>~\u200b\ufeff"
_LEADER = re.compile(r"(?:[.…_] ?){3,}")
_SEPARATOR = re.compile(r" [-–—|·•] ")
_SOFT_SEPARATOR = re.compile(r"[,.:;] | \(| / ")
_CAPITALS = re.compile(r"[A-ZÀ-Þ][A-ZÀ-Þ'’& -]{4,}[A-ZÀ-Þ](?=:? [A-ZÀ-Þ]?[a-zß-ÿ])")
_OPEN_END = re.compile(rf"(?:[,&]|\b{languages.any_as_written('items.linking_words')})$")
_NUMBERED_NAME = re.compile(r"[^\W\d_]{4,} (?:\d|[IVX]+)|\d-[^\W\d_]{4,}")
_NEXT_NAME = re.compile(r",? [A-ZÀ-Þ][a-zß-ÿ]{3}")
_LONG_WORD = re.compile(r"[^\W\d_]{3}|[\u2e80-\ud7ff]")
_NOT_NAMES = PRICE_WORDS | CONTROLS


def tidy(text: str) -> str:
    if ".." in text or "…" in text or "_" in text or ". ." in text:
        text = _LEADER.sub(" ", text)
    return " ".join(text.strip(_EDGES).rstrip("([").lstrip(")]").strip(_EDGES).split())


@lru_cache(TEXTS_REMEMBERED)
def without_marks(text: str) -> str:
    """Returns the text without its number on the menu, its weight and its allergens' codes."""
    text = tidy(text)
    numbering = NUMBERING.match(text)
    if numbering:
        text = text[numbering.end() :]
    text = _QUANTITY.sub("", text)
    if "(" in text or "[" in text:
        text = tidy(_BRACKETED_MARKS.sub(" ", text))
    if text[-1:].isupper():
        text = _TRAILING_MARKS.sub("", text)
    return tidy(text).replace(" ,", ",")


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", fold(text)))


@lru_cache(TEXTS_REMEMBERED)
def says_something(text: str) -> bool:
    """Returns whether the text is more than sizes, codes and the words on buttons."""
    return bool(_LONG_WORD.search(text)) and not has_only(_NOT_NAMES, text[:MAX_NAME_CHARS])


def may_be_name(text: str) -> bool:
    """Returns whether the text says something, or is a name such as "Menu 2"."""
    return says_something(text) or bool(_NUMBERED_NAME.fullmatch(text))


def split_name(text: str, emphasis: str = "") -> tuple[str, str]:
    """Returns the name with which the text begins, and the description that follows it."""
    name = without_marks(emphasis)
    if text.startswith(emphasis) and says_something(name) and not emphasis.endswith(":"):
        return name[:MAX_NAME_CHARS], tidy(text[len(emphasis) :])
    text = without_marks(text)
    capitals = _CAPITALS.match(text)
    if capitals and len(text[capitals.end() :].split()) > 2:
        return tidy(capitals[0])[:MAX_NAME_CHARS], tidy(text[capitals.end() :])
    separators = [_SEPARATOR]
    if len(text.split()) > MAX_NAME_WORDS:
        separators.append(_SOFT_SEPARATOR)
    for pattern in separators:
        for separator in pattern.finditer(text):
            name = text[: separator.start()]
            if len(name.split()) > (pattern is _SOFT_SEPARATOR) and says_something(name):
                return tidy(name)[:MAX_NAME_CHARS], tidy(text[separator.start() :].lstrip("."))
    return text[:MAX_NAME_CHARS], ""


def continues(text: str) -> bool:
    """Returns whether the text reads as the rest of the line above it."""
    text = text.lstrip(_EDGES)
    if NUMBERING.match(text):
        return False
    word = WORD.match(text)
    if not word:
        return text.startswith(("(", "&"))
    return text[0].islower() or fold(word[0]) in LINKING_WORDS


def ends_open(text: str) -> bool:
    """Returns whether the text ends with a comma or "with", so that the next line goes on."""
    return bool(_OPEN_END.search(text[-12:]))


def split_at_marks(text: str) -> list[str]:
    """Parts the dishes on one line, where each ends with its allergens' codes."""
    parts = []
    start = 0
    for marks in _BRACKETED_MARKS.finditer(text):
        if _NEXT_NAME.match(text, marks.end()):
            parts.append(text[start : marks.end()])
            start = marks.end()
    return [*parts, text[start:]]


def name_score(layout: Layout, number: int, text: str) -> float:
    """Returns how much the line's text looks like a name. A description scores below 0."""
    score = {"title": 2.0, "detail": -2.5, "group": -1.5}.get(layout.role(number), 0)
    if layout.is_heading(number) or layout.lines[number].element.tag == "dt":
        score += 2
    elif layout.emphasis(number):
        score += 1.5
    if NUMBERING.match(text):
        score += 1.5
    elif continues(text) or (number and ends_open(layout.text(number - 1))):
        score -= 2
    text = without_marks(text)
    separator = _SEPARATOR.search(text) or _CAPITALS.match(text)
    if separator and "|" not in separator[0]:
        text = tidy(text[: separator.end()])
    score += 0.5 * text.isupper() - text.endswith((".", "!", "?"))
    score -= 0.5 * min(3, text.count(",") + text.count(" / ") + text.count("|"))
    return score + 1 - min(2.5, len(text.split()) / 5)


@cache
def _diet_words() -> re.Pattern[str]:
    groups: dict[str, list[str]] = {}
    for word, diet in languages.pairs("items.diets"):
        pattern = re.escape(fold(word)).replace(r"\*", r"\w*").replace(r"\ ", "[ -]?")
        groups.setdefault(diet, []).append(pattern)
    choices = [f"(?P<{diet}>{'|'.join(words)})" for diet, words in groups.items()]
    return re.compile(rf"\b(?:{'|'.join(choices)})\b")


@cache
def _diet_marks(language: str | None, country: str | None) -> dict[str, str]:
    marks: dict[str, str] = {}
    for code in (language, *countries.languages_of(country)[:1]):
        if code:
            marks.update(languages.pairs("items.diet_marks", code))
    return marks


@lru_cache(TEXTS_REMEMBERED)
def _diets_named(text: str) -> frozenset[str]:
    found = frozenset(str(word.lastgroup) for word in _diet_words().finditer(fold(text)))
    if found and OPTIONS.occur_in(text):
        return frozenset()
    return found


def diets(layout: Layout, written: str, section: str = "") -> tuple[str, ...]:
    """Returns the diets that a dish's name, its marks or its section's heading state."""
    found = set(_diets_named(written))
    if not re.search("[&,/]", section):  # "Fish & vegan" has both.
        found |= _diets_named(section)
    meanings = _diet_marks(layout.language, layout.country)
    if not meanings:
        return tuple(sorted(found))
    marked = []
    for marks in (*_BRACKETED_MARKS.findall(written), *_TRAILING_MARKS.findall(tidy(written))):
        letters = re.findall(r"[A-Z]+\*?", marks.upper())
        marked.append({meanings[letter] for letter in letters if letter in meanings})
    if marked:  # A dish and its side each have marks, and a diet must allow both.
        found |= set.intersection(*marked)
    return tuple(sorted(found))
