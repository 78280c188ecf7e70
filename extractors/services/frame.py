"""Finds a page's frame: the header, menus and footer that a site repeats on every page."""

from extractors.html.lines import Element
from extractors.page import Page
from extractors.services.vocabulary import CARD_CLASS, FRAME_CLASS, FRAME_TAGS, NOT_FRAME_CLASS
from gazetteer.locales import languages

MAX_PART_SHARE = 0.8
"""An element around nearly all the text is a wrapper, whatever its class says."""

_COPYRIGHT = ("©", *map(str.capitalize, languages.phrases("names.copyright")))
_PAGE, _FRAME, _CARD = range(3)


class Frame:
    """Answers `line_index in frame` for the lines of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._regions: dict[Element, int] = {}

    def __contains__(self, line_index: int) -> bool:
        line = self._page.lines[line_index]
        unknown = []
        element: Element | None = line.element
        while element is not None and element not in self._regions:
            unknown.append(element)
            element = element.getparent()
        region = _PAGE
        if element is not None:
            region = self._regions[element]
        for inner in reversed(unknown):
            self._regions[inner] = region = self._region(inner, region)
        return region == _FRAME or (region == _PAGE and line.text.startswith(_COPYRIGHT))

    def _region(self, element: Element, outer: int) -> int:
        """Returns the kind of region that the element is in, given that of its parent."""
        if outer == _FRAME:
            if element.tag == "main":  # A header that is never closed holds the content too.
                return _PAGE
            return _FRAME
        label = f"{element.get('id', '')} {element.get('class', '')}".lower().strip()
        is_part = len(self._page.span(element)) < MAX_PART_SHARE * len(self._page.lines)
        if outer == _PAGE and self._is_frame(element, label, is_part):
            return _FRAME
        # A card has a header and a footer of its own.
        is_card = element.tag in ("article", "li") or CARD_CLASS.match(label)
        if is_card and is_part:
            return _CARD
        return outer

    @staticmethod
    def _is_frame(element: Element, label: str, is_part: bool) -> bool:
        return element.tag == "footer" or (
            is_part and (element.tag in FRAME_TAGS or _has_frame_class(label))
        )


def _has_frame_class(label: str) -> bool:
    """Returns whether one of an element's ids and classes marks it as part of the frame."""
    if not FRAME_CLASS.search(label):
        return False
    for name in label.split():
        if FRAME_CLASS.search(name) and not NOT_FRAME_CLASS.search(name):
            return True
    return False
