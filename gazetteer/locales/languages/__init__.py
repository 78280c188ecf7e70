"""The words of each language, from the files here. A key is named as in "hours.closed"."""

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
    """One table, empty if the language has none. The rest of the file is not parsed."""
    if language not in CODES:
        return {}
    pieces = _HEADER.split((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    sections = zip(pieces[1::2], pieces[2::2], strict=True)
    return dict(tomllib.loads("".join(t for n, t in sections if n == name)).get(name, {}))


def values(key: str, language: str | None = None) -> dict[str, Any]:
    """What each language, or the one named, gives for a key. A misspelt key is a KeyError."""
    name, _, field = key.partition(".")
    if field not in table(REFERENCE, name):
        raise KeyError(key)
    codes = [language] if language else CODES
    return {code: value for code in codes if (value := table(code, name).get(field))}


def phrases(key: str, language: str | None = None) -> tuple[str, ...]:
    """A list as it is written, in one language or in all."""
    return tuple(item for text in values(key, language).values() for item in listed(text))


def words(key: str, language: str | None = None) -> frozenset[str]:
    """A list without case or accents."""
    return frozenset(map(fold, phrases(key, language)))


def pairs(key: str, language: str | None = None) -> list[tuple[str, str]]:
    """A list whose items have two parts, as "kadulla>katu" has."""
    return [(a, b) for a, _, b in (item.partition(">") for item in phrases(key, language))]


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
    """A regular expression for `words`. A final * is any ending, and a space any separator."""
    longest_first = sorted(words(key), key=lambda word: (-len(word), word))
    choices = "|".join(map(re.escape, longest_first))
    return "(?:{})".format(choices.replace(r"\*", r"\w*").replace(r"\ ", r"[\W_]?"))


def listed(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]
