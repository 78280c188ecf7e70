"""Which part of a page belongs to which address, and what that part is headed by.

Each address owns the largest subtree that holds it and no other. In a flat list there is no such
subtree, so it owns the run of lines from its title to the next one.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise

from extractors.lines import Element
from extractors.names.text import name_key
from extractors.page import Page
from extractors.results import FoundAddress
from extractors.services.titles import Title, TitleReader
from extractors.services.vocabulary import CARD_CLASS, FRAME_CLASS, FRAME_TAGS

LIST_REACH, LONE_REACH, REACH_BELOW = 30, 3, 3
"""How many lines from an address its title may be: in a list, on its own, and after it."""
MOST_ANCESTORS = 30
LARGEST_FRAME_SHARE = 0.8
"""An element around nearly all the text is a wrapper, whatever its class says."""
PROSE_WORDS = 6
"""An address is part of a sentence when its line has this many words in lower case."""

# Added to a title's own score. See `titles.STYLES`.
SAME_TEMPLATE = 4.0
REPEATED_TEXT = -6.0
FIRST_IN_BLOCK = 1.5
OUTSIDE_BLOCK = -1.0
JUST_ABOVE = 0.8
BELOW = -1.5
PER_LINE = -0.03
IS_LOCALITY = -1.0
LEAST_SCORE = 0.5


@dataclass(slots=True, eq=False)
class Entry:
    """One mention of an address, with the text around it."""

    found: FoundAddress
    mention: range
    in_frame: bool
    """In the site's header or footer, where the address is the site owner's."""
    in_prose: bool
    lines: range = range(0)
    titles: list[Title] = field(default_factory=list)
    """Best first."""

    @property
    def title(self) -> Title | None:
        return self.titles[0] if self.titles and self.titles[0].score >= LEAST_SCORE else None


def find_entries(page: Page, addresses: Sequence[FoundAddress]) -> list[Entry]:
    """In the page's order. An address has several only if it is listed under several names."""
    entries = [
        Entry(found, mention, _in_frame(page, mention), _in_prose(page, mention))
        for found in addresses
        for mention in found.mentions
        if mention
    ]
    entries.sort(key=lambda entry: entry.mention.start)
    _own_subtrees(page, entries)
    _read_titles(page, entries)
    entries = _without_repeats(entries)
    _own_subtrees(page, entries)
    _extend_flat_runs(page, entries)
    return entries


def _around(page: Page, line: int) -> Iterator[Element]:
    element = page.lines[line].element
    return islice(chain([element], element.iterancestors()), MOST_ANCESTORS)


def _in_frame(page: Page, mention: range) -> bool:
    in_frame = False
    for element in _around(page, mention.start):
        label = f"{element.get('id', '')} {element.get('class', '')}".lower().strip()
        is_part = len(page.span(element)) < LARGEST_FRAME_SHARE * len(page.lines)
        if element.tag == "article":  # It has a header and a footer of its own.
            in_frame = False
        elif element.tag in FRAME_TAGS or (is_part and FRAME_CLASS.search(label)):
            is_of_card = any(CARD_CLASS.search(c) and FRAME_CLASS.search(c) for c in label.split())
            in_frame = in_frame or not is_of_card
    return in_frame or "©" in page.lines[mention.start].text


def _in_prose(page: Page, mention: range) -> bool:
    words = page.lines[mention.start].text[:1000].split()
    return sum(word.islower() and word.isalpha() for word in words) >= PROSE_WORDS


def _own_subtrees(page: Page, entries: list[Entry]) -> None:
    starts = [entry.mention.start for entry in entries]
    for entry in entries:
        entry.lines = entry.mention
        sharing_line = bisect_left(starts, entry.mention.stop) - bisect_left(
            starts, entry.mention.start
        )
        for element in _around(page, entry.mention.start):
            span = page.span(element)
            if bisect_left(starts, span.stop) - bisect_left(starts, span.start) > sharing_line:
                break
            entry.lines = range(span.start, max(span.stop, entry.mention.stop))


def _read_titles(page: Page, entries: list[Entry]) -> None:
    reader = TitleReader(page)
    listed = [entry for entry in entries if not entry.in_frame]
    is_list = len({id(entry.found) for entry in listed}) > 1
    previous_stop = 0
    for entry in entries:
        reach = LIST_REACH if is_list and not entry.in_frame else LONE_REACH
        above = range(max(previous_stop, entry.mention.start - reach), entry.mention.start)
        entry.titles = _titles_near(page, reader, entry, above, is_list)
        previous_stop = entry.mention.stop
    if is_list:
        _reward_templates(listed)
    for entry in entries:
        entry.titles.sort(key=lambda title: -title.score)


def _titles_near(
    page: Page, reader: TitleReader, entry: Entry, above: range, is_list: bool
) -> list[Title]:
    mention, address = entry.mention, entry.found.address
    below = range(mention.stop, min(entry.lines.stop, mention.stop + REACH_BELOW * is_list))
    options = [reader.of_line(page.lines[index]) for index in above]
    options.append(reader.before_address(page.lines[mention.start], address))
    options += [reader.of_line(page.lines[index]) for index in below]
    titles = [title for title in options if title]
    inside = [title for title in titles if title.line in entry.lines]
    for title in titles:
        distance, scores = mention.start - title.line, title.scores
        scores["distance"] = BELOW if distance < 0 else PER_LINE * distance
        scores["just above"] = JUST_ABOVE * (distance == 1)
        if inside and is_list:
            scores["first in the block"] = FIRST_IN_BLOCK * (title is inside[0])
            scores["outside the block"] = OUTSIDE_BLOCK * (title.line not in entry.lines)
        scores["is the town"] = IS_LOCALITY * (name_key(title.text) == name_key(address.city or ""))
        if not title.is_styled:  # Only their place tells plain lines apart.
            is_first = bool(inside) and title is inside[0] and len(entry.lines) > len(mention)
            title.style += ("first" if is_first else str(distance),)
    return titles


def _reward_templates(entries: list[Entry]) -> None:
    """Every entry of a list has its name in the same style, and a name of its own."""
    places = {(id(e.found), name_key(title.text)) for e in entries for title in e.titles}
    repeats = Counter(key for _, key in places)
    styles = Counter(style for e in entries for style in {title.style for title in e.titles})
    commonest = max(2, max(styles.values(), default=0))
    for entry in entries:
        for title in entry.titles:
            others = repeats[name_key(title.text)] - 1
            share = (styles[title.style] - 1) / (commonest - 1)
            title.scores["styled as the others"] = SAME_TEMPLATE * share
            title.scores["repeated"] = REPEATED_TEXT * min(1, 2 * others / len(entries))


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Keeps each address's best-headed mention, and those that the list names differently."""
    titles = [(entry.title.style, id(entry.found)) for entry in entries if entry.title]
    styles = Counter(style for style, _ in set(titles))
    kept: dict[int, dict[str, Entry]] = {}
    for entry in sorted(entries, key=lambda e: (e.in_frame, -(e.title.score if e.title else 0))):
        others = kept.setdefault(id(entry.found), {})
        key = name_key(entry.title.text) if entry.title else ""
        first = next(iter(others.values()), None)
        if first is None:
            others[key] = entry
        elif entry.in_frame:
            first.in_frame = True
        elif entry.title and first.title and entry.title.style == first.title.style:
            if styles[entry.title.style] > 1:
                others.setdefault(key, entry)
    chosen = [entry for others in kept.values() for entry in others.values()]
    return sorted(chosen, key=lambda entry: entry.mention.start)


def _extend_flat_runs(page: Page, entries: list[Entry]) -> None:
    """An entry whose title is outside its subtree runs from there to the next entry."""
    subtrees = [entry.lines for entry in entries]
    for entry in entries:
        if entry.title and entry.title.line < entry.lines.start:
            entry.lines = range(entry.title.line, entry.lines.stop)
    following = [entry.lines.start for entry in entries[1:]] + [len(page.lines)]
    for entry, subtree, limit in zip(entries, subtrees, following, strict=False):
        if entry.title and not entry.in_frame and (entry.lines != subtree or _is_bare(page, entry)):
            entry.lines = range(entry.lines.start, _run_end(page, entry, limit))
    for entry, after in pairwise(entries):
        stop = max(entry.mention.stop, min(entry.lines.stop, after.lines.start))
        entry.lines = range(entry.lines.start, stop)


def _is_bare(page: Page, entry: Entry) -> bool:
    """Whether its lines share their element with other entries, as between <br> tags."""
    return page.span(page.lines[entry.mention.start].element).stop > entry.lines.stop


def _run_end(page: Page, entry: Entry, limit: int) -> int:
    """A run also ends with its container, and at the next heading of its title's rank."""
    spans = map(page.span, _around(page, entry.lines.start))
    container = next((span for span in spans if span.stop > entry.lines.stop), entry.lines)
    stop = min(limit, container.stop, entry.lines.stop + LIST_REACH)
    rank = str(page.lines[entry.lines.start].element.tag)
    for line in page.lines[entry.lines.stop : stop]:
        tag = str(line.element.tag)
        is_heading = tag[0] == "h" and tag[1:].isdigit()
        if tag in FRAME_TAGS or (is_heading and (not rank[1:].isdigit() or tag <= rank)):
            return line.index
    return max(stop, entry.lines.stop)
