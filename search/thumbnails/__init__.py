"""Small copies of the pictures that Mopsi chose, so that a phone contacts no third party."""

from search.thumbnails.links import Size, thumbnail_url
from search.thumbnails.tasks import prepare_thumbnails

__all__ = ["Size", "prepare_thumbnails", "thumbnail_url"]
