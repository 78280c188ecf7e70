"""Tells a page's own words from its guests' comments, reviews and testimonials."""

import re
from collections.abc import Iterator
from functools import lru_cache
from weakref import WeakKeyDictionary

from extractors.html.lines import Element
from extractors.page import Page
from extractors.services.frame import Frame
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_LABEL_CHARS = 60
"""A heading over comments, or a line that names their writer, is no longer than this."""
MAX_BYLINE_LINES = 2
"""A date may stand between a writer's name and the comment."""
MAX_ATTRIBUTE_CHARS = 500

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SECTIONS = ("section", "aside", "article")
_NAMING_ATTRIBUTES = frozenset({"class", "id", "itemprop", "itemtype", "aria-label"})
_SECTION_WORDS = languages.any_of("closure.guest_sections")
_SECTION = re.compile(rf"\b{_SECTION_WORDS}\b")
_FEEDBACK = re.compile(rf"\b{languages.any_of('closure.feedback_headings')}\b")
_MARKUP = re.compile(
    rf"comment|(?<!p)review|testimonial|disqus|(?<![a-z]){_SECTION_WORDS}(?![a-z])"
)
_STATE_CLASS = re.compile(r"\b(?:has|no|with)-\w+|\b\w+-(?:open|closed|enabled|disabled)\b")
"""A class such as "comments-open" is on the owner's own text."""
_SPEECH = re.compile(
    rf"\b{languages.any_of('closure.speech_verbs')}\b"
    rf"|\b{languages.any_of('closure.speech_verbs_before_colon')}\s?:"
)
_STARS = re.compile("[★⭐]")
_SPEAKER = re.compile(r"([^:!?]{2,40}):(?!\d)")
_NOTICE_LEAD = re.compile(rf"\b{languages.any_of('closure.notice_leads')}\b")

# Each of a page's services asks, so the lines are kept for as long as the page is.
_comment_lines_by_page: WeakKeyDictionary[Page, set[int]] = WeakKeyDictionary()


def is_by_guest(page: Page, number: int) -> bool:
    """Tells whether someone other than the page's owner may have written the line."""
    if not 0 <= number < len(page.lines):
        return False
    return number in _comment_lines(page) or _has_byline(page, number)


def doubtful_lines(page: Page) -> set[int]:
    """Returns the lines of quotations and under "Feedback", where owners give their details too."""
    numbers = _lines_under_headings(page, of_feedback=True)
    for element in page.root.iter("blockquote", "q"):
        numbers.update(_lines_unless_whole_page(page, element))
    return numbers


def speaker_of(text: str) -> str:
    """Returns "anna" for the folded line "anna: we were here", but "" for "important: ..."."""
    speaker = _SPEAKER.match(text)
    if not speaker or _NOTICE_LEAD.search(speaker[1]):
        return ""
    return speaker[1]


def _has_byline(page: Page, number: int) -> bool:
    """Tells whether the line, or a short one just before it, reports speech or gives stars."""
    for line in page.lines[max(number - MAX_BYLINE_LINES, 0) : number + 1]:
        if line.index < number and len(line.text) > MAX_LABEL_CHARS:
            continue
        text = fold(line.text)
        is_hotels_class = line.index in page.main_heading or "hotel" in text
        if _SPEECH.search(text) or (_STARS.search(text) and not is_hotels_class):
            return number not in Frame(page) or line.index in Frame(page)
    return False


def _comment_lines(page: Page) -> set[int]:
    if page not in _comment_lines_by_page:
        under_headings = _lines_under_headings(page, of_feedback=False)
        _comment_lines_by_page[page] = _marked_lines(page) | under_headings
    return _comment_lines_by_page[page]


def _marked_lines(page: Page) -> set[int]:
    numbers: set[int] = set()
    for element in page.root.iter():
        for attribute, value in element.items():
            if attribute in _NAMING_ATTRIBUTES and _names_comments(value[:MAX_ATTRIBUTE_CHARS]):
                numbers.update(_lines_unless_whole_page(page, element))
    return numbers


@lru_cache(maxsize=4096)
def _names_comments(names: str) -> bool:
    return bool(_MARKUP.search(_STATE_CLASS.sub("", fold(names))))


def _lines_unless_whole_page(page: Page, element: Element) -> range:
    """What holds the page's heading is the page's own text."""
    lines = page.span(element)
    has_heading = bool(page.main_heading) and page.main_heading.start in lines
    if has_heading or element.tag in ("html", "body", "main"):
        return range(0)
    return lines


def _lines_under_headings(page: Page, *, of_feedback: bool) -> set[int]:
    """Leaves out the site's footer, which often follows the comments with no heading of its own."""
    frame = Frame(page)
    numbers = set()
    for lines in _sections(page, of_feedback):
        for number in lines:
            if number not in frame or lines.start in frame:
                numbers.add(number)
    return numbers


def _sections(page: Page, of_feedback: bool) -> Iterator[range]:
    """Yields the lines under each heading such as "Comments", or else such as "Feedback"."""
    level, start, stop = "", 0, 0
    for heading in page.root.iter(*_HEADINGS):
        lines = page.span(heading)
        if not lines:
            continue
        if level and (str(heading.tag) <= level or lines.start >= stop):
            yield range(start, min(lines.start, stop))
            level = ""
        text = page.text_of(lines)
        if level or not _announces_guests(heading, text):
            continue
        if bool(_FEEDBACK.search(fold(text))) == of_feedback:
            section = next(heading.iterancestors(*_SECTIONS), None)
            stop = len(page.lines) if section is None else page.span(section).stop
            level, start = str(heading.tag), lines.start
    if level:
        yield range(start, stop)


def _announces_guests(heading: Element, text: str) -> bool:
    if heading.tag == "h1":  # It may be the business's name, such as The Review Bar.
        return bool(_SECTION.fullmatch(fold(text)))
    return len(text) <= MAX_LABEL_CHARS and bool(_SECTION.search(fold(text)))
