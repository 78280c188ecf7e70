"""Serves small copies of the chosen pictures, so that a phone contacts no third party."""

from search.thumbnails.links import Size, thumbnail_url

__all__ = ["Size", "thumbnail_url"]
