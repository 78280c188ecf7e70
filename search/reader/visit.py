"""One permitted request to the reader, and the addresses that lead on from it."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from extractors.reader.filtering import Filter
from extractors.reader.render import Addresses, html_of
from extractors.reader.simplify import ANCHOR_PREFIX
from extractors.reader.tree import Node
from extractors.terms import is_stop_word, words
from search.reader.links import STEPS_FROM_A_RESULT, signed_url, steps_after, steps_granted
from search.thumbnails import Size, thumbnail_url

SHORTEST_HIGHLIGHT = 3
MOST_HIGHLIGHTS = 8


def permitted_steps(request: HttpRequest, url: str, signature: str) -> int | None:
    """How far the visitor may follow links from the address; None if not even there."""
    if settings.MOPSI_OPEN_READER or request.user.is_authenticated:
        return STEPS_FROM_A_RESULT
    return steps_granted(url, signature)


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    steps: int
    query: str
    """What was searched for. It is highlighted, and offered as the filter."""
    wanted: Filter | None

    @property
    def highlights(self) -> list[str]:
        found = (word for word in words(self.query) if len(word) >= SHORTEST_HIGHLIGHT)
        return [word for word in found if not is_stop_word(word)][:MOST_HIGHLIGHTS]

    def here(self, **parameters: object) -> str:
        path = signed_url(self.url, self.steps, self.query)
        return f"{path}&{urlencode(parameters)}" if parameters else path

    def link(self, target: str, hops: int = 0) -> str:
        """Stays in the reader while steps are left; after that, leads to the site itself."""
        url, _, fragment = target.partition("#")
        steps = steps_after(self.steps - hops, self.url, url)
        if steps < 0:
            return target
        anchor = f"#{ANCHOR_PREFIX}{quote(fragment, safe='%')}" if fragment else ""
        return signed_url(url, steps, self.query) + anchor

    def html(self, node: Node, hops: int = 0) -> SafeString:
        addresses = Addresses(
            link=lambda target: self.link(target, hops),
            picture=lambda url: thumbnail_url(url, Size.READER),
        )
        return mark_safe(html_of(node, addresses))  # html_of sanitises.
