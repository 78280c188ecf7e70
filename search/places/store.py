"""Writes listings, and gives each the id of the place that it tells of."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from extractors.html.urls import site_of
from gazetteer.geometry import Box
from search.models import HiddenPlace, Listing, SourceName
from search.places.cells import cell_of, cell_ranges
from search.places.identity import door_of, sameness
from search.places.revision import places_changed
from search.places.spelling import learn_words
from search.places.terms import head_terms, passage_terms

NEIGHBOURHOOD_M = 100
NAMESAKE_REACH_M = 40_000
"""As far apart as two pins of one place can be, when each is only as exact as a town."""


def derive_fields(listing: Listing) -> Listing:
    """Fill in what the indexes need. It uses no database, so it can run in another process."""
    listing.head_terms, listing.passage_terms = head_terms(listing), passage_terms(listing)
    listing.cell = cell_of(listing.point)
    listing.door = door_of(listing)
    listing.site = site_of(listing.page or listing.url)[:260]
    listing.place_id = listing.place_id or listing.key
    return listing


@transaction.atomic
def save_listings(listings: Iterable[Listing]) -> None:
    """Add the listings, or replace those with the same keys. Call `derive_fields` first."""
    texts = []
    for listing in listings:
        earlier = Listing.objects.filter(key=listing.key, dataset=listing.dataset)
        listing.pk, listing.place_id = earlier.values_list("pk", "place_id").first() or (
            None,
            listing.place_id,
        )
        listing.save()
        if listing.source != SourceName.POST:
            identify(listing)
            texts += [listing.name, listing.heading, listing.passages]
    learn_words(texts)
    places_changed()


@transaction.atomic
def delete_listings(listings: QuerySet[Listing]) -> None:
    listings.delete()
    places_changed()


def identify(listing: Listing) -> None:
    """Join a stored listing's place with the one that it is likest to, if any."""
    alike = [(sameness(listing, other), other) for other in _neighbours(listing)]
    score, likest = max(alike, key=lambda pair: (pair[0], -pair[1].pk), default=(0, listing))
    if not score or any(s >= score and o.place_id == listing.place_id for s, o in alike):
        return
    both = Listing.objects.filter(place_id__in=[listing.place_id, likest.place_id])
    # The older id stays. The other still leads here, since it is some listing's key.
    older = both.order_by("pk").values_list("place_id", flat=True)[0]
    hidden = HiddenPlace.objects.filter(place_id__in=[listing.place_id, likest.place_id]).first()
    if hidden:
        HiddenPlace.objects.get_or_create(place_id=older, defaults={"name": hidden.name})
    both.update(place_id=older)
    listing.place_id = older


def _neighbours(listing: Listing) -> list[Listing]:
    """The listings that could be of the same place."""
    close = _in_cells(Box.around(listing.point, NEIGHBOURHOOD_M))
    searches = [close & _in_box(Box.around(listing.point, NEIGHBOURHOOD_M))]
    region = _in_box(Box.around(listing.point, NAMESAKE_REACH_M))
    if listing.door:
        searches.append(Q(door=listing.door) & region)
    if site := site_of(listing.url):
        # Those at another door are other places, and a directory has thousands of them.
        searches.append(Q(site=site) & region & (Q(door="") if listing.door else Q()))
    others = Listing.objects.exclude(pk=listing.pk).defer("passages", "passage_terms")
    return list(
        {other.pk: other for search in searches for other in others.filter(search)}.values()
    )


def _in_cells(box: Box) -> Q:
    return Q(*(Q(cell__range=cells) for cells in cell_ranges(box)), _connector=Q.OR)


def _in_box(box: Box) -> Q:
    parts = (Q(lon__range=(part.west, part.east)) for part in box.split_at_date_line())
    return Q(*parts, _connector=Q.OR) & Q(lat__range=(box.south, box.north))
