"""Every request to an address that came from the web or from a user goes through here."""

from search.fetching.errors import Failure, FetchError
from search.fetching.fetch import fetch_image, fetch_page, warm_up
from search.responses import Document

__all__ = ["Document", "Failure", "FetchError", "fetch_image", "fetch_page", "warm_up"]
