"""Chooses among a page's images. Each answer is worked out only when it is asked for."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from itertools import islice

from extractors.html.lines import Element
from extractors.images.categories import Category, aspect_ratio, categorise
from extractors.images.features import is_worth_weighing
from extractors.images.logos import declared_logos, find_logo, touch_icon
from extractors.images.ranking import (
    LEAST_SCORE,
    Grade,
    Ranked,
    Weights,
    inspect,
    inspect_best,
    learnt_weights,
    rank,
)
from extractors.images.sources import Image, from_markup, from_styles, from_tag
from extractors.images.vocabulary import NEVER_AN_ENTRY
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import Candidate

ImageLoader = Callable[[str], bytes | None]

MOST_EXPLAINED = 8
NOTABLE_WEIGHT = 0.3
"""Lighter facts are left out of explanations."""
ENTRY_WIDTH, ENTRY_RATIO = 60, 4
"""The narrowest and the longest picture of a directory's entry."""
MOST_ENTRY_TAGS = 6
FILES_PROBED = 2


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
        """The picture that the page declares, or else its best one, or else its logo."""
        usable = (one for one in self._declared or self._ranked if self._is_good_enough(one))
        return next(filter(None, (self._url(one.image) for one in usable)), None) or self.logo

    @cached_property
    def logo(self) -> str | None:
        """A file that gives a thumbnail if there is one, or else a drawing in SVG."""
        shown = [self._logo.src] if self._logo else []
        shared = [image.src for image in self._in_markup if "logo" in image.words]
        sources = [*shown, *declared_logos(self._things), *shared]
        if all(".svg" in src for src in sources):
            sources.append(touch_icon(self._page) or "")
        sources.sort(key=lambda src: ".svg" in src)
        return next(filter(None, map(self._page.resolve, filter(None, sources))), None)

    @property
    def logo_alt(self) -> str | None:
        return (self._logo and " ".join(self._logo.alt.split())) or None

    @property
    def candidates(self) -> list[Candidate]:
        """The best options with their reasons, in the order of choice."""
        return [
            Candidate(url, round(one.score, 2), self._reasons(one))
            for one in [*self._declared, *self._ranked][:MOST_EXPLAINED]
            if (url := self._url(one.image))
        ]

    def within(self, lines: range) -> str | None:
        """The picture of the directory entry on these lines; never a neighbour's or the site's."""
        placed = self._placed
        first = bisect_left(placed, lines.start, key=lambda found: found[0])
        for line, source in placed[first : first + MOST_ENTRY_TAGS]:
            if line > lines.stop:
                break
            if not self._belongs(source.element if isinstance(source, Image) else source, lines):
                continue
            image = source if isinstance(source, Image) else from_tag(source)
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
        """The first declared picture that is no logo, and is not known to be small or broken."""
        logos = declared_logos(self._things)
        for image in self._in_markup:
            is_logo = categorise(image) is Category.LOGO or image.src in logos
            if is_logo or image.is_vector or not is_worth_weighing(image) or not self._url(image):
                continue
            one = Ranked(image, [], 0)
            inspect(one, self._load(image))
            if one.grade is Grade.LARGE_PICTURE:
                return [one]
            if one.grade is Grade.UNSEEN and not self._has_files:
                return [one]
        return []

    @cached_property
    def _has_files(self) -> bool:
        """Where the page's first images can be had, one that cannot is a dead link."""
        tags = islice(self._page.tags("img"), FILES_PROBED if self._load_image else 0)
        return any(self._load(image) for image in map(from_tag, tags) if image)

    @cached_property
    def _ranked(self) -> list[Ranked]:
        ranked = rank(self._page, self._logo, self._weights)
        return inspect_best(ranked, self._load) if self._load_image else ranked

    @cached_property
    def _placed(self) -> list[tuple[int, Element | Image]]:
        """Image tags and backgrounds by the line at which they stand."""
        page = self._page
        placed: list[tuple[int, Element | Image]]
        placed = [(page.span(tag).start, tag) for tag in page.tags("img")]
        placed += [(page.span(image.element).start, image) for image in from_styles(page)]
        return sorted(placed, key=lambda found: found[0])

    def _belongs(self, element: Element, lines: range) -> bool:
        """An image between two entries goes with the one whose box it shares, else the later."""
        span = self._page.span
        box = next((s for e in (element, *element.iterancestors()) if (s := span(e))), lines)
        if box.stop <= lines.start or box.start >= lines.stop:
            return False
        if box.start >= lines.start and box.stop <= lines.stop:
            return True
        return span(element).start < lines.stop

    def _suits_an_entry(self, image: Image) -> bool:
        is_site_logo = self._logo is not None and image.src == self._logo.src
        is_misshapen = 0 < image.width < ENTRY_WIDTH or aspect_ratio(image) > ENTRY_RATIO
        is_ornament = not is_worth_weighing(image) or NEVER_AN_ENTRY & image.words
        return not (is_site_logo or is_misshapen or is_ornament or image.is_vector)

    @staticmethod
    def _is_good_enough(one: Ranked) -> bool:
        return one.grade < Grade.ORNAMENT or (
            one.grade is not Grade.UNUSABLE and one.score >= LEAST_SCORE
        )

    def _reasons(self, one: Ranked) -> tuple[str, ...]:
        weighed = sorted(((self._weights.get(fact, 0), fact) for fact in one.facts), reverse=True)
        reasons = [f"{fact} {w:+.1f}" for w, fact in weighed if abs(w) >= NOTABLE_WEIGHT]
        origin = "" if one.facts else "declared by the page"
        return tuple(filter(None, [origin, one.finding, *reasons]))

    def _url(self, image: Image) -> str | None:
        return self._page.resolve(image.src)

    def _load(self, image: Image) -> bytes | None:
        return self._load_image(url) if self._load_image and (url := self._url(image)) else None


def choose_images(
    page: Page, things: list[Thing], load_image: ImageLoader | None = None
) -> Pictures:
    """`load_image` gives an image's file, or None. Without it, only the page's words count."""
    return Pictures(page, things, load_image, learnt_weights())
