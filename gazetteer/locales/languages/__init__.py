"""Reads the word lists of each language from the files here. A key looks like "hours.closed"."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from gazetteer.folding import fold

FOLDER = Path(__file__).parent
REFERENCE = "en"
"""Its file has every key, and says what each is for."""
CODES = tuple(
    sorted((path.stem for path in FOLDER.glob("*.toml")), key=lambda c: (c != REFERENCE, c))
)
_HEADER = re.compile(r"^(?=\[(\w+)[.\]])", re.MULTILINE)


@cache
def table(language: str, name: str) -> dict[str, Any]:
    """Returns one table of a language's file, or an empty one. The rest is not parsed."""
    if language not in CODES:
        return {}
    pieces = _HEADER.split((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    sections = zip(pieces[1::2], pieces[2::2], strict=True)
    text = "".join(body for table_name, body in sections if table_name == name)
    return dict(tomllib.loads(text).get(name, {}))


def values(key: str, language: str | None = None) -> dict[str, Any]:
    """Returns a key's value in one language or in all. A misspelt key raises KeyError."""
    name, _, field = key.partition(".")
    if field not in table(REFERENCE, name):
        raise KeyError(key)
    codes = [language] if language else CODES
    found = {}
    for code in codes:
        value = table(code, name).get(field)
        if value:
            found[code] = value
    return found


def phrases(key: str, language: str | None = None) -> tuple[str, ...]:
    """Returns the items of a list as they are written, in one language or in all."""
    items = []
    for text in values(key, language).values():
        items += listed(text)
    return tuple(items)


def words(key: str, language: str | None = None) -> frozenset[str]:
    """Returns the items of a list without case or accents."""
    return frozenset(map(fold, phrases(key, language)))


def pairs(key: str, language: str | None = None) -> list[tuple[str, str]]:
    """Returns the items of a list whose items have two parts, such as "kadulla>katu"."""
    found = []
    for item in phrases(key, language):
        first, _, second = item.partition(">")
        found.append((first, second))
    return found


def short_forms(key: str) -> dict[str, str]:
    """Reads groups such as "st street, rd road", and gives each word the first of its group."""
    found = {}
    for group in phrases(key):
        forms = fold(group).split()
        found.update(dict.fromkeys(forms, forms[0]))
    return found


def any_as_written(key: str, language: str | None = None) -> str:
    """Returns a regular expression for `phrases`, with their case and accents."""
    longest_first = sorted(set(phrases(key, language)), key=lambda word: (-len(word), word))
    return "(?:{})".format("|".join(map(re.escape, longest_first)))


def any_of(key: str) -> str:
    """Returns a regular expression for `words`. A final * is any ending, a space any separator."""
    longest_first = sorted(words(key), key=lambda word: (-len(word), word))
    choices = "|".join(map(re.escape, longest_first))
    return "(?:{})".format(choices.replace(r"\*", r"\w*").replace(r"\ ", r"[\W_]?"))


def listed(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]
