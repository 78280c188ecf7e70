"""Groups paragraphs into texts, so that a second tap can select a whole text (Nomoto and Kim).

The first tap selects a paragraph: the nearest block in the simplified tree, however many links it
has. The text around each paragraph is worked out here, so that the browser only has to look it up.
"""

import re
from dataclasses import dataclass

from extractors.html.lines import Element
from extractors.reader.layout import has_role
from extractors.reader.tree import HEADINGS, Node, inline_text, link_density
from extractors.reader.vocabulary import Part

MIN_PROSE_CHARS = 60
# What may stand between two paragraphs of one text: headings, a list, a picture, a small table.
MAX_INTERRUPTING_PARAGRAPHS = 40

_ZONE_ROLES = (Part.NAVIGATION, Part.ADVERT, Part.COMMENT, Part.FOOTER, Part.SIDEBAR)
_ZONE_TAGS = ("article", "main")
# A list or a quotation belongs with the paragraphs beside it.
_WITHIN_TEXT = frozenset(
    "ul ol li dl dt dd blockquote figure table tbody thead tr header hgroup".split()
)
_DIGITS = re.compile(r"\d+")
_SENTENCE_END = re.compile(r"[.!?。](?:\W|\d)*$")


@dataclass(frozen=True, slots=True)
class _Position:
    zone: Element | None = None
    """This is the article, sidebar or the like around it. A text never leaves its zone."""
    parent: Element | None = None
    shape: int = 0
    """It is equal for elements whose ancestors have the same tags and classes."""


def number_texts(root: Node) -> None:
    """Gives each paragraph a `data-text` number, which the paragraphs of one text share."""
    paragraphs = list(root.paragraphs())
    finder = _PositionFinder()
    positions = [finder.of(paragraph.source) for paragraph in paragraphs]
    starts = _text_starts(paragraphs, positions)
    numbers: dict[object, int] = {}
    for paragraph, place, start in zip(paragraphs, positions, starts, strict=True):
        number = numbers.setdefault((start, place.zone), len(numbers))
        paragraph.attributes["data-text"] = str(number)


def _text_starts(paragraphs: list[Node], positions: list[_Position]) -> list[int]:
    """Returns for each paragraph the index of the first paragraph of its text."""
    joins_previous = [False] * len(paragraphs)
    latest: dict[object, int] = {}
    was_links = False
    for number, (paragraph, place) in enumerate(zip(paragraphs, positions, strict=True)):
        text = inline_text(paragraph).strip()
        # Sentences are text even if most of their words are links.
        is_links = link_density(paragraph) > 0.9 and not _SENTENCE_END.search(text)
        is_links = is_links and paragraph.tag not in HEADINGS
        if number > 0 and positions[number - 1].zone is place.zone:
            before = positions[number - 1]
            is_sibling = before.parent is place.parent and is_links == was_links
            is_title = paragraphs[number - 1].tag in HEADINGS and not is_links
            joins_previous[number] = is_sibling or is_title
        if not is_links and (len(text) >= MIN_PROSE_CHARS or _SENTENCE_END.search(text)):
            last_similar = latest.get((place.zone, place.shape), number)
            if number - last_similar <= MAX_INTERRUPTING_PARAGRAPHS:
                joins_previous[last_similar + 1 : number + 1] = [True] * (number - last_similar)
            latest[place.zone, place.shape] = number
        was_links = is_links
    starts: list[int] = []
    for number, joins in enumerate(joins_previous):
        if joins:
            starts.append(starts[-1])
        else:
            starts.append(number)
    return starts


class _PositionFinder:
    def __init__(self) -> None:
        self._inside: dict[Element | None, _Position] = {None: _Position()}

    def of(self, element: Element | None) -> _Position:
        if element is None:
            return _Position()
        if element.tag in ("td", "body") or _is_zone(element):
            return self._within(element)
        return self._within(element.getparent())

    def _within(self, element: Element | None) -> _Position:
        unseen = []
        while element is not None and element not in self._inside:
            unseen.append(element)
            element = element.getparent()
        place = self._inside[element]
        for inner in reversed(unseen):
            if _is_zone(inner):
                place = _Position(inner, inner, place.shape)
            elif inner.tag not in _WITHIN_TEXT and not _is_data_cell(inner):
                place = _Position(place.zone, inner, hash((place.shape, _signature(inner))))
            self._inside[inner] = place
        return place


def _is_zone(element: Element) -> bool:
    return element.tag in _ZONE_TAGS or has_role(element, *_ZONE_ROLES)


def _is_data_cell(element: Element) -> bool:
    if element.tag not in ("td", "th"):
        return False
    return element.find("p") is None and element.find("br") is None


def _signature(element: Element) -> object:
    """Returns a value that is equal for elements of the same tag and first class or id."""
    if element.tag == "td":  # The columns of a layout differ by their place alone.
        return element
    name = element.get("class", "")
    if not name and element.tag != "section":
        name = element.get("id", "")
    return element.tag, _DIGITS.sub("", name.strip().partition(" ")[0])
