"""Small-screen transformation (Li, Liu, Hu and Zhu 2013): a page as its text, or as its links."""

from dataclasses import dataclass

from extractors.page import Page, PageError
from extractors.reader.blocks import as_blocks
from extractors.reader.card import ContactCard
from extractors.reader.layout import Layout
from extractors.reader.main_text import main_text_chances
from extractors.reader.model import ReaderModel, shipped_model
from extractors.reader.navigation import LinkPrints, MenuLink, menu_links, repeated_lines
from extractors.reader.page_type import PageType, judge_kind
from extractors.reader.selection import choose_lines
from extractors.reader.simplify import simplify
from extractors.reader.tree import Node

MOST_LINES = 50_000
# "Loading…" and "Please enable JavaScript" are all that such a page says.
LONGEST_PLACEHOLDER, LONGEST_SCRIPT_NOTICE = 20, 200


class EmptyPageError(PageError):
    def __init__(self) -> None:
        super().__init__("The page is empty without JavaScript.")


@dataclass(frozen=True, slots=True)
class Adapted:
    kind: PageType
    body: Node
    menu: list[MenuLink]


def adapt(
    page: Page,
    card: ContactCard,
    second_page: LinkPrints = frozenset(),
    model: ReaderModel | None = None,
) -> Adapted:
    """`second_page` describes another page of the site. `model` is for cross-validation."""
    if not page.lines:  # A menu may be one photograph.
        return Adapted(PageType.CONTENT, simplify(page), [])
    model = model or shipped_model()
    layout = Layout(page)
    chances = main_text_chances(layout, model)
    kind = judge_kind(layout, chances, model)
    navigation = repeated_lines(layout, second_page)
    keep = choose_lines(layout, chances, kind, navigation, is_service=bool(card.contacts))
    for lines in card.listed:
        keep[lines.start : lines.stop] = True
    body = simplify(page, keep.tolist())
    menu = menu_links(layout, navigation, keep)
    return Adapted(kind, as_blocks(body) if kind is PageType.INDEX else body, menu)


def check_readable(page: Page) -> None:
    """Raises PageError for a page with too much to read, or nothing."""
    if len(page.lines) > MOST_LINES:
        raise PageError(f"The page has more than {MOST_LINES:,} lines.")
    if len(page.text) > LONGEST_SCRIPT_NOTICE:
        return
    has_scripts = page.root.find(".//script") is not None
    is_placeholder = not page.lines or (has_scripts and len(page.text) <= LONGEST_PLACEHOLDER)
    if "javascript" in page.text.lower() or is_placeholder:
        whole = simplify(page)
        if not any(whole.find("img")) and (page.lines or not whole.children):
            raise EmptyPageError
