"""Derives the listings' terms again when a release has changed how, or the words that they use."""

import zlib
from functools import cache
from pathlib import Path

from django.db import transaction
from django.db.models import Exists, OuterRef

from gazetteer.datasets.progress import Progress, quietly
from gazetteer.locales import languages
from search.models import IndexedPlace, ListedItem, Listing, TermsVersion
from search.runtime.batches import batched

RULES_VERSION = 3
"""Raise it when `derive_terms` or a place's row changes. Changed word lists are noticed anyway."""
MIN_USABLE_RULES_VERSION = 3
"""Searches cannot use an older index, so it is converted before Mopsi starts."""
BATCH_SIZE = 50
_QUERY = Path(__file__).parents[1] / "query"


def is_index_usable() -> bool:
    stored = TermsVersion.objects.first()
    if stored is None:
        return False
    return int(stored.version.partition("-")[0]) >= MIN_USABLE_RULES_VERSION


def are_terms_current() -> bool:
    return TermsVersion.objects.filter(version=_current_version()).exists()


def bring_terms_up_to_date(progress: Progress = quietly) -> None:
    if are_terms_current():
        return
    if Listing.objects.exists():
        derive_terms_again(progress)
    with transaction.atomic():
        TermsVersion.objects.all().delete()
        TermsVersion.objects.create(version=_current_version())


@cache
def _current_version() -> str:
    """Returns the number of the rules, with a checksum of the word lists and belief's weights."""
    lists = [*_QUERY.glob("kind*.toml"), _QUERY / "facts.toml", *_QUERY.glob("data/*/*.gz")]
    lists += languages.FOLDER.glob("*.toml")
    lists.append(Path(__file__).parent / "belief" / "weights.json")
    checksum = 0
    for path in sorted(lists):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{RULES_VERSION}-{checksum:08x}"


def derive_terms_again(progress: Progress = quietly) -> None:
    """Works in short transactions, so the server may search and store meanwhile."""
    from search.places.bulk_indexing import index_places
    from search.places.indexing import refresh_places
    from search.places.items import derive_item_terms_again

    with_items = Listing.objects.filter(pk__in=ListedItem.objects.values("listing"))
    for ids in batched(list(with_items.values_list("pk", flat=True)), BATCH_SIZE):
        with transaction.atomic():
            for listing in Listing.objects.filter(pk__in=ids):
                derive_item_terms_again(listing)
    index_places(Listing.objects.all(), progress, with_terms=True)
    listings = Listing.objects.filter(place_id=OuterRef("place_id"))
    left_over = IndexedPlace.objects.exclude(Exists(listings))
    refresh_places(list(left_over.values_list("place_id", flat=True)))
