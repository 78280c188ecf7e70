"""Tells a page's own words from its guests' comments, reviews and testimonials."""

import re
from collections.abc import Iterator
from functools import cached_property

from extractors.html.lines import Element, Line
from extractors.page import Page
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_LABEL_CHARS = 60
"""A heading over comments, or a line that names their writer, is no longer than this."""
MAX_BYLINE_LINES = 2
"""A date may stand between a writer's name and the comment."""

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SECTIONS = ("section", "aside", "article")
_QUOTATION_TAGS = ("blockquote", "q")
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "itemtype", "aria-label")
_SECTION_WORDS = languages.any_of("closure.guest_sections")
_SECTION = re.compile(rf"\b{_SECTION_WORDS}\b")
_MARKUP = re.compile(
    rf"comment|(?<!p)review|testimonial|disqus|(?<![a-z]){_SECTION_WORDS}(?![a-z])"
)
_COMMENT_NAME = re.compile(
    r"(?:user|customer|guest)?[-_]?(?:comment|review|testimonial|guestbook)s?"
    r"[-_]*(?:list|item|body|content|text)?",
    re.IGNORECASE,
)
_SPEECH = re.compile(rf"[★⭐]|\b{languages.any_of('closure.speech_verbs')}\b")
_SPEAKER = re.compile(r"([^:!?]{2,40}):(?!\d)")
_NOTICE_LEAD = re.compile(rf"\b{languages.any_of('closure.notice_leads')}\b")


class GuestLines:
    """Holds the numbers of the lines that someone other than the page's owner may have written."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def __contains__(self, number: int) -> bool:
        if not 0 <= number < len(self._page.lines):
            return False
        return number in self._marked or self._has_byline(self._page.lines[number])

    def _has_byline(self, line: Line) -> bool:
        """Returns whether the line, or one just before it, reports speech or gives stars."""
        if _SPEECH.search(fold(line.text)):
            return True
        for earlier in self._page.lines[max(line.index - MAX_BYLINE_LINES, 0) : line.index]:
            if len(earlier.text) <= MAX_LABEL_CHARS and _SPEECH.search(fold(earlier.text)):
                return True
        return False

    @cached_property
    def _marked(self) -> set[int]:
        numbers: set[int] = set()
        for lines in (*self._marked_elements(), *self._sections()):
            numbers.update(lines)
        return numbers

    def _marked_elements(self) -> Iterator[range]:
        page = self._page
        for element in page.root.iter():
            if element.tag in ("html", "body", "main") or not _is_marked(element):
                continue
            lines = page.span(element)
            # A wrapper of the whole page may have a class such as "comments-open".
            if not page.main_heading or page.main_heading.start not in lines:
                yield lines

    def _sections(self) -> Iterator[range]:
        """Yields the lines under each heading such as "Comments" or "Guestbook"."""
        page = self._page
        level, start, stop = "", 0, 0
        for heading in page.root.iter(*_HEADINGS):
            lines = page.span(heading)
            if not lines:
                continue
            if level and (str(heading.tag) <= level or lines.start >= stop):
                yield range(start, min(lines.start, stop))
                level = ""
            if not level and _announces_guests(heading, page.text_of(lines)):
                section = next(heading.iterancestors(*_SECTIONS), None)
                stop = len(page.lines) if section is None else page.span(section).stop
                level, start = str(heading.tag), lines.start
        if level:
            yield range(start, stop)


def is_in_comment(page: Page, number: int) -> bool:
    """Tells whether the markup calls the line a comment or a review.

    `GuestLines` is too wide for phones and hours: a footer often follows the heading "Reviews".
    """
    if number >= len(page.lines):
        return False
    element = page.lines[number].element
    for outer in (element, *element.iterancestors()):
        names = " ".join(outer.get(name, "") for name in ("class", "id", "itemprop"))
        if any(map(_COMMENT_NAME.fullmatch, names.split())):
            # What holds the page's heading is the page's own text.
            return page.main_heading.start not in page.span(outer)
    return False


def speaker_of(text: str) -> str:
    """Returns "anna" for the folded line "anna: we were here", but "" for "important: ..."."""
    speaker = _SPEAKER.match(text)
    if not speaker or _NOTICE_LEAD.search(speaker[1]):
        return ""
    return speaker[1]


def _is_marked(element: Element) -> bool:
    if element.tag in _QUOTATION_TAGS:
        return True
    names = " ".join(element.get(name, "") for name in _NAMING_ATTRIBUTES).strip()
    return bool(names and _MARKUP.search(fold(names)))


def _announces_guests(heading: Element, text: str) -> bool:
    if heading.tag == "h1":  # It may be the business's name, such as The Review Bar.
        return bool(_SECTION.fullmatch(fold(text)))
    return len(text) <= MAX_LABEL_CHARS and bool(_SECTION.search(fold(text)))
