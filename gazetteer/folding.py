"""Removes case and accents from text, so that it can be compared."""

import unicodedata

# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_SPELLINGS = {
    "æ": "ae", "œ": "oe", "ø": "o", "ð": "d", "đ": "d", "þ": "th", "ł": "l", "ħ": "h",
    "ı": "i", "ŋ": "n", "ŧ": "t", "ə": "e", "’": "'", "‘": "'", "ʻ": "'", "ʼ": "'", "\u00ad": "",
}  # fmt: skip
# Accents of the Latin, Greek and Cyrillic scripts. The marks of other scripts are vowels, and stay.
_ACCENTS = range(0x300, 0x370)


class _Foldings(dict[int, str]):
    """A table for `str.translate` that works each character out when it is first met."""

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code)).casefold()
        plain = ""
        for character in parts:
            if ord(character) not in _ACCENTS:
                plain += _PLAIN_SPELLINGS.get(character, character)
        self[code] = folded = unicodedata.normalize("NFC", plain)
        return folded


_FOLDINGS = _Foldings()


def fold(text: str) -> str:
    """Returns the text in lower case and without accents: "Töölö" gives "toolo", "ß" gives "ss"."""
    return text.lower() if text.isascii() else text.translate(_FOLDINGS)
