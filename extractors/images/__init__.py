"""The picture that stands for a page, its logo, and each directory entry's own picture."""

from extractors.images.choice import Pictures, choose_images

__all__ = ["Pictures", "choose_images"]
