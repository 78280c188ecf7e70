"""Says in words why a result is where it is."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from gazetteer.lookup import Precision
from search.places.findings import Doubt
from search.places.place import Place
from search.ranking.network import Tie
from search.ranking.results import Result

MIN_PASSAGE_SCORE = 0.45
MIN_NEAR_SCORE = 0.5
MIN_RECENT_SCORE = 0.8
MAX_OLD_SCORE = 0.2


def reasons(result: Result) -> list[str]:
    """Returns a translated sentence for each thing that raised or lowered the result."""
    found = [_content(result), _location(result), *_time(result), *_network(result)]
    if result.has_likelier_rival:
        found.append(_("A likelier result is at the same spot."))
    return found + doubt_reasons(result.place)


def doubt_reasons(place: Place) -> list[str]:
    """Returns a translated sentence for each reason to doubt the place."""
    sentences = {
        Doubt.POSITION: _("It is probably not where its pin is."),
        Doubt.REPLACED: _("The map has a newer business at its address."),
        Doubt.SITE: _("Its website is gone, or is now someone else's."),
        Doubt.RECORD: _("Its record is weak: there may be no such place to visit here."),
    }
    return [sentences[doubt] for doubt in place.judgement.doubts]


def _content(result: Result) -> str:
    content = result.match.content
    if result.match.reading.dropped:
        return _("It matches some of your words.")
    if content.offers:
        return _("It lists what you asked for.")
    if content.in_head:
        return _("Its name or kind matches your words.")
    if content.score >= MIN_PASSAGE_SCORE:
        return _("A passage about it matches your words.")
    return _("Its text mentions your words in passing.")


def _location(result: Result) -> str:
    if result.beyond_radius:
        return _("It is among the nearest beyond your radius.")
    if result.place.precision is Precision.TOWN:
        return _("Only its town is known, so it may be farther than it seems.")
    if result.location_score >= MIN_NEAR_SCORE:
        return _("It is among the nearest.")
    return _("It is some way off.")


def _time(result: Result) -> Iterator[str]:
    time = result.match.time
    if time.open_now:
        yield _("It is open now.")
    elif time.open_now is not None:
        yield _("It is closed now.")
    if not time.in_season:
        yield _("It is out of season.")
    if result.match.content.listing.missing_since:
        yield _("Its page no longer names it.")
    elif time.recency >= MIN_RECENT_SCORE:
        yield _("Its information is recent.")
    elif time.recency <= MAX_OLD_SCORE:
        yield _("Its information is old.")


def _network(result: Result) -> list[str]:
    if not result.match.ties:
        return []
    sentences = {
        Tie.SAVED: _("You saved it."),
        Tie.POSTED_BY_FOLLOWED: _("Someone you follow posted it."),
        Tie.SAVED_BY_FOLLOWED: _("Someone you follow saved it."),
        Tie.INTEREST: _("It meets one of your interests."),
    }
    return [sentences[tie] for tie in result.match.ties]
