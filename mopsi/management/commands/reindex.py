"""`mopsi reindex`: makes the index of known places again."""

from typing import Any

from mopsi.management.base import MopsiCommand
from search.models import Listing
from search.places.index import listing_index
from search.places.revision import places_changed


class Command(MopsiCommand):
    help = "Make the index of known places again."

    def handle(self, *args: Any, **options: Any) -> None:
        listing_index().rebuild()
        listing_index().tidy()
        places_changed()
        self.stdout.write(f"Indexed {Listing.objects.count():,} listings.")
