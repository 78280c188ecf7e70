"""The picture that stands for a page, its logo, and each directory entry's own picture."""

from collections.abc import Callable
from dataclasses import dataclass

from extractors.images.categories import best_by_category, words_in
from extractors.images.sources import from_tag
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import Candidate


@dataclass
class Pictures:
    image: str | None
    logo: str | None
    logo_alt: str | None
    candidates: list[Candidate]

    def within(self, lines: range) -> str | None:
        return None


def choose_images(
    page: Page, things: list[Thing], load_image: Callable[[str], bytes | None] | None = None
) -> Pictures:
    images = [image for tag in page.root.iter("img") if (image := from_tag(tag))]
    best = best_by_category(images, words_in(page.title))
    logo = next((i for i in images if "logo" in f"{i.src} {i.label}".lower()), None)
    return Pictures(
        page.resolve(best.src) if best else None,
        page.resolve(logo.src) if logo else None,
        logo.alt or None if logo else None,
        [],
    )
