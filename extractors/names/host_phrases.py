"""Finding the words that a host name runs together: "Smaka på Kina" for smakapakina.se."""

from collections.abc import Iterator

from extractors.names.mentions import NameMention
from extractors.names.text import capitalised_runs, plain_words, tidy, without_affixes
from extractors.names.vocabulary import AMPERSAND
from gazetteer.folding import fold

MIN_LABEL_CHARS = 3
MAX_LINES = 6
MAX_LINE_CHARS = 400

# Bytes are folded and searched many times faster than text is.
_FOLDED = bytes(ord(fold(chr(code))[:1].encode("ascii", "replace") or b"?") for code in range(256))
_NOT_LETTERS = bytes(code for code in range(256) if not chr(code).isalnum() and code != ord("\n"))


class HostPhrases:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        letters = text.replace("&", AMPERSAND).encode("latin-1", "ignore")
        self._letters = letters.translate(_FOLDED, _NOT_LETTERS)

    def spelling(self, label: str, source: str) -> Iterator[NameMention]:
        """Yields the phrases that spell the label, and the longer names that they are part of."""
        if len(label) < MIN_LABEL_CHARS:
            return
        for line in self._lines_with(label.encode()):
            words = line[:MAX_LINE_CHARS].split()
            found = _find(words, label)
            if not found:
                continue
            yield NameMention(tidy(" ".join(words[found.start : found.stop])), source, "spelt out")
            for run in capitalised_runs(words):
                if found.start in run and run != found and run.stop >= found.stop:
                    longer = tidy(" ".join(words[run.start : run.stop]))
                    yield NameMention(without_affixes(longer), source, "inside a longer name")

    def _lines_with(self, label: bytes) -> Iterator[str]:
        start = number = 0
        for _ in range(MAX_LINES):
            at = self._letters.find(label, start)
            if at < 0:
                return
            number += self._letters.count(b"\n", start, at)
            yield self._lines[number]
            start = self._letters.find(b"\n", at)
            if start < 0:
                return


def _find(words: list[str], label: str) -> range | None:
    """Returns the positions of the first words that together spell the label."""
    for start, word in enumerate(words):
        if fold(word[0]) != label[0]:
            continue
        spelt = ""
        for stop in range(start, len(words)):
            spelt += "".join(plain_words(words[stop]))
            if spelt == label:
                return range(start, stop + 1)
            if not label.startswith(spelt):
                break
    return None
