"""What searching must know of the scripts that differ most from the Latin one."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

# These are ranges for the character classes of regular expressions.
KATAKANA = "ァ-ヺー"
UNSPACED = f"々ぁ-ゖ{KATAKANA}㐀-鿿𠀀-𮯯가-힣ก-\u0e4e\u0e81-\u0ecd\u1000-\u103fក-\u17d3"
"""Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer join their words with no space."""
VOWEL_SIGNS = "\u0900-\u0963\u0981-\u0df3\u0591-\u05bd\u05c1\u05c2\u064b-\u0652"
"""The Indian scripts, Hebrew and Arabic have marks inside words, which `\\w` does not match."""

HAN_VARIANTS = Path(__file__).with_name("han_variants.txt")
"""Its first line has traditional characters, and its second their simplified forms."""

_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_HAN = re.compile("[㐀-鿿𠀀-𮯯]")
_KATAKANA_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_ARABIC_VARIANTS = str.maketrans("أإآىیکة", "اااييكه")
# People mostly leave out Hebrew's and Arabic's vowel points, the tatweel and the nukta.
_OPTIONAL_MARKS = (*range(0x591, 0x5BE), 0x5C1, 0x5C2, *range(0x64B, 0x653), 0x640, 0x93C)
_VARIANTS = _KATAKANA_TO_HIRAGANA | _ARABIC_VARIANTS | dict.fromkeys(_OPTIONAL_MARKS)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _UNSPACED_LETTER.match(word) is not None


def letter_pairs(word: str) -> list[str]:
    """Returns the overlapping pairs by which any part of unspaced text is found."""
    return [first + second for first, second in pairwise(word)] or [word]


def unify_letters(text: str) -> str:
    """Gives one form to the letters that are typed for each other, such as 國 and 国."""
    if _HAN.search(text):
        text = text.translate(_simplified())
    return text.translate(_VARIANTS)


@cache
def _simplified() -> dict[int, int]:
    traditional, simplified = HAN_VARIANTS.read_text(encoding="utf-8").split()
    return str.maketrans(traditional, simplified)
