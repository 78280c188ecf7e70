"""`mopsi reindex`: makes the index of known places again."""

from typing import Any

from mopsi.home import prepare_database
from mopsi.management.base import MopsiCommand
from mopsi.progress import progress_bar
from search.models import Listing
from search.places.index import listing_index
from search.places.revision import places_changed
from search.sources.map_data import upkeep


class Command(MopsiCommand):
    help = "Make the index of known places again."
    needs_database = False  # Catching up would stumble on the damaged index that this mends.

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        listing_index().rebuild()
        with progress_bar() as progress:
            upkeep.rebuild(progress)
        listing_index().tidy()
        places_changed()
        self.stdout.write(f"Indexed {Listing.objects.count():,} listings.")
