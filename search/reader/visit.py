"""Describes one permitted request to the reader, and builds the links that lead on from it."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from extractors.reader.card import OpenedPlace
from extractors.reader.filtering import Filter
from extractors.reader.render import Addresses, html_of
from extractors.reader.simplify import ANCHOR_PREFIX
from extractors.reader.tree import Node
from extractors.terms import is_stop_word, words
from search.reader.links import STEPS_FROM_A_RESULT, signed_url, steps_after, steps_granted
from search.thumbnails import Size, thumbnail_url

MIN_HIGHLIGHT_CHARS = 3
MAX_HIGHLIGHTS = 8


def permitted_steps(request: HttpRequest, url: str, signature: str) -> int | None:
    """Returns how many steps the visitor may take from the URL, or None if it may not be read."""
    if settings.MOPSI_OPEN_READER or request.user.is_authenticated:
        return STEPS_FROM_A_RESULT
    return steps_granted(url, signature)


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    steps: int
    query: str
    """The words that were searched for are highlighted, and offered as the filter."""
    wanted: Filter | None
    place_id: str = ""
    place: OpenedPlace | None = None
    """This is the place whose page was opened. Links do not pass it on: they may be a branch's."""

    @property
    def highlights(self) -> list[str]:
        found = []
        for word in words(self.query):
            if len(word) >= MIN_HIGHLIGHT_CHARS and not is_stop_word(word):
                found.append(word)
        return found[:MAX_HIGHLIGHTS]

    def here(self, **parameters: object) -> str:
        """Returns the reader's path for this same page, with the given parameters added."""
        path = signed_url(self.url, self.steps, self.query, self.place_id)
        return f"{path}&{urlencode(parameters)}" if parameters else path

    def link(self, target: str, hops: int = 0) -> str:
        """Returns a link into the reader while steps are left, and then one to the site itself."""
        url, _, fragment = target.partition("#")
        steps = steps_after(self.steps - hops, self.url, url)
        if steps < 0:
            return target
        path = signed_url(url, steps, self.query)
        if fragment:
            path += f"#{ANCHOR_PREFIX}{quote(fragment, safe='%')}"
        return path

    def html(self, node: Node, hops: int = 0) -> SafeString:
        addresses = Addresses(
            link=lambda target: self.link(target, hops),
            picture=lambda url: thumbnail_url(url, Size.READER),
        )
        return mark_safe(html_of(node, addresses))  # html_of sanitises.
