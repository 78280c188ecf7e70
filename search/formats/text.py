"""Cleans text from pages for the formats that cannot escape it."""


def printable(text: str) -> str:
    """Replaces control characters with spaces. XML cannot hold them, and a terminal obeys them."""
    return "".join(c if c.isprintable() else " " for c in text)
