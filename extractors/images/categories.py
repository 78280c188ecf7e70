"""Sorts images into the five categories of Gali, Tabarcea and Fränti (2015)."""

from enum import IntEnum

from extractors.images.sources import Image


class Category(IntEnum):
    """The categories are in order of preference."""

    REPRESENTATIVE = 0
    LOGO = 1
    BANNER = 2
    ADVERTISEMENT = 3
    FORMATTING = 4


# These are the published values.
BANNER_RATIO = 1.8
MIN_SIDE = 100
BANNER_WORDS = frozenset("banner header footer button".split())
ADVERTISEMENT_WORDS = frozenset(
    "free adserver now buy join click affiliate adv hits counter".split()
)
FORMATTING_WORDS = frozenset("background bg sprite templates".split())


def aspect_ratio(image: Image) -> float:
    """Returns the long side over the short one, or 1 if either is unknown."""
    short, long = sorted((image.width, image.height))
    if not short:
        return 1
    return long / short


def is_small(image: Image) -> bool:
    return 0 < image.width < MIN_SIDE or 0 < image.height < MIN_SIDE


def categorise(image: Image) -> Category:
    words = image.words
    if "logo" in words:
        return Category.LOGO
    if is_small(image) or not words.isdisjoint(FORMATTING_WORDS):
        return Category.FORMATTING
    if not words.isdisjoint(ADVERTISEMENT_WORDS):
        return Category.ADVERTISEMENT
    if aspect_ratio(image) > BANNER_RATIO or not words.isdisjoint(BANNER_WORDS):
        return Category.BANNER
    return Category.REPRESENTATIVE
