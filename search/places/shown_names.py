"""Chooses which of a place's names the user is shown."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from django.core.signals import request_finished
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase

from gazetteer.locales.countries import languages_of
from search.models import Listing
from search.query.languages import preferred_languages

_LATIN_LETTER = re.compile("[A-Za-z]")
name_language: ContextVar[str] = ContextVar("name_language", default="")
"""It is empty outside a request, and for a client that names no language."""


class SpokenLanguageMiddleware:
    """Notes the user's language, which may be one that the pages are not translated into."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        name_language.set(next(iter(preferred_languages(request)), ""))
        return self._get_response(request)


@receiver(request_finished)
def _forget_language(**_details: Any) -> None:
    """A stream is written after the middleware has returned, so the language lasts until here."""
    name_language.set("")


def shown_name(listing: Listing) -> str:
    """Returns the name in the user's language, or else one that a visitor can read."""
    translations: dict[str, str] | None = listing.translated_names
    language = name_language.get()
    if not (translations and language):
        return listing.name
    if language in translations:
        return translations[language]
    if _LATIN_LETTER.search(listing.name) or language in languages_of(listing.country_code):
        return listing.name
    return translations.get("en", listing.name)
