"""The five categories of Gali, Tabarcea and Fränti (2015), and a ranking by them alone."""

from enum import IntEnum

from extractors.images.sources import Image, words_in


class Category(IntEnum):
    """In order of preference."""

    REPRESENTATIVE = 0
    LOGO = 1
    BANNER = 2
    ADVERTISEMENT = 3
    FORMATTING = 4


# Published values.
BANNER_RATIO = 1.8
SMALLEST_SIDE = 100
BANNER_WORDS = frozenset("banner header footer button".split())
ADVERTISEMENT_WORDS = frozenset(
    "free adserver now buy join click affiliate adv hits counter".split()
)
FORMATTING_WORDS = frozenset("background bg sprite templates".split())

GOOD_AREA = 10_000


def aspect_ratio(image: Image) -> float:
    """The long side over the short one; 1 while either is unknown."""
    short, long = sorted((image.width, image.height))
    return long / short if short else 1


def is_small(image: Image) -> bool:
    return 0 < image.width < SMALLEST_SIDE or 0 < image.height < SMALLEST_SIDE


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


def best_by_category(images: list[Image], title_words: set[str]) -> Image | None:
    """The image with most points in the first category that has any."""

    def rank(image: Image) -> tuple[Category, int]:
        points = (
            image.width * image.height >= GOOD_AREA,
            aspect_ratio(image) <= BANNER_RATIO,
            bool(image.alt),
            not title_words.isdisjoint(words_in(f"{image.alt} {image.file_name}")),
            image.file_name.endswith((".jpg", ".jpeg")),
        )
        return categorise(image), -sum(points)

    return min(images, key=rank, default=None)
