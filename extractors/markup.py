"""Schema.org markup, from JSON-LD, microdata and RDFa alike, however loosely the page wrote it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import islice

from extractors.html.lines import Element
from extractors.page import Page

MAX_DEPTH = 12
# A property's text is a name or an address. Reading whole articles, nested, would be quadratic.
MAX_TEXT_NODES = 60
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "time": "datetime", "data": "value"}
# These are often wrapped in a link, and mean its text.
_TEXT_PROPERTIES = frozenset({"name", "telephone", "address", "streetaddress", "addresslocality"})
# What templates leave in JSON: a comma before a closing bracket, and comments. Strings are skipped.
_JSON_LITTER = re.compile(
    r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[}\]])|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL
)
_FOLLOWED_ROLES = frozenset({"address", "geo", "image", "logo", "openinghoursspecification"})
_JSON_START = re.compile(r"\[\s*\{|\{")


@dataclass(slots=True, eq=False)
class Thing:
    """One described item. Types and property names are in lower case, without their vocabulary."""

    types: frozenset[str]
    parent: "Thing | None" = None
    role: str | None = None
    """The parent's property that holds it, such as "address" or "publisher"."""
    element: Element | None = None
    """Where microdata or RDFa stands in the page."""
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

    def _as_text(self, depth: int = 0) -> str | None:
        order = ("url", "contenturl") if "imageobject" in self.types else ("name", "value", "url")
        for name in order if depth < MAX_DEPTH else ():
            for value in self.properties.get(name, ()):
                if text := value if isinstance(value, str) else value._as_text(depth + 1):
                    return text
        return None


def read_markup(page: Page) -> list[Thing]:
    """Every item on the page, nested ones included, each after the item that it is written in."""
    linked = [thing for top in _json_ld(page) for thing in _with_descendants(top)]
    _follow_references(linked)
    if page.may_have("itemscope"):
        linked += _in_attributes(page, "itemscope", "itemtype", "itemprop")
    if page.may_have("typeof="):
        linked += _in_attributes(page, "typeof", "typeof", "property")
    return linked


def _json_ld(page: Page) -> Iterator[Thing]:
    for script in page.tags("script"):
        if "ld+json" in script.get("type", "").lower():
            values = _values(_parse_json(script.text or ""), None, None, 0)
            yield from (value for value in values if isinstance(value, Thing))


def _parse_json(source: str) -> object:
    """The first value, whatever comment marks or semicolons stand around it."""
    decoder = json.JSONDecoder(strict=False)
    start = _JSON_START.search(source)
    source = source[start.start() :] if start else ""
    try:
        try:
            return decoder.raw_decode(source)[0]
        except ValueError:
            return decoder.raw_decode(_JSON_LITTER.sub(r"\1", source))[0]
    except (ValueError, RecursionError):
        return None


def _values(
    data: object, parent: Thing | None, role: str | None, depth: int
) -> Iterator[str | Thing]:
    if isinstance(data, str):
        yield " ".join(unescape(data).split()).encode("utf-8", "replace").decode()
    elif depth > MAX_DEPTH:
        return
    elif isinstance(data, list):
        for item in data:
            yield from _values(item, parent, role, depth + 1)
    elif isinstance(data, dict):
        yield from _object_values(data, parent, role, depth)
    elif data is not None:
        yield str(data)


def _object_values(
    data: dict[str, object], parent: Thing | None, role: str | None, depth: int
) -> Iterator[str | Thing]:
    if "@graph" in data:
        yield from _values(data["@graph"], parent, role, depth + 1)
        if "@type" not in data:
            return
    thing = Thing(frozenset(), parent, role)
    for key, value in data.items():
        if key not in ("@graph", "@context"):
            name = _local_name(key)
            thing.properties[name] = list(_values(value, thing, name, depth + 1))
    thing.types = frozenset(map(_local_name, thing.texts("type")))
    yield thing


def _with_descendants(thing: Thing) -> Iterator[Thing]:
    yield thing
    for values in thing.properties.values():
        for child in values:
            if isinstance(child, Thing):
                yield from _with_descendants(child)


def _follow_references(things: list[Thing]) -> None:
    """Puts the item itself where `{"@id": ...}` names it, for the parts of a place.

    Other references stay as they are: they run in circles, and callers walk up by `parent`.
    """
    described = {t.text("id"): t for t in things if t.types and t.text("id")}
    for thing in things:
        for role in _FOLLOWED_ROLES.intersection(thing.properties) if described else ():
            values = thing.properties[role]
            for index, value in enumerate(values):
                if isinstance(value, Thing) and value.properties.keys() - {"id", "type"}:
                    continue
                target = described.get(value if isinstance(value, str) else value.text("id"))
                if target and _FOLLOWED_ROLES.isdisjoint(target.properties):
                    values[index] = target
                    if target.parent is None and not any(target is t for t in _ancestors(thing)):
                        target.parent, target.role = thing, role


def _ancestors(thing: Thing | None) -> Iterator[Thing]:
    while thing:
        yield thing
        thing = thing.parent


def _in_attributes(page: Page, scoping: str, kind: str, naming: str) -> list[Thing]:
    """Microdata and RDFa differ only in the names of their attributes."""
    things = {
        scope: Thing(frozenset(map(_local_name, scope.get(kind, "").split())), element=scope)
        for scope in _having(page, scoping)
    }
    for element in _having(page, naming):
        owner = next((things[outer] for outer in element.iterancestors() if outer in things), None)
        if owner is None:
            continue
        for name in map(_local_name, element.get(naming, "").split()):
            value = things.get(element) or _attribute_text(element, name)
            owner.properties.setdefault(name, []).append(value)
            if isinstance(value, Thing):
                value.parent, value.role = owner, name
    return list(things.values())


def _having(page: Page, attribute: str) -> list[Element]:
    return [value.getparent() for value in page.root.xpath(f"/descendant::*/@{attribute}")]


def _attribute_text(element: Element, name: str) -> str:
    given = element.get("content")
    if not given and name not in _TEXT_PROPERTIES:
        given = element.get(_VALUE_ATTRIBUTES.get(str(element.tag), "resource"))
    return " ".join((given or " ".join(islice(element.itertext(), MAX_TEXT_NODES))).split())


def _local_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition(":")[2].rpartition("#")[2].lstrip("@").lower()
