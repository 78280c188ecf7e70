"""Takes one part out of the typed words, and leaves the rest as it was typed."""

from collections.abc import Collection, Mapping, Sequence

from search.query.reading import Reading
from search.query.sentence import Sentence, tokens_of
from search.query.spans import Mark, marked, positions_of

_APOSTROPHES = ("'", "’")
_LINKS = (Mark.SMALL, Mark.AND, Mark.BUT, Mark.OR)


class Rewording:
    """Positions are those of the reading's sentence, which lacks the words that said where."""

    def __init__(self, typed: str, place_typed: str, reading: Reading) -> None:
        self._reading = reading
        self._words = reading.sentence.words
        self._typed = Sentence(typed, ())
        self._place = _last_run(self._typed.words, _words_of(place_typed))
        words = self._typed.words
        if words[: self._place.start] + words[self._place.stop :] != self._words:  # It was respelt.
            self._typed = Sentence(f"{reading.sentence.text} {place_typed}", ())
            self._place = range(len(self._words), len(self._typed.words))

    @property
    def without_place(self) -> str:
        return self._cut(self._place, {})

    def find(self, text: str, among: Collection[int] | None = None) -> list[int]:
        """Returns where the words of a text stand. They need not be neighbours."""
        wanted = _words_of(text)
        free = list(range(len(self._words)))
        if among is not None:
            free = sorted(set(among))
        run = _last_run([self._words[at] for at in free], wanted)
        found = free[run.start : run.stop]
        if not found:
            found = [at for at in free if self._words[at] in wanted]
        if found and self._is_ending(found[-1] + 1):
            found.append(found[-1] + 1)
        return found

    def as_typed(self, positions: Collection[int]) -> str:
        """Returns those words with their capitals, and with a sign such as € beside them."""
        others = set(range(len(self._typed.words)))
        others.difference_update(map(self._typed_position, positions))
        return self._cut(others, {}).strip("¿?!.")

    def without(self, positions: Collection[int]) -> str:
        """Also takes out the words that joined them to the rest: "with a", "or"."""
        gone = [*positions, *self._links_of(positions)]
        return self._cut(set(map(self._typed_position, gone)), {})

    def without_part(self, part: str, other_parts: Sequence[str]) -> str | None:
        """Takes a part out of a compound: "vegaanipizza". It returns None if no word has it."""
        for at, word in enumerate(self._words):
            if part in word:
                rest = [other for other in other_parts if other in word and other != part]
                return self._cut((), {self._typed_position(at): " ".join(rest)})
        return None

    def _typed_position(self, position: int) -> int:
        """Returns where a word of the reading stands among the typed words."""
        if position < self._place.start:
            return position
        return position + len(self._place)

    def _is_ending(self, position: int) -> bool:
        """Returns True for the s of "McDonald's"."""
        if position >= len(self._words) or len(self._words[position]) > 1:
            return False
        return self._follows_apostrophe(position)

    def _follows_apostrophe(self, position: int) -> bool:
        return position > 0 and self._reading.sentence.gap_before(position) in _APOSTROPHES

    def _links_of(self, positions: Collection[int]) -> list[int]:
        """Returns the linking words that would be left dangling without these words."""
        if not positions:
            return []
        links = self._all_links()
        before = _run_from(min(positions) - 1, -1, links)
        after = _run_from(max(positions) + 1, 1, links)
        is_first = min(positions) == len(before)
        if is_first:
            return before + after
        ors = set(positions_of(marked(self._reading.spans, Mark.OR)))
        if ors.isdisjoint(before) and not ors.isdisjoint(after):
            return after
        return before

    def _all_links(self) -> set[int]:
        links = set()
        for span in self._reading.spans:
            for at in span.positions:
                if span.meaning in _LINKS and not self._follows_apostrophe(at):
                    links.add(at)
        return links

    def _cut(self, gone: Collection[int], replacements: Mapping[int, str]) -> str:
        """Returns the typed text without some words, and without the signs that cling to them."""
        typed = self._typed
        text = ""
        if 0 not in gone:
            text = typed.gap_before(0)
        for at, token in enumerate(typed.tokens):
            gap = typed.gap_before(at + 1)
            if at not in gone:
                text += replacements.get(at, typed.text[token.start : token.end])
                if at + 1 in gone:
                    gap = gap.rpartition(" ")[0] + " "
                text += gap
            elif at + 1 not in gone and at + 1 < len(typed.tokens):
                signs_of_next_word = gap.split(" ")[1:]
                text += " " + "".join(signs_of_next_word)
        return " ".join(text.split()).strip(" ,;")


def _words_of(text: str) -> list[str]:
    return [token.word for token in tokens_of(text)]


def _run_from(start: int, step: int, allowed: Collection[int]) -> list[int]:
    """Returns the positions from `start` on, in one direction, while they are allowed."""
    run = []
    while start in allowed:
        run.append(start)
        start += step
    return run


def _last_run(words: Sequence[str], wanted: list[str]) -> range:
    for start in reversed(range(len(words) - len(wanted) + 1)):
        if list(words[start : start + len(wanted)]) == wanted:
            return range(start, start + len(wanted))
    return range(0)
