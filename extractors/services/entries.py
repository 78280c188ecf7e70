"""Decides which part of a page belongs to which address, and what that part's title is.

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

# A title is at most this many lines from its address.
MAX_LINES_ABOVE_IN_LIST = 30
MAX_LINES_ABOVE = 3
MAX_LINES_BELOW = 3
MAX_ANCESTORS = 30
HEADING_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
MIN_PROSE_WORDS = 6
"""An address is part of a sentence when its line has this many words in lower case."""
MIN_DISTINCTIVE_WORD_CHARS = 8
"""A heading that shares a word of this length with a name is about that place."""

# These are added to the score that a title has for its style. See `titles.STYLE_SCORES`.
SAME_STYLE_BONUS = 4.0
SIMILAR_STYLE_FACTOR = 0.75
NEARER_TITLE_PENALTY = -1.5
REPEATED_TEXT_PENALTY = -6.0
FIRST_IN_BLOCK_BONUS = 1.5
OUTSIDE_BLOCK_PENALTY = -1.0
JUST_ABOVE_BONUS = 0.8
ALSO_ABOVE_BONUS = 3.0
BELOW_PENALTY = -1.5
PENALTY_PER_LINE = -0.03
TOWN_NAME_PENALTY = -1.0
MIN_TITLE_SCORE = 0.5


@dataclass(slots=True, eq=False)
class Entry:
    """One mention of an address, with the text around it."""

    found: FoundAddress
    mention: range
    in_frame: bool
    """This is true in the site's header or footer, where the address is the site owner's."""
    in_prose: bool
    lines: range = range(0)
    titles: list[Title] = field(default_factory=list)
    """These are the possible titles, best first."""

    @property
    def title(self) -> Title | None:
        """Returns the best title, if it scores enough."""
        if self.titles and self.titles[0].score >= MIN_TITLE_SCORE:
            return self.titles[0]
        return None


def find_entries(page: Page, addresses: Sequence[FoundAddress]) -> list[Entry]:
    """Returns the entries in page order.

    An address has several entries only if it is listed under several names.
    """
    frame = Frame(page)
    entries = []
    for found in addresses:
        for mention in found.mentions:
            if mention:
                lines = _before_heading(page, mention)
                entries.append(
                    Entry(found, lines, mention.start in frame, _in_prose(page, mention))
                )
    entries.sort(key=lambda entry: entry.mention.start)
    _assign_subtrees(page, entries)
    _read_titles(page, frame, entries)
    entries = _without_repeats(entries)
    _assign_subtrees(page, entries)
    _fit_to_titles(page, frame, entries)
    return entries


def _enclosing_elements(page: Page, line: int) -> Iterator[Element]:
    """Returns the line's element and its ancestors, innermost first."""
    element = page.lines[line].element
    return islice(chain([element], element.iterancestors()), MAX_ANCESTORS)


def _before_heading(page: Page, mention: range) -> range:
    """Cuts the mention at a heading, since the next entry's title may read like this one's town."""
    lines = page.lines[mention.start : mention.stop]
    for count, line in enumerate(lines):
        if line.element.tag in HEADING_RANKS and line.element.tag != lines[0].element.tag:
            return mention[:count]
    return mention


def _in_prose(page: Page, mention: range) -> bool:
    words = page.lines[mention.start].text[:1000].split()
    return sum(word.islower() and word.isalpha() for word in words) >= MIN_PROSE_WORDS


def _assign_subtrees(page: Page, entries: list[Entry]) -> None:
    """Sets each entry's lines to the largest subtree that holds no other entry."""
    starts = [entry.mention.start for entry in entries]

    def entries_in(lines: range) -> int:
        return bisect_left(starts, lines.stop) - bisect_left(starts, lines.start)

    for entry in entries:
        entry.lines = entry.mention
        sharing_line = entries_in(entry.mention)
        for element in _enclosing_elements(page, entry.mention.start):
            span = page.span(element)
            if entries_in(span) > sharing_line:
                break
            entry.lines = range(span.start, max(span.stop, entry.mention.stop))


def _read_titles(page: Page, frame: Frame, entries: list[Entry]) -> None:
    """Finds and scores each entry's possible titles."""
    reader = TitleReader(page)
    listed = [entry for entry in entries if not entry.in_frame]
    is_list = len({id(entry.found) for entry in listed}) > 1
    previous_stop = 0
    for entry in entries:
        max_lines = MAX_LINES_ABOVE
        if is_list and not entry.in_frame:
            max_lines = MAX_LINES_ABOVE_IN_LIST
        nearby = range(max(previous_stop, entry.mention.start - max_lines), entry.mention.start)
        above = [index for index in nearby if entry.in_frame or index not in frame]
        entry.titles = _titles_near(page, reader, entry, above, is_list)
        _score_positions(entry, is_list)
        previous_stop = entry.lines.stop
    if is_list:
        _reward_templates(listed)
    for entry in entries:
        entry.titles.sort(key=lambda title: -title.score)


def _titles_near(
    page: Page, reader: TitleReader, entry: Entry, above: list[int], is_list: bool
) -> list[Title]:
    mention = entry.mention
    options = [reader.of_line(page.lines[index]) for index in above]
    options.append(reader.before_address(page.lines[mention.start], entry.found.address))
    if is_list:
        for index in range(mention.stop, min(entry.lines.stop, mention.stop + MAX_LINES_BELOW)):
            options.append(reader.of_line(page.lines[index]))
    return [title for title in options if title]


def _score_positions(entry: Entry, is_list: bool) -> None:
    """Scores each of the entry's titles by where it stands."""
    titles, address_line = entry.titles, entry.mention.start
    town = core_name_key(entry.found.address.city or "")
    first = next((title for title in titles if title.line in entry.lines), None)
    nearest = {title.kind: title for title in titles if title.line <= address_line}
    for title in titles:
        key, distance, scores = core_name_key(title.text), address_line - title.line, title.scores
        is_outside = title.line not in entry.lines
        if distance < 0:
            scores["distance"] = BELOW_PENALTY
        else:
            scores["distance"] = PENALTY_PER_LINE * distance
        scores["just above"] = JUST_ABOVE_BONUS * (distance == 1)
        scores["is the town"] = TOWN_NAME_PENALTY * (key == town)
        if first and is_list:
            scores["first in the block"] = FIRST_IN_BLOCK_BONUS * (title is first)
            scores["outside the block"] = OUTSIDE_BLOCK_PENALTY * is_outside
        if distance == 0:
            scores["also above"] = ALSO_ABOVE_BONUS * _is_repeated_above(title, titles, town)
        elif not title.is_styled:  # Plain lines differ only in their position.
            if title is first and len(entry.lines) > len(entry.mention):
                title.style += ("first",)
            else:
                title.style += (str(distance),)
        elif is_outside:  # An entry that has no address leaves its title above the next one's.
            scores["a nearer one is like it"] = NEARER_TITLE_PENALTY * (
                nearest[title.kind] is not title
            )


def _is_repeated_above(title: Title, titles: list[Title], town: str) -> bool:
    """Returns whether an earlier title has this one's text, or one of its long words.

    For example, "Lunch by the lake at Acme" may stand above "Acme, 12 High Street".
    """
    parts = {word for word in plain_words(title.text) if len(word) >= MIN_DISTINCTIVE_WORD_CHARS}
    parts.add(core_name_key(title.text))
    parts.discard(town)
    for other in titles:
        if other.line < title.line:
            text = core_name_key(other.text)
            if any(part in text for part in parts):
                return True
    return False


def _reward_templates(entries: list[Entry]) -> None:
    """Favours titles that are styled like the other entries', and penalises repeated text."""
    named_addresses = set()
    styles: Counter[tuple[str, ...]] = Counter()
    kinds: Counter[tuple[str, ...]] = Counter()
    for entry in entries:
        for title in entry.titles:
            named_addresses.add((id(entry.found), core_name_key(title.text)))
        styles.update({title.style for title in entry.titles})
        kinds.update({title.kind for title in entry.titles})
    repeats = Counter(key for _, key in named_addresses)
    commonest = max(2, max(styles.values(), default=0))
    for entry in entries:
        for title in entry.titles:
            others = repeats[core_name_key(title.text)] - 1
            alike = (kinds[title.kind] - 1) * SIMILAR_STYLE_FACTOR
            share = min(1, max(styles[title.style] - 1, alike) / (commonest - 1))
            title.scores["styled as the others"] = SAME_STYLE_BONUS * share
            title.scores["repeated"] = REPEATED_TEXT_PENALTY * min(1, 2 * others / len(entries))


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Keeps each address's entry with the best title, and those listed under other names."""
    styled_addresses = set()
    for entry in entries:
        if entry.title:
            styled_addresses.add((entry.title.style, id(entry.found)))
    styles = Counter(style for style, _ in styled_addresses)
    kept: dict[int, dict[str, Entry]] = {}
    for entry in sorted(entries, key=_preference):
        others = kept.setdefault(id(entry.found), {})
        key = core_name_key(entry.title.text) if entry.title else ""
        first = next(iter(others.values()), None)
        if first is None:
            others[key] = entry
        elif entry.in_frame:
            first.in_frame = True
        elif _style(entry) == _style(first) and styles[_style(entry)] > 1:
            others.setdefault(key, entry)
    chosen: set[Entry] = set()
    for others in kept.values():
        chosen.update(others.values())
    return [entry for entry in entries if entry in chosen]


def _preference(entry: Entry) -> tuple[bool, float]:
    """Sorts entries outside the header and footer first, and then those with better titles."""
    if not entry.title:
        return entry.in_frame, 0
    return entry.in_frame, -entry.title.score


def _style(entry: Entry) -> tuple[str, ...]:
    if not entry.title:
        return ()
    return entry.title.style


def _fit_to_titles(page: Page, frame: Frame, entries: list[Entry]) -> None:
    """Makes an entry whose title is outside its subtree run from the title to the next entry."""
    in_flat_list = [_is_in_flat_list(page, entry) for entry in entries]
    for entry in entries:
        title = entry.title
        if title and (title.line < entry.lines.start or _follows_similar_title(title, entry)):
            entry.lines = range(title.line, entry.lines.stop)
    following = [entry.lines.start for entry in entries[1:]] + [len(page.lines)]
    for entry, is_flat, limit in zip(entries, in_flat_list, following, strict=False):
        stop = entry.lines.stop
        if is_flat:
            stop = _container(page, entry).stop
        stop = min(stop, limit, entry.lines.stop + MAX_LINES_ABOVE_IN_LIST)
        if not entry.in_frame:
            for index in range(entry.mention.stop, stop):
                if index in frame or _starts_next_entry(page, entry, index):
                    stop = index
                    break
        entry.lines = range(entry.lines.start, max(stop, entry.mention.stop))


def _is_in_flat_list(page: Page, entry: Entry) -> bool:
    """Returns whether the entry lacks a subtree that holds its title, as between <br> tags."""
    if entry.in_frame or not entry.title:
        return False
    own_element = page.span(page.lines[entry.mention.start].element)
    return entry.title.line < entry.lines.start or own_element.stop > entry.lines.stop


def _follows_similar_title(title: Title, entry: Entry) -> bool:
    """Returns whether the entry's subtree also holds an earlier entry, which has no address."""
    earlier = range(entry.lines.start, title.line)
    return any(other.line in earlier and other.style == title.style for other in entry.titles)


def _container(page: Page, entry: Entry) -> range:
    """Returns the lines of the innermost element that contains the entry."""
    for element in _enclosing_elements(page, entry.lines.start):
        span = page.span(element)
        if span.stop >= entry.lines.stop:
            return span
    return entry.lines


def _starts_next_entry(page: Page, entry: Entry, index: int) -> bool:
    """Returns whether the line is a heading that ranks at least as high as the entry's title."""
    line = page.lines[index]
    if not entry.title or index <= entry.title.line or line.element.tag not in HEADING_RANKS:
        return False
    own_rank = HEADING_RANKS.get(str(page.lines[entry.title.line].element.tag), len(HEADING_RANKS))
    return HEADING_RANKS[str(line.element.tag)] <= own_rank and not is_generic(line.text)
