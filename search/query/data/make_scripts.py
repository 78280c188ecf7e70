"""Makes the tables of emoji and of Chinese characters' variants."""

import json
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import marisa_trie

from extractors.scripts import HAN_VARIANTS
from extractors.terms import words
from search.query.lexicon import Role, lexicon
from search.query.reference import EMOJI

_ROLES = (Role.KIND, Role.FACT, Role.GOODS, Role.PRESET)
_MEANINGS = Path(__file__).with_name("emoji_meanings.toml")


def write_emoji(annotations: Path) -> None:
    marisa_trie.BytesTrie(_emoji(annotations)).save(str(EMOJI))


def _emoji(path: Path) -> Iterator[tuple[str, bytes]]:
    """Yields each emoji with its name and, after a tab, the phrase of the lexicon that it means."""
    annotations = json.loads(path.read_bytes())["annotations"]["annotations"]
    meant = {}
    for phrase, symbols in tomllib.loads(_MEANINGS.read_text(encoding="utf-8")).items():
        assert _is_known(phrase), phrase
        meant.update(dict.fromkeys(symbols.split(), phrase))
    for symbol, texts in annotations.items():
        is_picture = symbol[0] >= "⌚" and unicodedata.category(symbol[0]) in ("So", "Cn")
        if not (is_picture or symbol in meant):
            continue
        name = texts["tts"][0]
        phrase = meant.get(symbol, name if _is_known(name) else "")
        yield symbol, f"{name}\t{phrase}".encode()
    for symbol in meant.keys() - annotations.keys():
        yield symbol, f"{meant[symbol]}\t{meant[symbol]}".encode()


def _is_known(phrase: str) -> bool:
    typed = words(phrase)
    for found in lexicon("en").occurrences(typed):
        if found.entry.role in _ROLES and len(found.positions) == len(typed):
            return True
    return False


def write_han_variants(folder: Path) -> None:
    """Maps traditional characters, and Japan's short forms of them, to the simplified ones."""
    simplified = _first_values(folder / "TSCharacters.txt")
    for short, traditional in _first_values(folder / "JPShinjitaiCharacters.txt").items():
        simplified.setdefault(short, simplified.get(traditional, traditional))
    # A character that is the result of one mapping must not be the start of another.
    results = {new for old, new in simplified.items() if old != new}
    pairs = sorted(pair for pair in simplified.items() if pair[0] not in (*results, pair[1]))
    lines = ["".join(column) for column in zip(*pairs, strict=True)]
    HAN_VARIANTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _first_values(path: Path) -> dict[str, str]:
    """Reads the characters of the main block from one of OpenCC's dictionaries."""
    values = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and "一" <= line[0] <= "鿿":
            key, first, *_ = line.split()
            values[key] = first
    return values
