"""Text as it is compared: without case or accents."""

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
        plain = "".join(_PLAIN_SPELLINGS.get(c, c) for c in parts if ord(c) not in _ACCENTS)
        self[code] = folded = unicodedata.normalize("NFC", plain)
        return folded


_FOLDINGS = _Foldings()


def fold(text: str) -> str:
    """Lower case and no accents: "Töölö" gives "toolo", "Straße" gives "strasse"."""
    return text.lower() if text.isascii() else text.translate(_FOLDINGS)
