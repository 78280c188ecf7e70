"""Derives the listings' terms again when a release has changed how, or the words that they use."""

import zlib
from pathlib import Path

from django.db import transaction

from gazetteer.locales import languages
from search.models import Listing, TermsVersion

RULES_VERSION = 2
"""Raise it when `derive_terms` changes. Changes to the lists of words are noticed anyway."""
BATCH_SIZE = 500
_QUERY = Path(__file__).parents[1] / "query"


def bring_terms_up_to_date() -> None:
    version = _current_version()
    if TermsVersion.objects.filter(version=version).exists():
        return
    if Listing.objects.exists():
        derive_terms_again()
    with transaction.atomic():
        TermsVersion.objects.all().delete()
        TermsVersion.objects.create(version=version)


def _current_version() -> str:
    """Returns the number of the rules, with a checksum of the word lists."""
    lists = [*_QUERY.glob("kind*.toml"), _QUERY / "facts.toml", *_QUERY.glob("data/*/*.gz")]
    lists += languages.FOLDER.glob("*.toml")
    checksum = 0
    for path in sorted(lists):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{RULES_VERSION}-{checksum:08x}"


def derive_terms_again() -> None:
    from search.places.items import derive_item_terms_again
    from search.places.revision import places_changed
    from search.places.terms import derive_terms

    last_pk = 0
    while batch := list(Listing.objects.filter(pk__gt=last_pk).order_by("pk")[:BATCH_SIZE]):
        with transaction.atomic():
            for listing in batch:
                before = listing.head_terms, listing.passage_terms, listing.facts
                derive_terms(listing)
                if before != (listing.head_terms, listing.passage_terms, listing.facts):
                    listing.save(update_fields=["head_terms", "passage_terms", "facts"])
                if listing.item_terms:
                    derive_item_terms_again(listing)
        last_pk = batch[-1].pk
    places_changed()
