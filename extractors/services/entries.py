"""Which part of a page belongs to which address, and what that part is headed by.

Each address owns the largest subtree that holds it and no other. In a flat list there is no such
subtree, so it owns the run of lines from its title to the next one.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from extractors.html.lines import Element
from extractors.names.text import core_name_key, is_generic, plain_words
from extractors.page import Page
from extractors.results import FoundAddress
from extractors.services.frame import Frame
from extractors.services.titles import Title, TitleReader

LIST_REACH, LONE_REACH, REACH_BELOW = 30, 3, 3
"""How many lines from an address its title may be: in a list, on its own, and after it."""
MOST_ANCESTORS = 30
HEADING_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
PROSE_WORDS = 6
"""An address is part of a sentence when its line has this many words in lower case."""
TELLING_WORD = 8
"""A heading that shares a word of this length with a name is about that place."""

# Added to a title's own score. See `titles.STYLES`.
SAME_TEMPLATE = 4.0
LOOSELY_ALIKE = 0.75
OVERTAKEN = -1.5
REPEATED_TEXT = -6.0
FIRST_IN_BLOCK = 1.5
OUTSIDE_BLOCK = -1.0
JUST_ABOVE = 0.8
ALSO_ABOVE = 3.0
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
    frame = Frame(page)
    entries = [
        Entry(
            found, _before_heading(page, mention), mention.start in frame, _in_prose(page, mention)
        )
        for found in addresses
        for mention in found.mentions
        if mention
    ]
    entries.sort(key=lambda entry: entry.mention.start)
    _own_subtrees(page, entries)
    _read_titles(page, frame, entries)
    entries = _without_repeats(entries)
    _own_subtrees(page, entries)
    _fit_to_titles(page, frame, entries)
    return entries


def _around(page: Page, line: int) -> Iterator[Element]:
    element = page.lines[line].element
    return islice(chain([element], element.iterancestors()), MOST_ANCESTORS)


def _before_heading(page: Page, mention: range) -> range:
    """The next entry's heading may read like this address's town."""
    tags = [line.element.tag for line in page.lines[mention.start : mention.stop]]
    cut = next((n for n, tag in enumerate(tags) if tag in HEADING_RANKS and tag != tags[0]), None)
    return mention[:cut]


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


def _read_titles(page: Page, frame: Frame, entries: list[Entry]) -> None:
    reader = TitleReader(page)
    listed = [entry for entry in entries if not entry.in_frame]
    is_list = len({id(entry.found) for entry in listed}) > 1
    previous_stop = 0
    for entry in entries:
        reach = LIST_REACH if is_list and not entry.in_frame else LONE_REACH
        within_reach = range(max(previous_stop, entry.mention.start - reach), entry.mention.start)
        above = [index for index in within_reach if entry.in_frame or index not in frame]
        entry.titles = _titles_near(page, reader, entry, above, is_list)
        _score_places(entry, is_list)
        previous_stop = entry.lines.stop
    if is_list:
        _reward_templates(listed)
    for entry in entries:
        entry.titles.sort(key=lambda title: -title.score)


def _titles_near(
    page: Page, reader: TitleReader, entry: Entry, above: list[int], is_list: bool
) -> list[Title]:
    mention = entry.mention
    below = range(mention.stop, min(entry.lines.stop, mention.stop + REACH_BELOW * is_list))
    options = [reader.of_line(page.lines[index]) for index in above]
    options.append(reader.before_address(page.lines[mention.start], entry.found.address))
    options += [reader.of_line(page.lines[index]) for index in below]
    return [title for title in options if title]


def _score_places(entry: Entry, is_list: bool) -> None:
    titles, address_line = entry.titles, entry.mention.start
    town = core_name_key(entry.found.address.city or "")
    first = next((title for title in titles if title.line in entry.lines), None)
    nearest = {title.kind: title for title in titles if title.line <= address_line}
    for title in titles:
        key, distance, scores = core_name_key(title.text), address_line - title.line, title.scores
        is_outside = title.line not in entry.lines
        scores["distance"] = BELOW if distance < 0 else PER_LINE * distance
        scores["just above"] = JUST_ABOVE * (distance == 1)
        scores["is the town"] = IS_LOCALITY * (key == town)
        if first and is_list:
            scores["first in the block"] = FIRST_IN_BLOCK * (title is first)
            scores["outside the block"] = OUTSIDE_BLOCK * is_outside
        if distance == 0:  # "Lunch by the lake at Acme", and below it "Acme, 12 High Street".
            above = [core_name_key(other.text) for other in titles if other.line < title.line]
            words = [word for word in plain_words(title.text) if len(word) >= TELLING_WORD]
            echoes = [part for part in (key, *words) if part != town]
            scores["also above"] = ALSO_ABOVE * any(p in text for p in echoes for text in above)
        elif not title.is_styled:  # Only their place tells plain lines apart.
            opens_block = title is first and len(entry.lines) > len(entry.mention)
            title.style += ("first" if opens_block else str(distance),)
        elif is_outside:  # An entry that has no address leaves its title above the next one's.
            scores["a nearer one is like it"] = OVERTAKEN * (nearest[title.kind] is not title)


def _reward_templates(entries: list[Entry]) -> None:
    """Every entry of a list has its name in the same style, and a name of its own."""
    places = {(id(e.found), core_name_key(title.text)) for e in entries for title in e.titles}
    repeats = Counter(key for _, key in places)
    styles = Counter(style for e in entries for style in {title.style for title in e.titles})
    kinds = Counter(kind for e in entries for kind in {title.kind for title in e.titles})
    commonest = max(2, max(styles.values(), default=0))
    for entry in entries:
        for title in entry.titles:
            others = repeats[core_name_key(title.text)] - 1
            alike = (kinds[title.kind] - 1) * LOOSELY_ALIKE
            share = min(1, max(styles[title.style] - 1, alike) / (commonest - 1))
            title.scores["styled as the others"] = SAME_TEMPLATE * share
            title.scores["repeated"] = REPEATED_TEXT * min(1, 2 * others / len(entries))


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Keeps each address's best-headed mention, and those that the list names differently."""
    titles = [(entry.title.style, id(entry.found)) for entry in entries if entry.title]
    styles = Counter(style for style, _ in set(titles))
    kept: dict[int, dict[str, Entry]] = {}
    for entry in sorted(entries, key=lambda e: (e.in_frame, -(e.title.score if e.title else 0))):
        others = kept.setdefault(id(entry.found), {})
        key = core_name_key(entry.title.text) if entry.title else ""
        first = next(iter(others.values()), None)
        if first is None:
            others[key] = entry
        elif entry.in_frame:
            first.in_frame = True
        elif _style(entry) == _style(first) and styles[_style(entry)] > 1:
            others.setdefault(key, entry)
    chosen = {entry for others in kept.values() for entry in others.values()}
    return [entry for entry in entries if entry in chosen]


def _style(entry: Entry) -> tuple[str, ...]:
    return entry.title.style if entry.title else ()


def _fit_to_titles(page: Page, frame: Frame, entries: list[Entry]) -> None:
    """An entry whose title is outside its subtree runs from there to the next entry."""
    in_flat_list = [_is_in_flat_list(page, entry) for entry in entries]
    for entry in entries:
        title = entry.title
        if title and (title.line < entry.lines.start or _follows_its_like(title, entry)):
            entry.lines = range(title.line, entry.lines.stop)
    following = [entry.lines.start for entry in entries[1:]] + [len(page.lines)]
    for entry, is_flat, limit in zip(entries, in_flat_list, following, strict=False):
        stop = _container(page, entry).stop if is_flat else entry.lines.stop
        stop = min(stop, limit, entry.lines.stop + LIST_REACH)
        after = range(entry.mention.stop, 0 if entry.in_frame else stop)
        stop = next((i for i in after if i in frame or _heads_another(page, entry, i)), stop)
        entry.lines = range(entry.lines.start, max(stop, entry.mention.stop))


def _is_in_flat_list(page: Page, entry: Entry) -> bool:
    """Whether its title is outside its subtree, or it has none, as between <br> tags."""
    if entry.in_frame or not entry.title:
        return False
    own_element = page.span(page.lines[entry.mention.start].element)
    return entry.title.line < entry.lines.start or own_element.stop > entry.lines.stop


def _follows_its_like(title: Title, entry: Entry) -> bool:
    """Whether its subtree also holds an earlier entry, which has no address."""
    earlier = range(entry.lines.start, title.line)
    return any(other.line in earlier and other.style == title.style for other in entry.titles)


def _container(page: Page, entry: Entry) -> range:
    spans = map(page.span, _around(page, entry.lines.start))
    return next((span for span in spans if span.stop >= entry.lines.stop), entry.lines)


def _heads_another(page: Page, entry: Entry, index: int) -> bool:
    line = page.lines[index]
    if not entry.title or index <= entry.title.line or line.element.tag not in HEADING_RANKS:
        return False
    own_rank = HEADING_RANKS.get(str(page.lines[entry.title.line].element.tag), len(HEADING_RANKS))
    return HEADING_RANKS[str(line.element.tag)] <= own_rank and not is_generic(line.text)
