"""Recognises a line of public transport, such as "tram 4", "the 33 bus" or "U2"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gazetteer.lines import Mode
from search.query.concepts import Concept, ranked_kinds
from search.query.lexicon import Role
from search.query.line_terms import line_term
from search.query.sentence import Sentence
from search.query.spans import Span
from search.query.times import find_times

MAX_NAME_WORDS = 3

_REF = re.compile(r"[a-z]{0,3}\d{1,4}[a-z]?|[a-z]")
_CODE = re.compile(r"([a-z]{1,3})\d{1,3}[a-z]?")


class _Vehicle(NamedTuple):
    stop_kind: str
    modes: tuple[Mode, ...]


# People and mappers draw the borders between modes differently, so a word covers several.
_ANY = _Vehicle("public_transport", tuple(Mode))
_VEHICLES = {
    "bus_lines": _Vehicle("bus_stop", (Mode.BUS, Mode.TROLLEYBUS)),
    "tram_lines": _Vehicle("tram_stop", (Mode.TRAM, Mode.LIGHT_RAIL)),
    "metro_lines": _Vehicle("metro", (Mode.SUBWAY, Mode.LIGHT_RAIL, Mode.MONORAIL)),
    "train_lines": _Vehicle("station", (Mode.TRAIN, Mode.LIGHT_RAIL, Mode.SUBWAY, Mode.FUNICULAR)),
    "ferry_lines": _Vehicle("ferry", (Mode.FERRY,)),
}


def find_lines(sentence: Sentence) -> Iterator[Span]:
    reader = _LineReader(sentence)
    for list_name, vehicle in _VEHICLES.items():
        for word in sentence.find(list_name):
            yield from reader.number_after(word, vehicle)
            yield from reader.number_before(word, vehicle)
    for word in sentence.find("any_lines"):
        yield from reader.number_after(word, _ANY)
        yield from reader.name_before(word)
    yield from reader.bare_code()


class _LineReader:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._words = sentence, sentence.words
        self._links = [*sentence.find("any_lines"), *sentence.find("line_numbers")]
        self._stop_words = list(sentence.find("line_stops"))
        self._prefixes = {found.start for found in sentence.find("line_prefixes")}

    def number_after(self, word: range, vehicle: _Vehicle) -> Iterator[Span]:
        """Reads "bus 33", "tram line 4", "bus no. 33" and "metro U 2"."""
        start = word.stop
        for link in sorted(self._links, key=lambda found: found.start):
            if link.start == start:
                start = link.stop
        stop = start + 1
        if start in self._prefixes and "".join(self._words[stop : stop + 1]).isdigit():
            stop += 1
        # The "a" of "bus a Madrid" is no line, and "metro 24h" asks for a time.
        is_word = start in self._sentence.small and stop == start + 1 < len(self._words)
        if self._is_ref(start, stop) and not (is_word or self._is_time(start)):
            yield from self._spans(range(word.start, stop), range(start, stop), vehicle)

    def number_before(self, word: range, vehicle: _Vehicle) -> Iterator[Span]:
        """Reads "33 bus" and "F train", but not "2 train tickets" or "take a bus"."""
        at = word.start - 1
        if not self._is_ref(at, at + 1) or at in self._sentence.small:
            return
        followers = [*self._stop_words, *self._links, *self._sentence.find("fillers")]
        followers += self._sentence.find("near")
        ends = {len(self._words), *self._sentence.small, *(found.start for found in followers)}
        if word.stop in ends:
            stop = max([word.stop, *(one.stop for one in self._links if one.start == word.stop)])
            yield from self._spans(range(at, stop), range(at, at + 1), vehicle)

    def name_before(self, word: range) -> Iterator[Span]:
        """Reads "the Central line", if nothing else is asked for. It may as well be a firm."""
        start = 1 if 0 in self._sentence.small else 0
        if 0 < word.start - start <= MAX_NAME_WORDS:
            for span in self._spans(range(start, word.stop), range(start, word.start), _ANY, False):
                if span.positions[-1] == len(self._words) - 1:
                    yield Span(span.positions, span.meaning, ("named_line",))

    def bare_code(self) -> Iterator[Span]:
        """Reads "U2" or "S 1", alone or beside a word for a stop."""
        idle = set(self._sentence.small) - self._prefixes
        for found in (*self._stop_words, *self._sentence.find("fillers")):
            idle.update(found)
        rest = [at for at in range(len(self._words)) if at not in idle]
        code = _CODE.fullmatch("".join(self._words[at] for at in rest))
        if code and any(Sentence(code[1], self._sentence.languages).find("line_prefixes")):
            ref = range(rest[0], rest[-1] + 1)
            yield from self._spans(ref, ref, _ANY, False)

    def _is_ref(self, start: int, stop: int) -> bool:
        return start >= 0 and bool(_REF.fullmatch("".join(self._words[start:stop])))

    def _is_time(self, position: int) -> bool:
        times = find_times(self._sentence)
        return any(position in span.positions and not span.doubts for span in times)

    def _spans(
        self, positions: range, ref: range, vehicle: _Vehicle, is_sure: bool = True
    ) -> Iterator[Span]:
        """Yields the line's span, and a longer one for each word for a stop beside it."""
        key = " ".join(self._words[ref.start : ref.stop])
        terms = frozenset(line_term(mode, key) for mode in vehicle.modes)
        extents = [positions]
        for word in self._stop_words:
            between = range(word.stop, positions.start)  # "Stops of the bus 33"
            if word.start == positions.stop:
                extents.append(range(positions.start, word.stop))
            elif word.stop <= positions.start and self._sentence.small.issuperset(between):
                extents.append(range(word.start, positions.stop))
        for extent in extents:
            concept = Concept(
                self._sentence.excerpt(extent),
                wordings=(),
                role=Role.KIND,
                kinds=ranked_kinds(vehicle.stop_kind),
                line_terms=terms,
                line_ref=self._sentence.excerpt(ref) if is_sure else "",
            )
            yield Span(extent, concept)
