"""Turns a search into the changes that search.js makes to the page while it runs."""

import zlib
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any, TypedDict

from django.template.loader import render_to_string

REGIONS = (
    "understood",
    "filters",
    "offers",
    "whence",
    "status",
    "order",
    "summary",
    "ending",
    "kept",
)
"""Each is the id of an element in ui/search.html, and the name of the template that fills it."""
_GZIP_HEADER = 16


class Update(TypedDict):
    title: str
    regions: dict[str, str]
    """This maps element ids to HTML. Like `cards`, it has only what the browser still lacks."""
    cards: dict[str, str]
    order: list[str]
    finished: bool


def updates(contexts: Iterable[dict[str, Any]]) -> Generator[Update, None, None]:
    sent_regions: dict[str, str] = {}
    sent_cards: dict[str, str] = {}
    for context in contexts:
        results = context.get("results")
        regions = {name: _render(name, context) for name in REGIONS}
        cards = {}
        if results:
            for card in results.cards:
                cards[card.place.id] = _render("card", context | {"card": card})
        yield Update(
            title=_render("title", context),
            regions=_unsent(regions, sent_regions),
            cards=_unsent(cards, sent_cards),
            order=list(cards),
            finished=not results or results.answer.progress.finished,
        )


def gzipped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Compresses and flushes each chunk. Django's compression would hold them until the end."""
    compressor = zlib.compressobj(wbits=zlib.MAX_WBITS | _GZIP_HEADER)
    for chunk in chunks:
        yield compressor.compress(chunk) + compressor.flush(zlib.Z_SYNC_FLUSH)
    yield compressor.flush()


def _render(name: str, context: Mapping[str, Any]) -> str:
    """Renders a template as one line."""
    html = render_to_string(f"ui/{name}.html", context)
    lines = [line.strip() for line in html.split("\n")]
    return " ".join(filter(None, lines))


def _unsent(parts: dict[str, str], sent: dict[str, str]) -> dict[str, str]:
    changed = {name: html for name, html in parts.items() if sent.get(name) != html}
    sent.update(changed)
    return changed
