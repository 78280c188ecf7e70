"""Finds a service's telephone number, and formats it in E.164."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from extractors.details.guests import is_by_guest
from extractors.html.urls import site_of
from extractors.markup import Thing
from extractors.page import Page
from gazetteer.locales import languages

WORLDWIDE_DOMAINS = frozenset("AI CC CO EU FM IO LY ME NU TO TV WS".split())
"""These top-level domains say nothing about the site's country."""

# A number's cost is its distance from the address in lines, adjusted by the next two.
BEFORE_ADDRESS_FACTOR = 1.5
"""Numbers mostly follow their address, so one above it may be the previous entry's."""
LABEL_BONUS = 3
MAX_LINES_TO_UNLABELLED = 8
"""Farther from the address, digits need a label, a tel: link or a phone number's format."""
MAX_TRIES = 8
COMPARED_DIGITS = 6
MAX_SHORT_LINE_CHARS = 140
MAX_LABEL_CHARS = 32
"""This many characters before a number are searched for its label."""

_LABELS = frozenset(languages.phrases("phones.labels"))
_OTHER_NUMBERS = frozenset(languages.phrases("phones.other_numbers"))
_FILLERS = frozenset(languages.phrases("phones.fillers"))
_UNSEEN = "\u00ad\u200b\u200e\u202a\u202c\u2060"  # They keep a browser from breaking or linking it.
_DIGITS = re.compile(rf"[\d(+](?:[ ()./\-–‑‐·•{_UNSEEN}]{{0,3}}\d){{6,24}}")
_NOT_A_PHONE = re.compile(
    r"""\d\d?[./-]\d\d?[./-](?:19|20)?\d\d(?!\d)(?![./-]\d\d[./-])  # 31.12.2026
    | \d\d?\.\ \d\d?\.\ (?:19|20)\d\d  # 31. 12. 2026
    | (?:19|20)\d\d[./-]\d\d?[./-]\d\d?\b  # 2026-12-31
    | (?:19|20)\d\d\ ?[-–/]\ ?(?:19|20)\d\d$  # 2010-2026
    | \d\d?\.\d\d\ ?[-–]\ ?\d\d?\.\d\d\b  # 10.30-14.00
    | \d+\.\d+$  # 62.6012
    | \d{7}-\d$  # A Finnish business ID""",
    re.VERBOSE,
)
_PHONE_FORMAT = re.compile(r"\+|\(\d{2,5}\)|(?:1[-. ])?\d{3}[-. ]\d{3}[-.]\d{4}$")
_NORTH_AMERICAN = re.compile(
    r"(?:1[-. ]{1,2})?(?:\([2-9]\d\d\)[- ]?|[2-9]\d\d[-.])\d{3}[-.]\d{4}\b"
)
_POSTCODE_FIRST = re.compile(r"\d{5}(?:-\d{4})? [ ./\-–·•]*(?=[(\d]\d\d.{8})")
_FAX = re.compile(languages.any_of("phones.fax"), re.IGNORECASE)
_FAX_AFTER = re.compile(rf" ?[-(]? ?(?:{_FAX.pattern}|f\))(?![ .:#]*[\d(+])", re.IGNORECASE)
_NUMBERS_END = re.compile(r"\d(?: ?[-(]? ?\w+\)?\n)?")
_PHONE_SIGN = re.compile("[☎☏✆📞📱📲]\\W{0,4}$")
_IN_THREES = re.compile(r"\d{3} \d{3} \d{3}")
"""Czech, Polish and Spanish numbers are written so, with no 0 before them."""
_GROUPED = re.compile(r"0[1-9]\d{0,4} ?[ /-] ?\d[\d -]{4,12}\d|\d{3} \d{3} \d{3}|\d\d(?: \d\d){3}")
"""Far from the address and without a label, such digits are tried last."""
_WORD = re.compile(r"[^\W\d_]+")
_DASHES = str.maketrans("–‑‐·•", "-----", _UNSEEN)


@dataclass(frozen=True, slots=True)
class _Mention:
    digits: str
    line: int
    is_labelled: bool
    stands_alone: bool = False
    """This is true if it fills its line, and begins with 0 or is grouped in threes."""

    @property
    def is_marked(self) -> bool:
        return self.is_labelled or self.stands_alone


def find_phone(
    page: Page,
    lines: range,
    country_code: str | None,
    thing: Thing | None = None,
    near_line: int | None = None,
) -> str | None:
    """Returns the markup's number, or else the one in `lines` nearest to `near_line`.

    Markup whose number the page does not show yields to a labelled one beside the address, since
    owners update what they see. Fax numbers and those in guests' comments are never returned.
    """
    country_code = country_code or _country_of_site(page.url)
    declared = _declared(thing, country_code)
    if declared and (near_line is None or _is_shown(declared, page, lines)):
        return declared
    origin = lines.start if near_line is None else near_line

    def cost(mention: _Mention) -> tuple[bool, float]:
        distance = max(mention.line - origin, (origin - mention.line) * BEFORE_ADDRESS_FACTOR)
        # With no address to go by, a number in a paragraph is likelier someone else's.
        in_paragraph = near_line is None and _is_in_paragraph(page, mention)
        return in_paragraph, distance - LABEL_BONUS * mention.is_labelled

    mentions = []
    last_resorts = []
    for mention in (*_in_text(page, lines), *_in_links(page, lines)):
        is_near = abs(mention.line - origin) <= MAX_LINES_TO_UNLABELLED
        if declared and not (is_near and mention.is_labelled):
            continue
        if is_by_guest(page, mention.line):
            continue
        if is_near or mention.is_marked or _PHONE_FORMAT.match(mention.digits):
            mentions.append(mention)
        elif _GROUPED.fullmatch(mention.digits) and not _is_in_paragraph(page, mention):
            last_resorts.append(mention)
    tried = sorted(mentions, key=cost)[:MAX_TRIES] + sorted(last_resorts, key=cost)[:MAX_TRIES]
    for mention in tried:
        number = _e164(mention.digits, country_code, must_be_whole=not mention.is_marked)
        if number:
            return number
    return declared


def written_phones(page: Page, country_code: str | None) -> Iterator[tuple[int, str]]:
    """Yields the line and the last digits of everything in the text that may be a phone number."""
    country_code = country_code or _country_of_site(page.url)
    whole = range(len(page.lines))
    for mention in (*_in_text(page, whole), *_in_links(page, whole)):
        digits = mention.digits
        has_form = mention.is_marked or _PHONE_FORMAT.match(digits) or _GROUPED.fullmatch(digits)
        if mention.line in whole and (has_form or _e164(digits, country_code, must_be_whole=True)):
            yield mention.line, re.sub(r"\D", "", digits)[-COMPARED_DIGITS:]


def _is_in_paragraph(page: Page, mention: _Mention) -> bool:
    return len(page.text_of(range(mention.line, mention.line + 1))) > MAX_SHORT_LINE_CHARS


def _declared(thing: Thing | None, country_code: str | None) -> str | None:
    if thing is None:
        return None
    for written in thing.texts("telephone"):
        number = _e164(written, country_code)
        if number:
            return number
    return None


def _is_shown(number: str, page: Page, lines: range) -> bool:
    """Tells whether some number in the lines ends as this one does."""
    for mention in (*_in_text(page, lines), *_in_links(page, lines)):
        if re.sub(r"\D", "", mention.digits).endswith(number[-COMPARED_DIGITS:]):
            return True
    return False


def _country_of_site(url: str) -> str | None:
    ending = site_of(url).rpartition(".")[2].upper().replace("UK", "GB")
    if len(ending) == 2 and ending not in WORLDWIDE_DOMAINS:
        return ending
    return None


def _in_text(page: Page, lines: range) -> Iterator[_Mention]:
    lines = range(lines.start, min(lines.stop, len(page.lines)))
    if not lines:
        return
    text, first, last = page.text, page.lines[lines.start], page.lines[lines.stop - 1]
    for match in _DIGITS.finditer(text, first.start, last.start + len(last.text)):
        start, digits = match.start(), match[0]
        postcode = _POSTCODE_FIRST.match(digits)
        if postcode:
            start, digits = start + postcode.end(), digits[postcode.end() :]
        before = text[max(first.start, start - MAX_LABEL_CHARS) : start]
        label = _label(before)
        if label in _OTHER_NUMBERS or _FAX_AFTER.match(text, match.end()):
            continue
        is_labelled = label in _LABELS or bool(_PHONE_SIGN.search(before))
        is_glued = before[-1:].isalnum() and digits[0].isdigit()
        is_in_code = is_glued or before.endswith(("/", "=", "_", "#", "$", "€", "£"))
        if is_labelled or not (is_in_code or _NOT_A_PHONE.match(digits)):
            line = page.line_at(start)
            has_form = digits[0] == "0" or bool(_IN_THREES.fullmatch(digits))
            stands_alone = has_form and digits == line.text
            yield _Mention(digits, line.index, is_labelled, stands_alone)


def _label(before: str) -> str | None:
    """Returns the word that introduces a number. In "Phone/Fax", that is the first word."""
    # What follows a number on its line, as in "555-0143 (fax)", is not about the next line's.
    since_last_number: str = _NUMBERS_END.split(before.lower())[-1]
    words: list[str] = [word for word in _WORD.findall(since_last_number) if word not in _FILLERS]
    if not words:
        return None
    is_shared = len(words) > 1 and words[-2] in _LABELS and re.search(r"[/&] ?\w+\W*$", before)
    if is_shared:
        return words[-2]
    return words[-1]


def _in_links(page: Page, lines: range) -> Iterator[_Mention]:
    """Yields the numbers of tel: links. A number that the link shows wins over its URL."""
    links = page.links
    first = bisect_left(links, lines.start, key=lambda link: link.line)
    for link in links[first : bisect_left(links, lines.stop, first, key=lambda link: link.line)]:
        if link.href[:4].lower() != "tel:":
            continue
        if page.lines:
            line = page.lines[min(link.line, len(page.lines) - 1)]
            if _FAX.search(line.text[:200]):
                continue
        shown = _DIGITS.search(link.text)
        digits = shown[0] if shown else unquote(link.href[4:])
        yield _Mention(digits, link.line, is_labelled=True)


def _e164(written: str, country_code: str | None, must_be_whole: bool = False) -> str | None:
    """Returns the number in E.164, or None if it is not valid.

    With `must_be_whole`, it must have the prefix with which it is dialled inside its country.
    """
    import phonenumbers  # Its tables take a while to load, and most commands need none.

    written = written[:60].translate(_DASHES)
    region = None
    if country_code:
        region = country_code.upper()
    elif _NORTH_AMERICAN.match(written):
        region = "US"
    # Two numbers may stand side by side, or a number and the start of something else.
    first_part = re.split(r" [/-] |(?<=[-.]\d{4}) ", written)[0]
    for text in dict.fromkeys((written, first_part)):
        try:
            number = phonenumbers.parse(text, region)
        except phonenumbers.NumberParseException:
            continue
        prefix = region and phonenumbers.ndd_prefix_for_region(region, True)
        if phonenumbers.is_valid_number(number) and (not must_be_whole or _is_whole(text, prefix)):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None


def _is_whole(written: str, trunk_prefix: str | None) -> bool:
    """Returns whether the digits are grouped, and begin with 0 or + where the country needs it."""
    return not written.isdigit() and (trunk_prefix != "0" or written.lstrip("( ")[0] in "0+")
