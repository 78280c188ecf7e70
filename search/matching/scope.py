"""Where one search looks, and for whom. All the readings that it tries share this."""

from collections.abc import Collection

from django.utils.functional import cached_property

from search.places.index import Field, IndexQuery, place_index
from search.places.nearest import Area
from search.places.terms import HAS_ITEMS_TERM
from search.viewer import ANONYMOUS, Viewer


class Scope:
    def __init__(self, area: Area, viewer: Viewer = ANONYMOUS) -> None:
        self.area, self.viewer = area, viewer

    @cached_property
    def has_posts(self) -> bool:
        return self._has_any(self.viewer.audience_terms, Field.POST)

    @cached_property
    def has_items(self) -> bool:
        return self._has_any([HAS_ITEMS_TERM], Field.HEAD)

    def _has_any(self, terms: Collection[str], field: Field) -> bool:
        return bool(place_index().find(IndexQuery([terms], field), self.area.box, 1))
