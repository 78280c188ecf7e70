"""What a source of places is. To add one, subclass `Source` and name it in `registry`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from django.utils.functional import Promise

from search.models import Authority, Listing
from search.places.store import derive_fields, save_listings

Item = TypeVar("Item")


class Source(ABC, Generic[Item]):
    """Turns its items, such as a page or a row, into listings."""

    name: str
    """The name is stored with each listing, and given in the API's `sources`."""
    credit: str | Promise
    licence: str | Promise
    authority: Authority
    """A listing gets this authority unless `read` gives it another."""

    @abstractmethod
    def read(self, item: Item) -> Iterable[Listing]:
        """Returns the item's listings. A place must get the same `key` whenever it is read."""

    def credit_for(self, listing: Listing) -> str:
        return str(self.credit)

    def listings(self, item: Item) -> Iterator[Listing]:
        """Yields listings ready to store. It uses no database, so it can run in another process."""
        for listing in self.read(item):
            listing.source = self.name
            listing.authority = listing.authority or self.authority
            yield derive_fields(listing)

    def store(self, item: Item) -> None:
        save_listings(self.listings(item))
