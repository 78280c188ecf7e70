"""`iexact` and `icontains` for every alphabet, in place of Django's own.

SQLite knows only the cases of A to Z, and so does PostgreSQL in the C locale. These spell out each
letter's cases in a pattern: "tö" is sought as "[Tt][Öö]".
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from django.db.models import CharField, Lookup, TextField


class _CaseInsensitive(Lookup[str]):
    glob: str
    regex: str

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, parameters = self.process_lhs(compiler, connection)
        pattern = _pattern(self.rhs, _escape_for_glob)
        return f"{column} GLOB %s", [*parameters, self.glob.format(pattern)]

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} ~ %s", [*parameters, self.regex.format(_pattern(self.rhs, re.escape))]


class IExact(_CaseInsensitive):
    lookup_name, glob, regex = "iexact", "{}", "^{}$"


class IContains(_CaseInsensitive):
    lookup_name, glob, regex = "icontains", "*{}*", "{}"


def register_lookups() -> None:
    for field in (CharField, TextField):
        field.register_lookup(IExact)
        field.register_lookup(IContains)


def _escape_for_glob(character: str) -> str:
    if character in "*?[":
        return f"[{character}]"
    return character


def _pattern(text: str, escape: Callable[[str], str]) -> str:
    parts = []
    for character in unicodedata.normalize("NFC", text.replace("\0", "\N{REPLACEMENT CHARACTER}")):
        cases = _cases(character)
        if len(cases) > 1:
            parts.append(f"[{cases}]")
        else:
            parts.append(escape(character))
    return "".join(parts)


def _cases(character: str) -> str:
    # Greek's sigma has another lower case at the end of a word.
    forms = {
        character,
        character.upper(),
        character.lower(),
        character.casefold(),
        f"A{character}".lower()[1:],
    }
    return "".join(sorted(form for form in forms if len(form) == 1))
