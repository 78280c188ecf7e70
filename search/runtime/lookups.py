"""`iexact` and `icontains` for every alphabet, in place of Django's own.

SQLite knows only the cases of A to Z, and so does PostgreSQL in the C locale. These spell out each
letter's cases in a pattern: "tö" is sought as "[Tt][Öö]".
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from django.db.models import CharField, Lookup, TextField


class _InAnyCase(Lookup[str]):
    glob: str
    regex: str

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, parameters = self.process_lhs(compiler, connection)
        pattern = _pattern(self.rhs, lambda sign: f"[{sign}]" if sign in "*?[" else sign)
        return f"{column} GLOB %s", [*parameters, self.glob.format(pattern)]

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} ~ %s", [*parameters, self.regex.format(_pattern(self.rhs, re.escape))]


class IExact(_InAnyCase):
    lookup_name, glob, regex = "iexact", "{}", "^{}$"


class IContains(_InAnyCase):
    lookup_name, glob, regex = "icontains", "*{}*", "{}"


def register_lookups() -> None:
    for field in (CharField, TextField):
        field.register_lookup(IExact)
        field.register_lookup(IContains)


def _pattern(text: str, escape: Callable[[str], str]) -> str:
    signs = unicodedata.normalize("NFC", text.replace("\0", "\N{REPLACEMENT CHARACTER}"))
    return "".join(f"[{cases}]" if (cases := _cases(sign))[1:] else escape(sign) for sign in signs)


def _cases(sign: str) -> str:
    # Greek's sigma has another lower case at the end of a word.
    forms = {sign, sign.upper(), sign.lower(), sign.casefold(), f"A{sign}".lower()[1:]}
    return "".join(sorted(form for form in forms if len(form) == 1))
