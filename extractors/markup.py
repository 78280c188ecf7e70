"""Schema.org markup, from JSON-LD and microdata alike, however loosely the page wrote it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

from lxml import etree

from extractors.lines import Element
from extractors.page import Page

MAX_DEPTH = 12
_SCOPES = etree.XPath("//@itemscope/..")
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "time": "datetime"}


@dataclass(slots=True, eq=False)
class Thing:
    """One described item. Types and property names are in lower case, without their vocabulary."""

    types: frozenset[str]
    parent: "Thing | None" = None
    role: str | None = None
    """The parent's property that holds it, such as "address" or "publisher"."""
    element: Element | None = None
    """Where microdata stands in the page."""
    properties: dict[str, list["str | Thing"]] = field(default_factory=dict)

    def texts(self, name: str) -> list[str]:
        """The property's values. An item given where text belongs stands for its name or URL."""
        values = (
            value if isinstance(value, str) else value._as_text()
            for value in self.properties.get(name, ())
        )
        return [value for value in values if value]

    def text(self, name: str) -> str | None:
        return next(iter(self.texts(name)), None)

    def things(self, name: str) -> list["Thing"]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, Thing)]

    def _as_text(self) -> str | None:
        order = ("url", "contenturl") if "imageobject" in self.types else ("name", "value", "url")
        return next(filter(None, map(self.text, order)), None)


def read_markup(page: Page) -> list[Thing]:
    """Every item on the page, nested ones included, each after its parent."""
    return [thing for top in _json_ld(page) for thing in _with_descendants(top)] + _microdata(page)


def _json_ld(page: Page) -> Iterator[Thing]:
    for script in page.root.iter("script"):
        if "ld+json" not in script.get("type", "").lower():
            continue
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        yield from (value for value in _values(data, None, None, 0) if isinstance(value, Thing))


def _values(
    data: object, parent: Thing | None, role: str | None, depth: int
) -> Iterator[str | Thing]:
    if depth > MAX_DEPTH:
        return
    if isinstance(data, list):
        for item in data:
            yield from _values(item, parent, role, depth + 1)
    elif isinstance(data, dict):
        if "@graph" in data:
            yield from _values(data["@graph"], parent, role, depth + 1)
            return
        thing = Thing(frozenset(), parent, role)
        for key, value in data.items():
            name = _local_name(key)
            thing.properties[name] = list(_values(value, thing, name, depth + 1))
        thing.types = frozenset(map(_local_name, thing.texts("type")))
        yield thing
    elif data is not None:
        yield " ".join(unescape(str(data)).split())


def _with_descendants(thing: Thing) -> Iterator[Thing]:
    yield thing
    for name in thing.properties:
        for child in thing.things(name):
            yield from _with_descendants(child)


def _microdata(page: Page) -> list[Thing]:
    things = {
        scope: Thing(frozenset(map(_local_name, scope.get("itemtype", "").split())), element=scope)
        for scope in _SCOPES(page.root)
    }
    for element in page.root.iterfind(".//*[@itemprop]") if things else ():
        owner = next((things[outer] for outer in element.iterancestors() if outer in things), None)
        if owner is None:
            continue
        value = things.get(element) or _microdata_text(element)
        for name in map(_local_name, element.get("itemprop", "").split()):
            owner.properties.setdefault(name, []).append(value)
            if isinstance(value, Thing):
                value.parent, value.role = owner, name
    return list(things.values())


def _microdata_text(element: Element) -> str:
    given = element.get("content")
    if not given and element.get("itemprop") not in ("name", "telephone", "streetAddress"):
        given = element.get(_VALUE_ATTRIBUTES.get(str(element.tag), "content"))
    return " ".join((given or " ".join(element.itertext())).split())


def _local_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition(":")[2].lstrip("@").lower()
