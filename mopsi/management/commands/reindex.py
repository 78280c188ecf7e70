"""`mopsi reindex`: makes the index of known places again."""

from typing import Any

from mopsi.home import prepare_database
from mopsi.management.base import MopsiCommand
from mopsi.progress import progress_bar
from search.models import Listing
from search.places.index import place_index
from search.places.reindexing import are_terms_current, derive_terms_again
from search.sources.map_data import upkeep


class Command(MopsiCommand):
    help = "Make the index of known places again."
    needs_database = False  # Catching up would stumble on the damaged index that this mends.

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        place_index().rebuild()
        with progress_bar() as progress:
            if are_terms_current():  # Otherwise the rebuild does this.
                derive_terms_again(progress)
            upkeep.rebuild(progress)
        place_index().tidy()
        self.stdout.write(f"Indexed {Listing.objects.count():,} listings.")
