"""Chooses a page's picture and logo, and the picture of each entry in a directory."""

from extractors.images.choice import Pictures, choose_images

__all__ = ["Pictures", "choose_images"]
