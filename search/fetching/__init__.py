"""Every request to an address that came from the web or from a user goes through here."""

from importlib import import_module
from typing import TYPE_CHECKING

from search.fetching.errors import Failure, FetchError
from search.responses import Document

if TYPE_CHECKING:
    from search.fetching.fetch import fetch_image, fetch_page, warm_up

__all__ = ["Document", "Failure", "FetchError", "fetch_image", "fetch_page", "warm_up"]


def __getattr__(name: str) -> object:
    """The HTTP libraries take a fifth of a second to load, and many commands fetch nothing."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("search.fetching.fetch"), name)
