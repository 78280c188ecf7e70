"""Takes one part out of the typed words, and leaves the rest as it was typed."""

from collections.abc import Collection, Sequence

from search.query.reading import Reading
from search.query.sentence import Sentence, tokens_of
from search.query.spans import Mark

_APOSTROPHES = ("'", "’")
_LINKS = (Mark.SMALL, Mark.AND, Mark.BUT, Mark.OR)


class Rewording:
    """Positions are those of the reading's sentence, which lacks the words that said where."""

    def __init__(self, typed: str, place_typed: str, reading: Reading) -> None:
        self._reading = reading
        self._words = reading.sentence.words
        self._typed = Sentence(typed, ())
        self._place = _last_run(self._typed.words, _words_of(place_typed))
        self._in_typed = [at for at in range(len(self._typed.words)) if at not in self._place]
        if tuple(self._typed.words[at] for at in self._in_typed) != self._words:  # It was respelt.
            self._typed = Sentence(f"{reading.sentence.text} {place_typed}", ())
            self._in_typed = list(range(len(self._words)))
            self._place = range(len(self._words), len(self._typed.words))

    @property
    def without_place(self) -> str:
        return self._cut(self._place, {})

    def find(self, text: str, among: Collection[int] | None = None) -> list[int]:
        """Returns where the words of a text stand. They need not be neighbours."""
        wanted = _words_of(text)
        free = [at for at in range(len(self._words)) if among is None or at in among]
        run = _last_run([self._words[at] for at in free], wanted)
        found = [free[at] for at in run] or [at for at in free if self._words[at] in wanted]
        if found and found[-1] + 1 < len(self._words):
            has_ending = self._reading.sentence.gap_before(found[-1] + 1) in _APOSTROPHES
            if has_ending and len(self._words[found[-1] + 1]) == 1:  # "McDonald's"
                found.append(found[-1] + 1)
        return found

    def as_typed(self, positions: Collection[int]) -> str:
        """Returns those words with their capitals, and with a sign such as € beside them."""
        others = set(range(len(self._typed.words))) - {self._in_typed[at] for at in positions}
        return self._cut(others, {}).strip("¿?!.")

    def without(self, positions: Collection[int]) -> str:
        """Also takes out the words that joined them to the rest: "with a", "or"."""
        gone = {*positions, *self._links_of(positions)}
        return self._cut({self._in_typed[at] for at in gone}, {})

    def without_part(self, part: str, other_parts: Sequence[str]) -> str | None:
        """Takes a part out of a compound: "vegaanipizza". It returns None if no word has it."""
        for at, word in enumerate(self._words):
            if part in word:
                rest = [other for other in other_parts if other in word and other != part]
                return self._cut((), {self._in_typed[at]: " ".join(rest)})
        return None

    def _links_of(self, positions: Collection[int]) -> list[int]:
        if not positions:
            return []
        marks = {}
        for span in self._reading.spans:
            if span.meaning in _LINKS:
                marks.update(dict.fromkeys(span.positions, span.meaning))
        for at in list(marks):
            if at and self._reading.sentence.gap_before(at) in _APOSTROPHES:
                del marks[at]
        before, after = [], []
        at = min(positions) - 1
        while at in marks:
            before.append(at)
            at -= 1
        at = max(positions) + 1
        while at in marks:
            after.append(at)
            at += 1
        is_first = min(positions) == len(before)
        has_or_before = any(marks[at] is Mark.OR for at in before)
        has_or_after = any(marks[at] is Mark.OR for at in after)
        if is_first:
            return before + after
        if has_or_after and not has_or_before:
            return after
        return before

    def _cut(self, gone: Collection[int], replacements: dict[int, str]) -> str:
        """Returns the typed text without some words, and without the signs that cling to them."""
        text = self._typed.gap_before(0) if 0 not in gone else ""
        count = len(self._typed.tokens)
        for at, token in enumerate(self._typed.tokens):
            gap = self._typed.gap_before(at + 1)
            if at not in gone:
                text += replacements.get(at, self._typed.text[token.start : token.end])
                text += gap.rpartition(" ")[0] + " " if at + 1 in gone else gap
            elif at + 1 not in gone and at + 1 < count:
                text += " " + "".join(gap.split(" ")[1:])
        return " ".join(text.split()).strip(" ,;")


def _words_of(text: str) -> list[str]:
    return [token.word for token in tokens_of(text)]


def _last_run(words: Sequence[str], wanted: list[str]) -> range:
    for start in reversed(range(len(words) - len(wanted) + 1)):
        if list(words[start : start + len(wanted)]) == wanted:
            return range(start, start + len(wanted))
    return range(0)
