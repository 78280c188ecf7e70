"""The words that tell a page's parts apart, as `names.text.plain_words` gives them."""

import re

FRAME_TAGS = frozenset(("footer", "header", "nav"))
FRAME_CLASS = re.compile(r"footer|\bfoot\b|colophon|masthead|top-?bar|site-?(?:header|info)")
"""Classes and ids of what a site repeats around every page."""
NOT_FRAME_CLASS = re.compile(r"card|item|entry|post|article|listing|result|(?:has|with|no)-foot")
CARD_CLASS = re.compile(r"(?:card|listing|result)\b")
NAME_CLASS = re.compile(r"name|title|head|\bfn\b|\borg\b|nimi|namn|otsikko|rubrik|titel")

NAME_LABELS = frozenset(
    """name business company restaurant venue shop store nimi yritys ravintola namn foretag
    restaurang firma betrieb nom""".split()
)
"""They head the column, or begin the line, that gives an entry's name."""

LINKING_WORDS = frozenset(
    """at is located are on in near sijaitsee osoitteessa ligger pa finns liegt an der befindet sich
    unter au""".split()
)
"""They stand between a name and its address in a sentence."""

BRANCH_WORDS = frozenset(
    """office offices headquarters hq branch branches location locations campus store stores
    showroom warehouse factory plant division region north south east west downtown
    toimipiste toimipisteet toimisto myymala myymalat keskusta paakonttori
    kontor huvudkontor butik butiker filial
    filiale filialen niederlassung standort standorte zentrale geschaftsstelle
    agence siege""".split()
)
"""They label one owner's places."""

MAP_AND_SHARING_LINKS = re.compile(
    r"maps\.|/maps|goo\.gl|openstreetmap|mapquest|waze\.|facebook\.|twitter\.|//x\.com|instagram\."
    r"|pinterest\.|linkedin\.|youtube\.|wikipedia\.|wikimedia\.|\.(?:jpe?g|png|gif|webp)$"
)
