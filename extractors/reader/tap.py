"""The text identifier (Nomoto and Kim): which paragraphs make up one text.

A tap finds the deepest node, and grows over its siblings to the paragraph. In the plain tree that
is the nearest block, however many links the paragraph has. The last step, from a paragraph to the
whole text, is worked out here for every paragraph, so that the browser only has to look it up.
"""

import re
from dataclasses import dataclass

from extractors.html.lines import Element
from extractors.reader.layout import has_role
from extractors.reader.tree import HEADINGS, Node, inline_text, link_share
from extractors.reader.vocabulary import Part

SHORTEST_PROSE = 60
# What may stand between two paragraphs of one text: headings, a list, a picture, a small table.
LONGEST_INTERRUPTION = 40

_ZONE_ROLES = (Part.NAVIGATION, Part.ADVERT, Part.COMMENT, Part.FOOTER, Part.SIDEBAR)
_ZONE_TAGS = ("article", "main")
# A list or a quotation belongs with the paragraphs beside it.
_WITHIN_TEXT = frozenset(
    "ul ol li dl dt dd blockquote figure table tbody thead tr header hgroup".split()
)
_DIGITS = re.compile(r"\d+")
_SENTENCE_END = re.compile(r"[.!?。](?:\W|\d)*$")


@dataclass(frozen=True, slots=True)
class _Place:
    zone: Element | None = None
    """The article, sidebar or the like that it is in. A text never leaves its zone."""
    parent: Element | None = None
    shape: int = 0
    """Equal for elements whose ancestors have the same tags and classes."""


def number_texts(root: Node) -> None:
    """Gives each paragraph a `data-text` number, which the paragraphs of one text share."""
    paragraphs = list(root.paragraphs())
    places = _Positions()
    where = [places.of(paragraph.source) for paragraph in paragraphs]
    starts = _text_starts(paragraphs, where)
    numbers: dict[object, int] = {}
    for paragraph, place, start in zip(paragraphs, where, starts, strict=True):
        paragraph.attributes["data-text"] = str(
            numbers.setdefault((start, place.zone), len(numbers))
        )


def _text_starts(paragraphs: list[Node], where: list[_Place]) -> list[int]:
    joins_previous = [False] * len(paragraphs)
    latest: dict[object, int] = {}
    was_links = False
    for number, (paragraph, place) in enumerate(zip(paragraphs, where, strict=True)):
        text = inline_text(paragraph).strip()
        # Sentences are text even if most of their words are links.
        is_links = link_share(paragraph) > 0.9 and not _SENTENCE_END.search(text)
        is_links = is_links and paragraph.tag not in HEADINGS
        if number and (before := where[number - 1]).zone is place.zone:
            is_sibling = before.parent is place.parent and is_links == was_links
            is_title = paragraphs[number - 1].tag in HEADINGS and not is_links
            joins_previous[number] = is_sibling or is_title
        if not is_links and (len(text) >= SHORTEST_PROSE or _SENTENCE_END.search(text)):
            like = latest.get((place.zone, place.shape), number)
            if number - like <= LONGEST_INTERRUPTION:
                joins_previous[like + 1 : number + 1] = [True] * (number - like)
            latest[place.zone, place.shape] = number
        was_links = is_links
    starts: list[int] = []
    for number, joins in enumerate(joins_previous):
        starts.append(starts[-1] if joins else number)
    return starts


class _Positions:
    def __init__(self) -> None:
        self._inside: dict[Element | None, _Place] = {None: _Place()}

    def of(self, element: Element | None) -> _Place:
        if element is None:
            return _Place()
        is_column = element.tag in ("td", "body") or _is_zone(element)
        return self._within(element if is_column else element.getparent())

    def _within(self, element: Element | None) -> _Place:
        unseen = []
        while element is not None and element not in self._inside:
            unseen.append(element)
            element = element.getparent()
        place = self._inside[element]
        for inner in reversed(unseen):
            if _is_zone(inner):
                place = _Place(inner, inner, place.shape)
            elif inner.tag not in _WITHIN_TEXT and not _is_data_cell(inner):
                place = _Place(place.zone, inner, hash((place.shape, _look(inner))))
            self._inside[inner] = place
        return place


def _is_zone(element: Element) -> bool:
    return element.tag in _ZONE_TAGS or has_role(element, *_ZONE_ROLES)


def _is_data_cell(element: Element) -> bool:
    return element.tag in ("td", "th") and element.find("p") is element.find("br") is None


def _look(element: Element) -> object:
    if element.tag == "td":  # The columns of a layout differ by their place alone.
        return element
    name = element.get("class") or (element.get("id", "") if element.tag != "section" else "")
    return element.tag, _DIGITS.sub("", name.strip().partition(" ")[0])
