"""Chooses among a page's images. Each answer is worked out only when it is asked for."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property

from extractors.html.lines import Element
from extractors.images.categories import Category, aspect_ratio, categorise
from extractors.images.features import is_plausible
from extractors.images.logos import declared_logos, find_logo, touch_icon
from extractors.images.ranking import (
    MIN_SCORE,
    Grade,
    Ranked,
    Weights,
    inspect,
    inspect_best,
    learnt_weights,
    rank,
)
from extractors.images.sources import Image, from_markup, from_styles, from_tag
from extractors.images.vocabulary import DIRECTORY_ICON_WORDS
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import Candidate

ImageLoader = Callable[[str], bytes | None]

MAX_EXPLAINED = 8
MIN_EXPLAINED_WEIGHT = 0.3
"""Facts with a smaller weight are left out of explanations."""
MIN_ENTRY_WIDTH, MAX_ENTRY_RATIO = 60, 4
"""These limit the width and the aspect ratio of a directory entry's picture."""
MAX_ENTRY_TAGS = 6
MAX_PROBED_FILES = 2


class Pictures:
    def __init__(
        self, page: Page, things: list[Thing], load_image: ImageLoader | None, weights: Weights
    ) -> None:
        self._page = page
        self._things = things
        self._load_image = load_image
        self._weights = weights

    @cached_property
    def image(self) -> str | None:
        """Returns the picture that the page declares, or else its best one, or else its logo."""
        for candidate in self._declared or self._ranked:
            url = self._is_good_enough(candidate) and self._url(candidate.image)
            if url:
                return url
        return self.logo

    @cached_property
    def logo(self) -> str | None:
        """Returns the logo's URL. An SVG comes last, since it gives no thumbnail."""
        sources = []
        if self._logo:
            sources.append(self._logo.src)
        sources += declared_logos(self._things)
        for image in self._in_markup:
            if "logo" in image.words:
                sources.append(image.src)
        if all(".svg" in src for src in sources):
            sources.append(touch_icon(self._page) or "")
        sources.sort(key=lambda src: ".svg" in src)
        for src in sources:
            url = src and self._page.resolve(src)
            if url:
                return url
        return None

    @property
    def logo_alt(self) -> str | None:
        if self._logo is None:
            return None
        return " ".join(self._logo.alt.split()) or None

    @property
    def candidates(self) -> list[Candidate]:
        """Returns the best images with their reasons, in the order of choice."""
        candidates = []
        for candidate in [*self._declared, *self._ranked][:MAX_EXPLAINED]:
            url = self._url(candidate.image)
            if url:
                candidates.append(
                    Candidate(url, round(candidate.score, 2), self._reasons(candidate))
                )
        return candidates

    def within(self, lines: range) -> str | None:
        """Returns the own picture of the directory entry on these lines.

        It is never a neighbour's picture or the site's logo.
        """
        placed = self._images_by_line
        first = bisect_left(placed, lines.start, key=lambda found: found[0])
        for line, source in placed[first : first + MAX_ENTRY_TAGS]:
            if line > lines.stop:
                break
            image = None
            if isinstance(source, Image):
                if self._belongs(source.element, lines):
                    image = source
            elif self._belongs(source, lines):
                image = from_tag(source)
            if image and self._suits_an_entry(image):
                return self._url(image)
        return None

    @cached_property
    def _logo(self) -> Image | None:
        return find_logo(self._page)

    @cached_property
    def _in_markup(self) -> list[Image]:
        return list(from_markup(self._page, self._things))

    @cached_property
    def _declared(self) -> list[Ranked]:
        """Returns the first declared picture that is no logo, nor known to be small or broken."""
        logos = declared_logos(self._things)
        for image in self._in_markup:
            is_logo = categorise(image) is Category.LOGO or image.src in logos
            if is_logo or image.is_vector or not is_plausible(image) or not self._url(image):
                continue
            candidate = Ranked(image, [], 0)
            inspect(candidate, self._load(image))
            if candidate.grade is Grade.LARGE_PICTURE:
                return [candidate]
            if candidate.grade is Grade.UNSEEN and not self._has_files:
                return [candidate]
        return []

    @cached_property
    def _has_files(self) -> bool:
        """Tells whether the page's first images can be loaded.

        If so, one that cannot is a dead link.
        """
        if not self._load_image:
            return False
        for tag in self._page.tags("img")[:MAX_PROBED_FILES]:
            image = from_tag(tag)
            if image and self._load(image):
                return True
        return False

    @cached_property
    def _ranked(self) -> list[Ranked]:
        ranked = rank(self._page, self._logo, self._weights)
        if not self._load_image:
            return ranked
        return inspect_best(ranked, self._load)

    @cached_property
    def _images_by_line(self) -> list[tuple[int, Element | Image]]:
        """Returns the image tags and backgrounds with their line numbers, in page order."""
        page = self._page
        placed: list[tuple[int, Element | Image]] = []
        for tag in page.tags("img"):
            placed.append((page.span(tag).start, tag))
        for image in from_styles(page):
            placed.append((page.span(image.element).start, image))
        return sorted(placed, key=lambda found: found[0])

    def _belongs(self, element: Element, lines: range) -> bool:
        """Tells whether the element belongs to the entry on these lines.

        An image between two entries goes with the one whose box it shares, or else the later one.
        """
        span = self._page.span
        box = lines
        for outer in (element, *element.iterancestors()):
            if span(outer):
                box = span(outer)
                break
        if box.stop <= lines.start or box.start >= lines.stop:
            return False
        if box.start >= lines.start and box.stop <= lines.stop:
            return True
        return span(element).start < lines.stop

    def _suits_an_entry(self, image: Image) -> bool:
        is_site_logo = self._logo is not None and image.src == self._logo.src
        is_misshapen = 0 < image.width < MIN_ENTRY_WIDTH or aspect_ratio(image) > MAX_ENTRY_RATIO
        is_ornament = not is_plausible(image) or DIRECTORY_ICON_WORDS & image.words
        return not (is_site_logo or is_misshapen or is_ornament or image.is_vector)

    @staticmethod
    def _is_good_enough(candidate: Ranked) -> bool:
        if candidate.grade < Grade.ORNAMENT:
            return True
        return candidate.grade is not Grade.UNUSABLE and candidate.score >= MIN_SCORE

    def _reasons(self, candidate: Ranked) -> tuple[str, ...]:
        reasons = []
        if not candidate.facts:
            reasons.append("declared by the page")
        if candidate.finding:
            reasons.append(candidate.finding)
        weighted = [(self._weights.get(fact, 0), fact) for fact in candidate.facts]
        for weight, fact in sorted(weighted, reverse=True):
            if abs(weight) >= MIN_EXPLAINED_WEIGHT:
                reasons.append(f"{fact} {weight:+.1f}")
        return tuple(reasons)

    def _url(self, image: Image) -> str | None:
        return self._page.resolve(image.src)

    def _load(self, image: Image) -> bytes | None:
        if not self._load_image:
            return None
        url = self._url(image)
        if not url:
            return None
        return self._load_image(url)


def choose_images(
    page: Page, things: list[Thing], load_image: ImageLoader | None = None
) -> Pictures:
    """Returns the page's pictures.

    `load_image` returns an image's file, or None. Without it, only the HTML is considered.
    """
    return Pictures(page, things, load_image, learnt_weights())
