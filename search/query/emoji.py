"""Turns the emoji of a query into English words."""

import re

from extractors.terms import words
from search.query.reference import emoji_at_start

# Styles, skin tones and genders do not change what is sought.
_MODIFIERS = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[♀♂]")


def spell_out_emoji(text: str) -> str:
    """Replaces each emoji that means a kind or a fact, and drops the rest as decoration.

    If nothing would be left, the first one gives its name, which a place may have.
    """
    if text.isascii():
        return text
    rest = _MODIFIERS.sub("", text)
    spelt = ""
    names = []
    while rest:
        emoji = emoji_at_start(rest)
        if emoji is None:
            spelt, rest = spelt + rest[0], rest[1:]
            continue
        names.append(emoji.name)
        rest = rest.removeprefix(emoji.symbol)
        is_repeated = set(words(emoji.phrase)) <= set(words(f"{spelt} {rest}"))
        spelt += " " if is_repeated else f" {emoji.phrase} "
    if not names:
        return text
    if not words(spelt):
        spelt = names[0]
    return " ".join(spelt.lower().replace("\u200d", " ").split())
