"""Tells which of a site's addresses is that of a place that is known without its own."""

from collections import Counter

from extractors.names.text import core_words, plain_words
from gazetteer.names.comparison import house_number
from search.models import Listing
from search.sources.web.crawler.addresses import address_key, is_in_other_town
from search.sources.web.crawler.site_map import SiteMap
from search.sources.web.record import Premises


def own_address_key(site: SiteMap, place: Listing) -> str | None:
    """Returns the key of the site's only address nearby, or of the one that the place is named for.

    The caller makes sure that no other place links to the site.
    """
    if house_number(place.address) is not None:
        return None
    premises = site.business_premises or site.premises[:1]
    if len(set(map(address_key, premises))) > 1 and any(one.details.closed for one in premises):
        return None  # The place may be the one that has closed.

    nearby = [one for one in premises if not is_in_other_town(one, place)]
    fits: Counter[str] = Counter()
    for one in nearby:
        key = address_key(one)
        fits[key] = max(fits[key], _fit(one, place))
    best = fits.most_common(2)
    if len(best) == 1 or (best and best[0][1] > best[1][1]):
        return best[0][0]
    return None


def _fit(premises: Premises, place: Listing) -> int:
    """Counts the words of the place's name in that of the premises, and those in their street."""
    words = set(core_words(place.name))
    street = set(plain_words(premises.address.street or ""))
    fit = len(words.intersection(core_words(premises.name))) + len(words & street)
    if street and street == set(plain_words(place.street)):
        fit += len(words)
    return fit
