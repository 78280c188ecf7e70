"""Builds the node of one dish or event from its lines: a heading, a price and the rest."""

import re
from collections import defaultdict

from extractors.items.names import NUMBERING, says_something, without_marks
from extractors.page import Link, Page
from extractors.prices import PRICE, is_bare_price
from extractors.reader.tree import Node

MAX_FACT_CHARS = 24
"""Lines this short, such as a day and a time, are joined into one."""
MAX_PIECE_CHARS = 3
"""A line this short is a piece of its neighbour, as "29" is of "June"."""

_EDGES = " -–—·•|:;,/_…"
_LEADER = re.compile(r"(?:[.…_] ?){3,}")
_WHOLE_AMOUNT = re.compile(r"\d[.,:][-–—]$")


class ItemMarkup:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._links: dict[int, list[Link]] = defaultdict(list)
        for link in page.links:
            for number in page.span(link.element):
                self._links[number].append(link)

    def node(
        self, name_line: int, name: re.Match[str], others: list[int], rank: int, is_event: bool
    ) -> Node:
        """Returns the item whose `name` was found on `name_line`, and that has the other lines."""
        title = name[0]
        before, after = name.string[: name.start()], name.string[name.end() :]
        if NUMBERING.fullmatch(before) or not before.strip():
            title, before = before + title, ""
        texts = [self._page.lines[number].text for number in others]
        texts.insert(sum(number < name_line for number in others), after)
        outside = []
        if says_something(before) and not is_event:  # A day or a counter heads other dishes too.
            outside.append(Node("p", [before.strip(_EDGES)]))
        else:
            texts.insert(0, before)
        texts = list(map(_trimmed, texts))
        texts = [text for text in dict.fromkeys(texts) if text.strip(".") and text != title]
        price = ""
        if not is_event:
            price, texts = _without_price(texts)
        if texts and texts[0] in after and not without_marks(f"dish {texts[0]}")[4:]:
            title = f"{title} {texts.pop(0)}"  # These are its allergens' codes.

        links = self._links_on([name_line, *others])
        children: list[Node | str] = [Node(f"h{rank}", self._title(title, name[0], links))]
        if price:
            children.append(Node("p", [price], {"class": "price"}))
        for text in _with_facts_joined(texts):
            children.append(Node("p", self._linked(text, links)))
        item = Node("article", children, {"class": "item"})
        return Node("div", [*outside, item]) if outside else item

    def _links_on(self, lines: list[int]) -> list[Link]:
        links = {}
        for number in lines:
            for link in self._links[number]:
                links[link.element] = link
        return list(links.values())

    def _title(self, title: str, name: str, links: list[Link]) -> list[Node | str]:
        """Links the title if a link holds all of the name, and takes that link off the list."""
        for link in links:
            href = self._address(link)
            if href and name in link.text:
                links.remove(link)
                return [Node("a", [title], {"href": href})]
        return self._linked(title, links)

    def _linked(self, text: str, links: list[Link]) -> list[Node | str]:
        children: list[Node | str] = []
        for link in links:
            href = self._address(link)
            if href and link.text and link.text in text:
                before, _, text = text.partition(link.text)
                children += [before, Node("a", [link.text], {"href": href})]
        return [*children, text]

    def _address(self, link: Link) -> str | None:
        if link.href.startswith(("tel:", "mailto:")):
            return link.href.replace(" ", "")
        if link.href.startswith("#"):
            return None
        return link.href and self._page.resolve(link.href)


def _trimmed(text: str) -> str:
    """Removes the dots and dashes that led from a name to its price, but not those of "12,-"."""
    text = _LEADER.sub(" ", text).lstrip(_EDGES).rstrip()
    return text if _WHOLE_AMOUNT.search(text) else text.rstrip(_EDGES)


def _without_price(texts: list[str]) -> tuple[str, list[str]]:
    """Takes out the item's price, unless it has several, each of which needs its size."""
    priced = [text for text in texts if is_bare_price(text) or PRICE.search(text)]
    if len(priced) != 1:
        return "", texts
    [text] = priced
    at = texts.index(text)
    if is_bare_price(text) and len(text) <= MAX_FACT_CHARS:
        return text, texts[:at] + texts[at + 1 :]
    first = PRICE.search(text)
    if not first or first.end() < len(text):
        return "", texts
    rest = text[: first.start()].strip(_EDGES)
    if not says_something(rest):  # It says "from" or "large".
        return "", texts
    return first[0], [*texts[:at], rest, *texts[at + 1 :]]


def _with_facts_joined(texts: list[str]) -> list[str]:
    joined: list[str] = []
    previous = ""
    for text in texts:
        if not previous or max(len(previous), len(text)) > MAX_FACT_CHARS:
            joined.append(text)
        elif min(len(previous), len(text)) <= MAX_PIECE_CHARS:
            joined[-1] += f" {text}"
        else:
            joined[-1] += f" · {text}"
        previous = text
    return joined
