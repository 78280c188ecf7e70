"""`mopsi reindex`: makes the index of known places again."""

from typing import Any

from django.db import DatabaseError

from mopsi.home import prepare_database
from mopsi.management.base import MopsiCommand
from mopsi.progress import progress_bar
from search.models import Listing
from search.places.index import place_index
from search.places.reindexing import are_terms_current, derive_terms_again
from search.runtime.database import DAMAGED_INDEX, describe_fault
from search.sources.map_data import upkeep
from search.sources.map_data.store import dataset_store


class Command(MopsiCommand):
    help = "Make the index of known places again."
    needs_database = False  # Catching up would stumble on the damaged index that this mends.

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            prepare_database()
        except DatabaseError as error:
            if describe_fault(error) != DAMAGED_INDEX:
                raise
            place_index().drop()  # The damage has stopped an upgrade.
            prepare_database()
        dataset_store().refuse_wrong_folder()
        place_index().rebuild()
        with progress_bar() as progress:
            if are_terms_current():  # Otherwise the rebuild does this.
                derive_terms_again(progress)
            upkeep.rebuild(progress)
        place_index().tidy()
        self.stdout.write(f"Indexed {Listing.objects.count():,} listings.")
