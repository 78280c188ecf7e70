"""Sources of result pages: web search engines, the archive and the sample town."""

from search.providers.asking import Reply, ask
from search.providers.base import Hit, Provider, Question
from search.providers.registry import configured_providers

__all__ = ["Hit", "Provider", "Question", "Reply", "ask", "configured_providers"]
