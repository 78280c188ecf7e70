"""What a page is called. Sites also set logos and subheadings as h1, so an h1 is no proof."""

from itertools import islice

from extractors.page import Page
from extractors.reader.tree import Node, inline_text
from extractors.terms import is_stop_word, words

PARAGRAPHS_BEFORE_TITLE = 3
"""An h1 further down than this is a section's, not the page's."""
LONGEST_TITLE = 300


def title_of(page: Page) -> str:
    headings = (line.text for line in page.lines if line.element.tag in ("h1", "h2"))
    return page.title or page.meta.get("og:title") or next(headings, "")


def take_heading(body: Node, page: Page) -> str:
    """Moves the text's own title out of it, so that the card can stand under the title.

    Where the text opens with no such title, it stays whole and the page's title is given.
    """
    opening = list(islice(body.paragraphs(), PARAGRAPHS_BEFORE_TITLE))
    for number, paragraph in enumerate(opening):
        if paragraph.tag == "h1" and (text := " ".join(inline_text(paragraph).split())):
            is_first = not any(inline_text(earlier).strip() for earlier in opening[:number])
            if _echoes_title(text, page) or (is_first and _has_no_rival(page)):
                paragraph.tag, paragraph.children = "div", []
                return text
    return title_of(page)


def _echoes_title(heading: str, page: Page) -> bool:
    own = _telling_words(heading)
    shared = own & (_telling_words(page.title) | _telling_words(page.meta.get("og:title", "")))
    return 2 * len(shared) > len(own)


def _has_no_rival(page: Page) -> bool:
    """Whether the page has one h1 with text, and no heading above it that the title bears out."""
    first, *others = [lines for h1 in page.tags("h1") if (lines := page.span(h1))] or [range(0)]
    above = (line for line in page.lines[: first.start] if line.element.tag in ("h2", "h3"))
    return not others and not any(_echoes_title(line.text, page) for line in above)


def _telling_words(text: str) -> set[str]:
    return {word for word in words(text[:LONGEST_TITLE]) if not is_stop_word(word)}
