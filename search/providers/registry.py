"""Chooses the providers that a search asks."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from gazetteer.lookup import FICTIONAL_COUNTRY
from search.providers.archive import ArchiveProvider
from search.providers.base import Provider, Question
from search.providers.brave import BraveProvider
from search.providers.ddgs import DdgsProvider
from search.providers.sample import SampleProvider
from search.providers.searxng import SearxngProvider

PROVIDERS: dict[str, type[Provider]] = {
    kind.name: kind for kind in (SearxngProvider, BraveProvider, DdgsProvider, ArchiveProvider)
}
NONE = "none"
"""With this in MOPSI_PROVIDERS, only known places are searched."""


def configured_providers(question: Question | None = None) -> list[Provider]:
    """Returns the providers to ask. Wrong settings raise ImproperlyConfigured."""
    if question and question.country_code == FICTIONAL_COUNTRY:
        return [SampleProvider()]
    if settings.MOPSI_PROVIDERS == [NONE]:
        return []
    if settings.MOPSI_PROVIDERS:
        return [_create_provider(name) for name in dict.fromkeys(settings.MOPSI_PROVIDERS)]
    providers = [_create_provider(name) for name in _default_names()]
    if settings.MOPSI_OFFLINE:
        return [provider for provider in providers if provider.works_offline]
    return providers


def _default_names() -> list[str]:
    names = []
    if settings.MOPSI_SEARXNG_URL:
        names.append("searxng")
    if settings.MOPSI_BRAVE_KEY:
        names.append("brave")
    if not names:
        names.append("ddgs")
    return [*names, "archive"]


def _create_provider(name: str) -> Provider:
    if name not in PROVIDERS:
        raise ImproperlyConfigured(
            f"MOPSI_PROVIDERS: there is no provider {name!r}. Choose from {', '.join(PROVIDERS)},"
            f" or give {NONE} alone."
        )
    return PROVIDERS[name]()
