"""The tags, classes and words that tell a page's parts apart.

The words are in the form that `names.text.plain_words` gives.
"""

import re

from gazetteer.locales import languages

FRAME_TAGS = frozenset(("footer", "header", "nav"))
FRAME_CLASS = re.compile(r"footer|\bfoot\b|colophon|masthead|top-?bar|site-?(?:header|info)")
"""This matches the classes and ids of what a site repeats on every page."""
NOT_FRAME_CLASS = re.compile(r"card|item|entry|post|article|listing|result|(?:has|with|no)-foot")
CARD_CLASS = re.compile(r"(?:card|listing|result)\b")
NAME_CLASS = re.compile(rf"name|title|head|\bfn\b|\borg\b|{languages.any_of('markup.name')}")
NAME_LABELS = languages.words("names.labels")
LINKING_WORDS = languages.words("names.linking_words")
BRANCH_WORDS = languages.words("names.branches")

MAP_AND_SHARING_LINKS = re.compile(
    r"maps\.|/maps|goo\.gl|openstreetmap|mapquest|waze\.|facebook\.|twitter\.|//x\.com|instagram\."
    r"|pinterest\.|linkedin\.|youtube\.|wikipedia\.|wikimedia\.|\.(?:jpe?g|png|gif|webp)$"
)
