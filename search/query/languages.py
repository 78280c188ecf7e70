"""Which languages a query or a text may be in, and each one's words for searching."""

from collections.abc import Iterable
from functools import cache

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from gazetteer.locales import languages
from gazetteer.locales.countries import languages_of
from search.query.reference import preset_languages

QUERY_LANGUAGES = tuple(languages.values("text.lists_every_kind"))
"""These languages' files have all the words for searching. The others rely on the presets."""
_ALIASES = {"nb": "no", "nn": "no", "bs": "hr"}


def preferred_languages(request: HttpRequest) -> list[str]:
    """Returns the codes of the language chosen on the page, and then of the browser's."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    tags = [chosen, *(tag for tag, _quality in accepted)]
    return [language_code(tag) for tag in tags if tag[:1].isalpha()]


def spoken_language(request: HttpRequest) -> str:
    """Returns the first of the user's languages that is understood."""
    return understood_language(preferred_languages(request)) or "en"


def understood_language(preferred: Iterable[str]) -> str | None:
    """Returns the first of some language tags that has words for searching."""
    for code in map(language_code, preferred):
        if code in preset_languages():
            return code
    return None


def language_code(tag: str) -> str:
    code = tag.partition("-")[0].lower()
    return _ALIASES.get(code, code)


@cache
def query_languages(country_code: str | None, spoken: str = "en") -> tuple[str, ...]:
    """A query names no language. It may be the user's, one of the country's, or English."""
    return tuple(dict.fromkeys([spoken, *languages_of(country_code), "en"]))


@cache
def text_languages(country_code: str | None, declared: str | None) -> tuple[str, ...]:
    """Many pages declare English whatever they are written in, so the main language counts too."""
    main = languages_of(country_code)[:1]
    return tuple(one for one in query_languages(country_code) if one in ("en", *main, declared))


def search_words(language: str, table: str) -> dict[str, str]:
    """Returns a language's table of kinds, goods, needs, facts or query words."""
    return languages.table(language, table)
