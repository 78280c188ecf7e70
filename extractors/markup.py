"""Reads schema.org markup from JSON-LD, microdata and RDFa, and tolerates common mistakes."""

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
# These properties are often wrapped in a link, and mean its text rather than its URL.
_TEXT_PROPERTIES = frozenset({"name", "telephone", "address", "streetaddress", "addresslocality"})
# What templates leave in JSON: a comma before a closing bracket, and comments. Strings are skipped.
_JSON_MISTAKES = re.compile(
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
    """This is the parent's property that holds it, such as "address" or "publisher"."""
    element: Element | None = None
    """This is the element that declares it, for microdata and RDFa."""
    properties: dict[str, list["str | Thing"]] = field(default_factory=dict)

    def texts(self, name: str) -> list[str]:
        """Returns the property's values as text. A nested item gives its name or its URL."""
        texts = []
        for value in self.properties.get(name, ()):
            text = _as_text(value)
            if text:
                texts.append(text)
        return texts

    def text(self, name: str) -> str | None:
        return next(iter(self.texts(name)), None)

    def things(self, name: str) -> list["Thing"]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, Thing)]


def _as_text(value: str | Thing, depth: int = 0) -> str | None:
    if isinstance(value, str):
        return value
    if depth >= MAX_DEPTH:
        return None
    names = ["name", "value", "url"]
    if "imageobject" in value.types:
        names = ["url", "contenturl"]
    for name in names:
        for inner in value.properties.get(name, ()):
            text = _as_text(inner, depth + 1)
            if text:
                return text
    return None


def read_markup(page: Page) -> list[Thing]:
    """Returns every item on the page. A nested item comes after the one that it is written in."""
    things: list[Thing] = []
    for top in _json_ld(page):
        things += _with_descendants(top)
    _follow_references(things)
    if page.may_have("itemscope"):
        things += _in_attributes(page, "itemscope", "itemtype", "itemprop")
    if page.may_have("typeof="):
        things += _in_attributes(page, "typeof", "typeof", "property")
    return things


def _json_ld(page: Page) -> Iterator[Thing]:
    for script in page.tags("script"):
        if "ld+json" in script.get("type", "").lower():
            for value in _values(_parse_json(script.text or ""), None, None, 0):
                if isinstance(value, Thing):
                    yield value


def _parse_json(source: str) -> object:
    """Returns the first JSON value, ignoring comment marks and semicolons around it."""
    decoder = json.JSONDecoder(strict=False)
    start = _JSON_START.search(source)
    if not start:
        return None
    source = source[start.start() :]
    try:
        try:
            return decoder.raw_decode(source)[0]
        except ValueError:
            return decoder.raw_decode(_JSON_MISTAKES.sub(r"\1", source))[0]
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
    """Replaces `{"@id": ...}` with the item that it names, in the properties of a place.

    Other references stay as they are: they run in circles, and callers walk up by `parent`.
    """
    described = {thing.text("id"): thing for thing in things if thing.types and thing.text("id")}
    if not described:
        return
    for thing in things:
        for role in _FOLLOWED_ROLES.intersection(thing.properties):
            values = thing.properties[role]
            for index, value in enumerate(values):
                if isinstance(value, Thing) and value.properties.keys() - {"id", "type"}:
                    continue
                target = described.get(_referenced_id(value))
                if target and _FOLLOWED_ROLES.isdisjoint(target.properties):
                    values[index] = target
                    if target.parent is None and target not in _ancestors(thing):
                        target.parent, target.role = thing, role


def _referenced_id(value: str | Thing) -> str | None:
    if isinstance(value, str):
        return value
    return value.text("id")


def _ancestors(thing: Thing | None) -> Iterator[Thing]:
    while thing:
        yield thing
        thing = thing.parent


def _in_attributes(
    page: Page, scope_attribute: str, type_attribute: str, name_attribute: str
) -> list[Thing]:
    """Returns the items in microdata or RDFa, which differ only in their attributes' names."""
    things = {}
    for scope in _elements_with(page, scope_attribute):
        types = frozenset(map(_local_name, scope.get(type_attribute, "").split()))
        things[scope] = Thing(types, element=scope)
    for element in _elements_with(page, name_attribute):
        owner = _enclosing_thing(element, things)
        if owner is None:
            continue
        for name in map(_local_name, element.get(name_attribute, "").split()):
            value = things.get(element) or _attribute_text(element, name)
            owner.properties.setdefault(name, []).append(value)
            if isinstance(value, Thing):
                value.parent, value.role = owner, name
    return list(things.values())


def _enclosing_thing(element: Element, things: dict[Element, Thing]) -> Thing | None:
    for ancestor in element.iterancestors():
        if ancestor in things:
            return things[ancestor]
    return None


def _elements_with(page: Page, attribute: str) -> list[Element]:
    return [value.getparent() for value in page.root.xpath(f"/descendant::*/@{attribute}")]


def _attribute_text(element: Element, name: str) -> str:
    given = element.get("content")
    if not given and name not in _TEXT_PROPERTIES:
        given = element.get(_VALUE_ATTRIBUTES.get(str(element.tag), "resource"))
    text = given or " ".join(islice(element.itertext(), MAX_TEXT_NODES))
    return " ".join(text.split())


def _local_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition(":")[2].rpartition("#")[2].lstrip("@").lower()
