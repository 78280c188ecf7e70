"""What differs by language, read from languages.toml."""

import tomllib
from functools import cache
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
QUERY_PHRASES: dict[str, list[str]] = _DATA["queries"]


@cache
def query_languages(country_code: str | None) -> tuple[str, ...]:
    """A query names no language, so it is stemmed in each one that is likely where it is asked."""
    return tuple(dict.fromkeys(["en", *_DATA["countries"].get(country_code, "").split()]))


def text_languages(country_code: str | None, declared: str | None) -> tuple[str, ...]:
    """Many pages declare English whatever they are written in, so the main language counts too."""
    likely = query_languages(country_code)
    main = _DATA["countries"].get(country_code, "en").split()[0]
    return tuple(language for language in likely if language in ("en", main, declared))
