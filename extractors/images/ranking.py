"""Ranks a page's images by learnt weights, then looks into the files of the best few."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from pathlib import Path

from extractors.images.categories import FORMATTING_WORDS, Category, aspect_ratio, categorise
from extractors.images.features import (
    JPEG,
    OWN_LOGO,
    TEASER,
    describe,
    describe_size,
    is_worth_weighing,
)
from extractors.images.sources import Image, ImageOrigin, gather
from extractors.images.vocabulary import NOT_A_PICTURE, OWN_WORDS
from extractors.page import Page

Weights = Mapping[str, float]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Written by `python -m benchmarks.pictures DATA --train`."""

LEAST_SCORE = -1.5
"""Below it, an image is an ornament, and the logo or the category's icon looks better."""
_SIDES = frozenset(("in navigation", "in sidebar", "in footer", "in byline"))

MOST_FILES_OPENED = 10
INSPECTED_SIDE = 64
# Set by eye on the `images` set.
PHOTO_ENTROPY = 6.0
"""Bits in a pixel's shade. Photographs have 6 to 8, and drawings and text mostly under 5."""
LARGE_WIDTH, VERY_LARGE_WIDTH, LARGE_RATIO = 260, 600, 3.3
PICTURE_AREA, PICTURE_RATIO = 10_000, 4.0
LOGO_HEIGHT, LOGO_RATIO = 32, 8.0


class Grade(IntEnum):
    """What an image's file shows it to be, best first."""

    LARGE_PICTURE = 0
    SITE_LOGO = 1
    PICTURE = 2
    DRAWING = 3
    ORNAMENT = 4
    UNSEEN = 5
    UNUSABLE = 6


@dataclass(slots=True)
class Ranked:
    image: Image
    facts: list[str]
    score: float
    grade: Grade = Grade.UNSEEN
    finding: str = ""
    """What its file showed."""


@cache
def learnt_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))["weights"]
    return weights


def rank(page: Page, logo: Image | None, weights: Weights) -> list[Ranked]:
    """Every image worth weighing, best first, by what the page alone says."""
    images = [image for image in gather(page) if is_worth_weighing(image)]
    ranked = []
    for image, facts in zip(images, describe(page, images, logo), strict=True):
        facts += describe_size(image)
        ranked.append(Ranked(image, facts, sum([weights.get(fact, 0) for fact in facts])))
    ranked.sort(key=lambda one: (OWN_LOGO not in one.facts and _is_ornament(one.image), -one.score))
    # Labels accept a logo as readily as a picture, but a result looks better with the picture.
    if ranked and OWN_LOGO in ranked[0].facts:
        picture = next(filter(_looks_like_a_picture, ranked), None)
        ranked.sort(key=lambda one: one is not picture)
    return ranked


def _looks_like_a_picture(one: Ranked) -> bool:
    image = one.image
    is_elsewhere = TEASER in one.facts or not _SIDES.isdisjoint(one.facts)
    is_photograph = categorise(image) is Category.REPRESENTATIVE and JPEG in one.facts
    is_fit = is_photograph and not (is_elsewhere or _is_ornament(image))
    return is_fit and one.score >= LEAST_SCORE and OWN_LOGO not in one.facts


def inspect_best(ranked: list[Ranked], load: Callable[[Image], bytes | None]) -> list[Ranked]:
    """The same images in a new order, after opening files until one is a large picture."""
    distinct: dict[str, Ranked] = {}
    for one in ranked:
        distinct.setdefault(one.image.src, one)
    shortlist = list(distinct.values())
    logos = [one for one in shortlist[MOST_FILES_OPENED:] if OWN_LOGO in one.facts]
    for one in shortlist[:MOST_FILES_OPENED] + logos:
        inspect(one, load(one.image))
        if one.grade is Grade.LARGE_PICTURE:
            break
    return sorted(shortlist, key=lambda one: one.grade)


def inspect(one: Ranked, data: bytes | None) -> None:
    """Grades an image by its file, if that could be had."""
    if data is None:
        return
    from extractors.images.files import UnusableImageError, decode  # Searches need no pillow.

    try:
        picture, (width, height) = decode(data, INSPECTED_SIDE)
    except UnusableImageError as error:
        one.grade, one.finding = Grade.UNUSABLE, str(error)
        return
    is_photograph = picture.convert("L").entropy() >= PHOTO_ENTROPY
    one.grade = _grade(_as_shown(one.image, width, height), one.facts, is_photograph)
    one.finding = f"{one.grade.name.lower().replace('_', ' ')} of {width} x {height} pixels"


def _as_shown(image: Image, width: int, height: int) -> Image:
    """With its size on the page: the file's, unless the page shrinks it."""
    scale = min(1, image.width / width if image.width else image.height / height or 1)
    return replace(image, width=round(width * scale), height=round(height * scale))


def _grade(image: Image, facts: list[str], is_photograph: bool) -> Grade:
    ratio = aspect_ratio(image)
    if OWN_LOGO in facts:
        fills_a_card = image.height >= LOGO_HEIGHT and ratio <= LOGO_RATIO
        return Grade.SITE_LOGO if fills_a_card else Grade.DRAWING
    if _is_ornament(image):
        return Grade.ORNAMENT
    least_width = LARGE_WIDTH if is_photograph else VERY_LARGE_WIDTH
    is_large = image.width >= least_width and ratio <= LARGE_RATIO
    # A picture that links to another page shows what that page is about.
    if is_large and TEASER not in facts:
        return Grade.LARGE_PICTURE
    return Grade.PICTURE if is_photograph or is_large else Grade.DRAWING


def _is_ornament(image: Image) -> bool:
    is_small = 0 < image.width * image.height < PICTURE_AREA
    is_strip = aspect_ratio(image) > PICTURE_RATIO
    return is_small or is_strip or _is_wallpaper(image) or bool(NOT_A_PICTURE & image.name_words)


def _is_wallpaper(image: Image) -> bool:
    """A background, unless it is named as the page's opening picture."""
    if (
        image.origin in (ImageOrigin.TAG, ImageOrigin.DECLARED)
        or OWN_WORDS["featured"] & image.words
    ):
        return False
    return image.element.tag in ("body", "style") or bool(FORMATTING_WORDS & image.words)
