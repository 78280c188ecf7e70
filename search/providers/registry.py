"""Which providers a search asks."""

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
"""Known places only."""


def configured_providers(question: Question | None = None) -> list[Provider]:
    """Raises ImproperlyConfigured, so a call without a question serves as a start-up check."""
    if question and question.country_code == FICTIONAL_COUNTRY:
        return [SampleProvider()]
    if settings.MOPSI_PROVIDERS == [NONE]:
        return []
    if settings.MOPSI_PROVIDERS:
        return [_named(name) for name in dict.fromkeys(settings.MOPSI_PROVIDERS)]
    set_up = {"searxng": settings.MOPSI_SEARXNG_URL, "brave": settings.MOPSI_BRAVE_KEY}
    engines = [name for name, value in set_up.items() if value] or ["ddgs"]
    providers = [_named(name) for name in (*engines, "archive")]
    return [each for each in providers if not settings.MOPSI_OFFLINE or each.works_offline]


def _named(name: str) -> Provider:
    if name not in PROVIDERS:
        raise ImproperlyConfigured(
            f"MOPSI_PROVIDERS: there is no provider {name!r}. Choose from {', '.join(PROVIDERS)},"
            f" or give {NONE} alone."
        )
    return PROVIDERS[name]()
