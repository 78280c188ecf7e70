"""Photon's filters on a feature's layer and main tag."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from gazetteer.geocode.features.feature import Layer, Tag
from search.errors import ParameterError

_TAG_FILTER = re.compile(r"(?P<not_key>!?)(?P<key>[^:!]*)(?::(?P<not_value>!?)(?P<value>[^:]+))?")
_CATEGORY = re.compile(r"[\w-]+(\.[\w-]+)+", re.ASCII)
TAG_CATEGORY_GROUP = "osm"


class TagPattern(NamedTuple):
    """An empty part matches anything."""

    key: str
    value: str

    def matches(self, tag: Tag) -> bool:
        return self.key in ("", tag.key) and self.value in ("", tag.value)


class TagFilter(NamedTuple):
    include: TagPattern | None
    exclude: TagPattern | None


@dataclass(frozen=True, slots=True)
class Filters:
    layers: frozenset[Layer] = frozenset()
    tags: tuple[TagFilter, ...] = ()
    include: tuple[tuple[str, ...], ...] = ()
    """A feature must be in some category of each group."""
    exclude: tuple[tuple[str, ...], ...] = ()
    """A feature must not be in all the categories of any group."""

    def wants(self, layer: Layer, tag: Tag) -> bool:
        if self.layers and layer not in self.layers:
            return False
        return self._passes_tags(tag) and self._passes_categories(tag)

    @property
    def sought(self) -> list[TagPattern]:
        """Returns patterns of which each wanted tag matches one, or none if any tag may do."""
        patterns = [one.include for one in self.tags if one.include]
        if patterns or not self.include:
            return patterns
        for category in self.include[0]:
            _group, key, *values = category.split(".")
            patterns.append(TagPattern(key, "".join(values[:1])))
        return patterns

    def _passes_tags(self, tag: Tag) -> bool:
        included = []
        for include, exclude in self.tags:
            is_excluded = exclude is not None and exclude.matches(tag)
            if include:
                included.append(include.matches(tag) and not is_excluded)
            elif is_excluded:
                return False
        return any(included) or not included

    def _passes_categories(self, tag: Tag) -> bool:
        own = {f"{TAG_CATEGORY_GROUP}.{tag.key}", f"{TAG_CATEGORY_GROUP}.{tag.key}.{tag.value}"}
        if any(own.isdisjoint(group) for group in self.include):
            return False
        return not any(own.issuperset(group) for group in self.exclude)


def parse_tag_filter(text: str) -> TagFilter:
    parts = _TAG_FILTER.fullmatch(text)
    if not parts or not (parts["key"] or parts["value"]):
        raise ParameterError("osm_tag", "Give key:value, key or :value, with ! to exclude it.")
    pattern = TagPattern(parts["key"].strip(), (parts["value"] or "").strip())
    if pattern.key and parts["not_value"] and not parts["not_key"]:
        return TagFilter(TagPattern(pattern.key, ""), pattern)
    if parts["not_key"] or parts["not_value"]:
        return TagFilter(None, pattern)
    return TagFilter(pattern, None)


def parse_categories(parameter: str, text: str) -> tuple[str, ...]:
    categories = tuple(text.split(","))
    if not all(map(_CATEGORY.fullmatch, categories)):
        raise ParameterError(parameter, "Give categories such as osm.amenity.cafe.")
    return categories


def parse_layer(text: str) -> Layer:
    try:
        return Layer(text)
    except ValueError:
        raise ParameterError("layer", f"Give one of these: {', '.join(Layer)}.") from None
