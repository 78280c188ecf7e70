"""Derives the listings' terms again when a release has changed how, or the words that they use."""

import zlib
from functools import cache
from pathlib import Path

from django.db import transaction

from gazetteer.datasets.progress import Progress, quietly
from gazetteer.locales import languages
from search.models import Listing, TermsVersion

RULES_VERSION = 3
"""Raise it when `derive_terms` or a place's row changes. Changed word lists are noticed anyway."""
MIN_USABLE_RULES_VERSION = 3
"""Searches cannot use an older index, so it is converted before Mopsi starts."""
BATCH_SIZE = 250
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
    """Returns the number of the rules, with a checksum of the word lists."""
    lists = [*_QUERY.glob("kind*.toml"), _QUERY / "facts.toml", *_QUERY.glob("data/*/*.gz")]
    lists += languages.FOLDER.glob("*.toml")
    checksum = 0
    for path in sorted(lists):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{RULES_VERSION}-{checksum:08x}"


def derive_terms_again(progress: Progress = quietly) -> None:
    """Works in short transactions, so the server may search and store meanwhile."""
    from search.places.indexing import refresh_places
    from search.places.items import derive_item_terms_again
    from search.places.terms import derive_terms

    total = Listing.objects.count()
    done = last_pk = 0
    while True:
        progress("Indexing places", min(done, total), total)
        with transaction.atomic():
            batch = list(Listing.objects.filter(pk__gt=last_pk).order_by("pk")[:BATCH_SIZE])
            if not batch:
                return
            for listing in batch:
                before = listing.head_terms, listing.passage_terms, listing.facts
                derive_terms(listing)
                if before != (listing.head_terms, listing.passage_terms, listing.facts):
                    listing.save(update_fields=["head_terms", "passage_terms", "facts"])
                if listing.item_terms:
                    derive_item_terms_again(listing)
            refresh_places({listing.place_id for listing in batch})
        done, last_pk = done + len(batch), batch[-1].pk
