"""Small copies of the pictures that Mopsi chose, so that a phone contacts no third party."""

from search.thumbnails.links import Size, thumbnail_url

__all__ = ["Size", "thumbnail_url"]
