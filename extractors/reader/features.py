"""Measures the features of each line that tell a page's main text from its boilerplate.

Li, Liu, Hu and Zhu use text density and link density. Here those two are taken for the line, its
neighbours and the boxes around it, beside the line's place, its punctuation and the markup's names.
Each private function yields features as arrays, with one value for each line.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from extractors.reader.layout import TAG_GROUPS, Floats, Integers, Layout, Mask, running_total
from extractors.reader.vocabulary import CUE_WORDS, Part

SCREEN_COLUMNS = 80
BOX_LEVELS = 4
MIN_PROSE_CHARS = 80
MAX_CUE_LINE_CHARS = 160
_CUE_OF_WORD: dict[str, int] = {}
for _cue, _cue_words in enumerate(CUE_WORDS):
    _CUE_OF_WORD.update(dict.fromkeys(_cue_words, _cue))
_CHARACTER_CLASSES = (
    " ",
    ",;",
    ".!。",
    "?",
    ":",
    "0123456789",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZÅÄÖÜ",
    "$£€",
    "|·•»›→/",
    "…]",
)
_ENDING_CLASSES = (3, 4, 5, 10)
"""These are the full stop, question mark, colon and ellipsis above, counted from 1."""
_CLASS_OF_CHARACTER = np.zeros(0x10000, np.uint8)
for _number, _members in enumerate(_CHARACTER_CLASSES, 1):
    _CLASS_OF_CHARACTER[list(map(ord, _members))] = _number


def line_features(layout: Layout) -> Floats:
    """Returns a row of features for each line. The page must have at least one line."""
    cues = _cues(layout)
    prose = (layout.lengths - layout.link_lengths) * (layout.lengths >= MIN_PROSE_CHARS)
    rows = [
        *_densities(layout),
        *_characters(layout),
        *(layout.tags == np.arange(1, len(TAG_GROUPS))[:, np.newaxis]),
        *cues,
        *cues[:, last_marked(layout.headings)],
        *_repetition(layout),
        *_position(layout, prose),
        *_boxes(layout, prose),
        *layout.roles,
    ]
    return np.array(rows, np.float32).T


def context_features(layout: Layout, probabilities: Floats) -> Floats:
    """Returns features that describe the first network's probabilities around each line.

    They help because main text comes in runs of lines.
    """
    lengths = layout.lengths
    mass = probabilities * lengths
    total = mass.sum() + 1
    rows = [probabilities, np.cumsum(mass) / total, np.full_like(mass, np.log1p(total))]
    for step in (-2, -1, 1, 2):
        rows.append(_shifted(probabilities, step))
    for first, last in ((-4, -1), (1, 4), (-15, -1), (1, 15)):
        rows.append(window_totals(mass, first, last) / (window_totals(lengths, first, last) + 1))
    box_mass, box_length = layout.totals(mass), layout.totals(lengths)
    box_mean = layout.totals(probabilities) / (layout.stops - layout.starts)
    for boxes in _enclosing_boxes(layout):
        rows += [box_mass[boxes] / box_length[boxes], box_mass[boxes] / total, box_mean[boxes]]
    for share in (0.5, 0.75, 0.9):
        rows.append(_in_best_box(layout, box_mass >= share * (total - 1), box_length))
    rows.append(_in_best_box(layout, box_length > 0, box_length - 2 * box_mass))
    shapes = layout.shapes
    rows.append((np.bincount(shapes, mass) / np.maximum(np.bincount(shapes, lengths), 1))[shapes])
    rows.append(np.bincount(shapes, mass)[shapes] / total)
    section = last_marked(layout.headings)
    rows.append((np.bincount(section, mass) / (np.bincount(section, lengths) + 1))[section])
    return np.array(rows, np.float32).T


def last_marked(marks: Mask) -> Integers:
    """Returns for each line the nearest marked line at or before it, or else the first line."""
    return np.maximum.accumulate(np.arange(len(marks)) * marks)


def _densities(layout: Layout) -> Iterator[Floats]:
    lengths, links = layout.lengths, layout.link_lengths
    size, link_density = np.log1p(lengths), links / lengths
    yield lengths / (np.ceil(lengths / SCREEN_COLUMNS) * SCREEN_COLUMNS)
    for step in (-2, -1, 0, 1, 2):
        yield _shifted(size, step)
        yield _shifted(link_density, step)
    for first, last in ((-6, -1), (1, 6)):
        around = window_totals(lengths, first, last)
        yield np.log1p(around)
        yield window_totals(links, first, last) / (around + 1)


def _characters(layout: Layout) -> Iterator[Floats | Mask]:
    """Yields the share of each class of character, and the class that ends the line."""
    codes = np.frombuffer(f"{layout.page.text}\n".encode("utf-32-le", "replace"), np.uint32)
    classes = _CLASS_OF_CHARACTER.take(codes, mode="clip")
    widths = layout.lengths.astype(np.intp) + 1
    kinds = len(_CHARACTER_CLASSES) + 1
    cells = np.repeat(np.arange(len(widths)) * kinds, widths) + classes
    counts = np.bincount(cells, minlength=len(widths) * kinds).reshape(-1, kinds).T
    yield from np.sqrt(counts[1:] / layout.lengths)
    endings = classes[np.cumsum(widths) - 2]
    for kind in _ENDING_CLASSES:
        yield endings == kind


def _cues(layout: Layout) -> Floats:
    """Returns a row for each kind of cue word, and one for the words shared with the title."""
    found = np.zeros((len(CUE_WORDS) + 1, len(layout.lengths)), np.float32)
    title = set(_words(layout.page.title))
    known_words = title | _CUE_OF_WORD.keys()
    lines = layout.page.lines
    for number in np.flatnonzero(layout.lengths <= MAX_CUE_LINE_CHARS).tolist():
        words = _words(lines[number].text)
        if not known_words.isdisjoint(words):
            for word in _CUE_OF_WORD.keys() & words:
                found[_CUE_OF_WORD[word], number] = 1
            found[-1, number] = 2 * len(title.intersection(words)) / (len(words) + len(title))
    return found


def _words(text: str) -> list[str]:
    return text.lower().rstrip(".:!?…").split()


def _repetition(layout: Layout) -> Iterator[Floats | Mask]:
    lines = layout.page.lines
    texts = [line.text for line in lines]
    counts = Counter(texts)
    copies = np.array([counts[text] for text in texts], np.float32)
    repeats = np.zeros(len(lines), np.bool_)
    seen = set()
    for index, line_text in enumerate(texts):
        if line_text in seen:
            repeats[index] = True
        seen.add(line_text)
    yield np.log(copies)
    yield repeats
    yield window_totals(repeats, -3, 3) / np.float32(7)
    yield np.log(np.array([line.text_nodes for line in lines], np.float32))
    shapes = layout.shapes
    number = np.bincount(shapes)[shapes]
    text = np.bincount(shapes, layout.lengths)[shapes]
    yield from (np.log(number), np.log(text / number), text / layout.lengths.sum())


def _position(layout: Layout, prose: Floats) -> Iterator[Floats | Mask]:
    titles = layout.tags == TAG_GROUPS.index("h1")
    lengths = layout.lengths
    numbers = np.arange(len(lengths), dtype=np.float32)
    yield numbers / np.float32(len(lengths))
    yield (np.cumsum(lengths) - lengths / 2) / lengths.sum()
    yield (np.cumsum(prose) - prose / 2) / (prose.sum() + 1)
    from_title = numbers - titles.argmax()
    yield from_title < 0
    yield np.log1p(np.abs(from_title))
    yield np.log1p(numbers - last_marked(layout.headings))
    yield np.log1p(numbers - last_marked(prose > 0))
    yield np.log1p(numbers - last_marked(prose[::-1] > 0))[::-1]
    yield layout.depths[layout.box_of_line].astype(np.float32)
    box_prose, box_length = layout.totals(prose), layout.totals(lengths)
    for share in (0.5, 0.8):
        yield _in_best_box(layout, box_prose >= share * prose.sum(), box_length)
    whole_page = (
        titles.any(),
        np.log1p(prose.sum()),
        np.log(len(lengths)),
        prose.sum() / lengths.sum(),
        layout.link_lengths.sum() / lengths.sum(),
        layout.roles[Part.MAIN].any(),
        layout.roles[Part.ARTICLE].any(),
    )
    for value in whole_page:
        yield np.full_like(lengths, value)


def _boxes(layout: Layout, prose: Floats) -> Iterator[Floats]:
    length, box_prose = layout.totals(layout.lengths), layout.totals(prose)
    measures = np.array(
        [
            np.log(length),
            np.log(length / (layout.stops - layout.starts)),
            layout.totals(layout.link_lengths) / length,
            box_prose / (box_prose[0] + 1),
            np.log1p(np.bincount(layout.parents, minlength=len(length))),
        ]
    )
    for boxes in _enclosing_boxes(layout):
        yield from measures[:, boxes]


def _enclosing_boxes(layout: Layout) -> Iterator[Integers]:
    """Yields for each line the smallest box with other lines too, then its parent, and so on."""
    boxes = layout.box_of_line
    boxes = np.where((layout.stops - layout.starts)[boxes] > 1, boxes, layout.parents[boxes])
    for _ in range(BOX_LEVELS):
        yield boxes
        boxes = layout.parents[boxes]


def _in_best_box(layout: Layout, eligible: Mask, costs: Floats) -> Mask:
    """Marks the lines of the eligible box that has the lowest cost."""
    box = np.where(eligible, costs, np.inf).argmin()
    inside = np.zeros(len(layout.lengths), np.bool_)
    inside[layout.starts[box] : layout.stops[box]] = True
    return inside


def _shifted(values: Floats, step: int) -> Floats:
    return values.take(np.arange(step, len(values) + step), mode="clip")


def window_totals(values: Floats | Mask, first: int, last: int) -> Floats:
    """Returns for each line the sum over the lines from `first` to `last` steps away."""
    running, count = running_total(values), len(values)
    stops, starts = np.arange(last + 1, count + last + 1), np.arange(first, count + first)
    return (running.take(stops, mode="clip") - running.take(starts, mode="clip")).astype(np.float32)
