"""A service's telephone number, in E.164."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from extractors.html.urls import site_of
from extractors.markup import Thing
from extractors.page import Page
from gazetteer.locales import languages

WORLDWIDE_DOMAINS = frozenset("AI CC CO EU FM IO LY ME NU TO TV WS".split())
"""Endings of host names that tell nothing of the site's country."""

# Costs, in lines of distance from the address.
BEFORE_ADDRESS_FACTOR = 1.5
"""Numbers mostly follow their address, so one above it may be the previous entry's."""
LABEL_BONUS = 3
FARTHEST_UNLABELLED = 8
"""Farther from the address, digits need a label, a tel: link or a telephone number's look."""
MOST_TRIES = 8
PARAGRAPH = 140
LABEL_REACH = 32
"""How many characters before a number are read for its label."""

_LABELS = frozenset(languages.phrases("phones.labels"))
_OTHER_NUMBERS = frozenset(languages.phrases("phones.other_numbers"))
_FILLERS = frozenset(languages.phrases("phones.fillers"))
_UNSEEN = "\u00ad\u200b\u200e\u202a\u202c\u2060"  # They keep a browser from breaking or linking it.
_DIGITS = re.compile(rf"[\d(+](?:[ ()./\-–‑‐·•{_UNSEEN}]{{0,3}}\d){{6,24}}")
_NOT_A_PHONE = re.compile(
    r"""\d\d?[./-]\d\d?[./-](?:19|20)?\d\d(?!\d)(?![./-]\d\d[./-])  # 31.12.2026
    | (?:19|20)\d\d[./-]\d\d?[./-]\d\d?\b  # 2026-12-31
    | (?:19|20)\d\d\ ?[-–/]\ ?(?:19|20)\d\d$  # 2010-2026
    | \d\d?\.\d\d\ ?[-–]\ ?\d\d?\.\d\d\b  # 10.30-14.00
    | \d+\.\d+$  # 62.6012
    | \d{7}-\d$  # A Finnish business ID""",
    re.VERBOSE,
)
_PHONE_LOOK = re.compile(r"\+|\(\d{2,5}\)|(?:1[-. ])?\d{3}[-. ]\d{3}[-.]\d{4}$")
_NORTH_AMERICAN = re.compile(
    r"(?:1[-. ]{1,2})?(?:\([2-9]\d\d\)[- ]?|[2-9]\d\d[-.])\d{3}[-.]\d{4}\b"
)
_POSTCODE_FIRST = re.compile(r"\d{5}(?:-\d{4})? [ ./\-–·•]*(?=[(\d]\d\d.{8})")
_FAX = re.compile(languages.any_of("phones.fax"), re.IGNORECASE)
_FAX_AFTER = re.compile(rf" ?[-(]? ?(?:{_FAX.pattern}|f\))(?![ .:#]*[\d(+])", re.IGNORECASE)
_NUMBERS_END = re.compile(r"\d(?: ?[-(]? ?\w+\)?\n)?")
_WORD = re.compile(r"[^\W\d_]+")
_DASHES = str.maketrans("–‑‐·•", "-----", _UNSEEN)


@dataclass(frozen=True, slots=True)
class _Mention:
    digits: str
    line: int
    is_labelled: bool
    stands_alone: bool = False
    """On a line of its own, and with the 0 that most countries dial first."""


def find_phone(
    page: Page,
    lines: range,
    country_code: str | None,
    thing: Thing | None = None,
    near_line: int | None = None,
) -> str | None:
    """The markup's number, or else the one in `lines` nearest to `near_line`. Never a fax."""
    country_code = country_code or _country_of_site(page.url)
    for declared in thing.texts("telephone") if thing else ():
        if number := _e164(declared, country_code):
            return number
    origin = lines.start if near_line is None else near_line

    def cost(mention: _Mention) -> tuple[bool, float]:
        distance = max(mention.line - origin, (origin - mention.line) * BEFORE_ADDRESS_FACTOR)
        # With no address to go by, a number in a paragraph is likelier someone else's.
        is_told = (
            near_line is None
            and len(page.text_of(range(mention.line, mention.line + 1))) > PARAGRAPH
        )
        return is_told, distance - LABEL_BONUS * mention.is_labelled

    mentions = [
        mention
        for mention in (*_in_text(page, lines), *_in_links(page, lines))
        if mention.is_labelled
        or mention.stands_alone
        or _PHONE_LOOK.match(mention.digits)
        or abs(mention.line - origin) <= FARTHEST_UNLABELLED
    ]
    nearest = sorted(mentions, key=cost)[:MOST_TRIES]
    numbers = (
        _e164(m.digits, country_code, not (m.is_labelled or m.stands_alone)) for m in nearest
    )
    return next(filter(None, numbers), None)


def _country_of_site(url: str) -> str | None:
    ending = site_of(url).rpartition(".")[2].upper().replace("UK", "GB")
    return ending if len(ending) == 2 and ending not in WORLDWIDE_DOMAINS else None


def _in_text(page: Page, lines: range) -> Iterator[_Mention]:
    if not (lines := range(lines.start, min(lines.stop, len(page.lines)))):
        return
    text, first, last = page.text, page.lines[lines.start], page.lines[lines.stop - 1]
    for match in _DIGITS.finditer(text, first.start, last.start + len(last.text)):
        start, digits = match.start(), match[0]
        if postcode := _POSTCODE_FIRST.match(digits):
            start, digits = start + postcode.end(), digits[postcode.end() :]
        before = text[max(first.start, start - LABEL_REACH) : start]
        label = _label(before)
        if label in _OTHER_NUMBERS or _FAX_AFTER.match(text, match.end()):
            continue
        is_labelled = label in _LABELS
        is_glued = before[-1:].isalnum() and digits[0].isdigit()
        is_in_code = is_glued or before.endswith(("/", "=", "_", "#", "$", "€", "£"))
        if is_labelled or not (is_in_code or _NOT_A_PHONE.match(digits)):
            line = page.line_at(start)
            yield _Mention(
                digits, line.index, is_labelled, digits[0] == "0" and digits == line.text
            )


def _label(before: str) -> str | None:
    """The word that introduces a number. In "Phone/Fax" that is the first."""
    # What follows a number on its line, as in "555-0143 (fax)", is not about the next line's.
    since_last_number: str = _NUMBERS_END.split(before.lower())[-1]
    words: list[str] = [word for word in _WORD.findall(since_last_number) if word not in _FILLERS]
    if not words:
        return None
    is_shared = len(words) > 1 and words[-2] in _LABELS and re.search(r"[/&] ?\w+\W*$", before)
    return words[-2] if is_shared else words[-1]


def _in_links(page: Page, lines: range) -> Iterator[_Mention]:
    """Links such as an icon or "Call us". Where a link shows its number, the text tells more."""
    links = page.links
    first = bisect_left(links, lines.start, key=lambda link: link.line)
    for link in links[first : bisect_left(links, lines.stop, first, key=lambda link: link.line)]:
        if link.href[:4].lower() != "tel:":
            continue
        line = page.lines[min(link.line, len(page.lines) - 1)] if page.lines else None
        if line is None or not _FAX.search(line.text[:200]):
            shown = _DIGITS.search(link.text)
            yield _Mention(shown[0] if shown else unquote(link.href[4:]), link.line, True)


def _e164(written: str, country_code: str | None, must_be_whole: bool = False) -> str | None:
    """`must_be_whole` demands the prefix with which the number is dialled inside its country."""
    import phonenumbers  # Its tables take a while to load, and most commands need none.

    written = written[:60].translate(_DASHES)
    region = (country_code or ("US" if _NORTH_AMERICAN.match(written) else "")).upper() or None
    # Two numbers may stand side by side, or a number and the start of something else.
    for text in dict.fromkeys((written, *re.split(r" [/-] |(?<=[-.]\d{4}) ", written)[:1])):
        try:
            number = phonenumbers.parse(text, region)
        except phonenumbers.NumberParseException:
            continue
        prefix = region and phonenumbers.ndd_prefix_for_region(region, True)
        if phonenumbers.is_valid_number(number) and (not must_be_whole or _is_whole(text, prefix)):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None


def _is_whole(written: str, trunk_prefix: str | None) -> bool:
    return not written.isdigit() and (trunk_prefix != "0" or written.lstrip("( ")[0] in "0+")
