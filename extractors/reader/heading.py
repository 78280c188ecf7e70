"""Finds a page's title. An h1 may not be it, since sites also use h1 for logos and subheadings."""

from itertools import islice

from extractors.page import Page
from extractors.reader.tree import Node, inline_text
from extractors.terms import is_stop_word, words

MAX_TITLE_POSITION = 3
"""An h1 further down than this is a section's, not the page's."""
MAX_TITLE_CHARS = 300


def title_of(page: Page) -> str:
    title = page.title or page.meta.get("og:title")
    if title:
        return title
    for line in page.lines:
        if line.element.tag in ("h1", "h2"):
            return line.text
    return ""


def take_heading(body: Node, page: Page) -> str:
    """Removes the title from the body and returns it, so that the card can go between them.

    If the body does not open with a title, it stays whole and the page's title is returned.
    """
    is_first = True
    for paragraph in islice(body.paragraphs(), MAX_TITLE_POSITION):
        text = " ".join(inline_text(paragraph).split())
        if not text:
            continue
        is_h1 = paragraph.tag == "h1"
        if is_h1 and (_resembles_title(text, page) or (is_first and _has_one_main_heading(page))):
            paragraph.tag, paragraph.children = "div", []
            return text
        is_first = False
    return title_of(page)


def _resembles_title(heading: str, page: Page) -> bool:
    own = _content_words(heading)
    shared = own & (_content_words(page.title) | _content_words(page.meta.get("og:title", "")))
    return 2 * len(shared) > len(own)


def _has_one_main_heading(page: Page) -> bool:
    """Tells whether at most one h1 has text, and no heading above it resembles the title."""
    h1s = [h1 for h1 in page.tags("h1") if page.span(h1)]
    if len(h1s) != 1:
        return not h1s
    for line in page.lines[: page.span(h1s[0]).start]:
        if line.element.tag in ("h2", "h3") and _resembles_title(line.text, page):
            return False
    return True


def _content_words(text: str) -> set[str]:
    return {word for word in words(text[:MAX_TITLE_CHARS]) if not is_stop_word(word)}
