"""Which source a stored listing came from."""

from typing import Any

from gazetteer.current import current_gazetteer
from search.models import Listing
from search.sources.contract import Source
from search.sources.directory import DIRECTORY
from search.sources.map_data.source import MapData
from search.sources.posts import POSTS
from search.sources.web.listings import WEB

SOURCES: dict[str, Source[Any]] = {source.name: source for source in (DIRECTORY, POSTS, WEB)}
"""Beside these, each loaded data set is a source."""


def source_of(listing: Listing) -> Source[Any] | None:
    """Returns the listing's source, or None if its data set is not published."""
    if listing.dataset:
        for dataset in current_gazetteer().datasets:
            if dataset.id == listing.dataset:
                return MapData(dataset.id, listing.source, dataset.kind, dataset.licence)
    return SOURCES.get(listing.source)


def credit_for(listing: Listing) -> str:
    source = source_of(listing)
    return source.credit_for(listing) if source else listing.source
