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
    is_plausible,
)
from extractors.images.sources import Image, ImageOrigin, gather
from extractors.images.vocabulary import NON_PICTURE_WORDS, OWN_WORDS
from extractors.page import Page

Weights = Mapping[str, float]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""`python -m benchmarks.pictures DATA --train` writes this file."""

MIN_SCORE = -1.5
"""An image with a lower score is decoration: the logo or the category's icon looks better."""
_OUTSIDE_CONTENT = frozenset(("in navigation", "in sidebar", "in footer", "in byline"))

MAX_FILES_OPENED = 10
INSPECTED_SIDE = 64
# The limits below were set by eye on the `images` set.
MIN_PHOTO_ENTROPY = 6.0
"""Photographs have 6 to 8 bits of entropy in their grey levels, and drawings mostly under 5."""
MIN_LARGE_PHOTO_WIDTH, MIN_LARGE_DRAWING_WIDTH, MAX_LARGE_RATIO = 260, 600, 3.3
MIN_PICTURE_AREA, MAX_PICTURE_RATIO = 10_000, 4.0
MIN_LOGO_HEIGHT, MAX_LOGO_RATIO = 32, 8.0


class Grade(IntEnum):
    """Says what an image's file shows it to be. The best grade comes first."""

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
    """This describes what its file showed."""


@cache
def learnt_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))["weights"]
    return weights


def rank(page: Page, logo: Image | None, weights: Weights) -> list[Ranked]:
    """Returns the plausible images, best first, judged by the HTML alone."""
    images = [image for image in gather(page) if is_plausible(image)]
    ranked = []
    for image, facts in zip(images, describe(page, images, logo), strict=True):
        facts += describe_size(image)
        score = sum([weights.get(fact, 0) for fact in facts])
        ranked.append(Ranked(image, facts, score))
    ranked.sort(key=_sort_key)
    # Labels accept a logo as readily as a picture, but a result looks better with the picture.
    if ranked and OWN_LOGO in ranked[0].facts:
        picture = next(filter(_looks_like_a_picture, ranked), None)
        ranked.sort(key=lambda candidate: candidate is not picture)
    return ranked


def _sort_key(candidate: Ranked) -> tuple[bool, float]:
    """Orders images by score, with decoration last."""
    is_decoration = OWN_LOGO not in candidate.facts and _is_ornament(candidate.image)
    return is_decoration, -candidate.score


def _looks_like_a_picture(candidate: Ranked) -> bool:
    image = candidate.image
    is_elsewhere = TEASER in candidate.facts or not _OUTSIDE_CONTENT.isdisjoint(candidate.facts)
    is_photograph = categorise(image) is Category.REPRESENTATIVE and JPEG in candidate.facts
    is_fit = is_photograph and not (is_elsewhere or _is_ornament(image))
    return is_fit and candidate.score >= MIN_SCORE and OWN_LOGO not in candidate.facts


def inspect_best(ranked: list[Ranked], load: Callable[[Image], bytes | None]) -> list[Ranked]:
    """Opens the best files until a large picture is found, and returns the images by grade."""
    distinct: dict[str, Ranked] = {}
    for candidate in ranked:
        distinct.setdefault(candidate.image.src, candidate)
    shortlist = list(distinct.values())
    logos = [candidate for candidate in shortlist[MAX_FILES_OPENED:] if OWN_LOGO in candidate.facts]
    for candidate in shortlist[:MAX_FILES_OPENED] + logos:
        inspect(candidate, load(candidate.image))
        if candidate.grade is Grade.LARGE_PICTURE:
            break
    return sorted(shortlist, key=lambda candidate: candidate.grade)


def inspect(candidate: Ranked, data: bytes | None) -> None:
    """Grades an image by its file, if that could be loaded."""
    if data is None:
        return
    from extractors.images.files import UnusableImageError, decode  # Searches need no pillow.

    try:
        picture, (width, height) = decode(data, INSPECTED_SIDE)
    except UnusableImageError as error:
        candidate.grade, candidate.finding = Grade.UNUSABLE, str(error)
        return
    is_photograph = picture.convert("L").entropy() >= MIN_PHOTO_ENTROPY
    candidate.grade = _grade(
        _as_shown(candidate.image, width, height), candidate.facts, is_photograph
    )
    candidate.finding = (
        f"{candidate.grade.name.lower().replace('_', ' ')} of {width} x {height} pixels"
    )


def _as_shown(image: Image, width: int, height: int) -> Image:
    """Returns the image with its size on the page: the file's, unless the page shrinks it."""
    scale = 1.0
    if image.width:
        scale = min(1, image.width / width)
    elif image.height:
        scale = min(1, image.height / height)
    return replace(image, width=round(width * scale), height=round(height * scale))


def _grade(image: Image, facts: list[str], is_photograph: bool) -> Grade:
    ratio = aspect_ratio(image)
    if OWN_LOGO in facts:
        if image.height >= MIN_LOGO_HEIGHT and ratio <= MAX_LOGO_RATIO:  # It fills a result's card.
            return Grade.SITE_LOGO
        return Grade.DRAWING
    if _is_ornament(image):
        return Grade.ORNAMENT
    min_width = MIN_LARGE_PHOTO_WIDTH if is_photograph else MIN_LARGE_DRAWING_WIDTH
    is_large = image.width >= min_width and ratio <= MAX_LARGE_RATIO
    # A picture that links to another page shows what that page is about.
    if is_large and TEASER not in facts:
        return Grade.LARGE_PICTURE
    if is_photograph or is_large:
        return Grade.PICTURE
    return Grade.DRAWING


def _is_ornament(image: Image) -> bool:
    is_small = 0 < image.width * image.height < MIN_PICTURE_AREA
    is_strip = aspect_ratio(image) > MAX_PICTURE_RATIO
    return (
        is_small or is_strip or _is_background(image) or bool(NON_PICTURE_WORDS & image.name_words)
    )


def _is_background(image: Image) -> bool:
    """Tells whether it is a background that is not named as the page's featured picture."""
    if image.origin in (ImageOrigin.TAG, ImageOrigin.DECLARED):
        return False
    if OWN_WORDS["featured"] & image.words:
        return False
    return image.element.tag in ("body", "style") or bool(FORMATTING_WORDS & image.words)
