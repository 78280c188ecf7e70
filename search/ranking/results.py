"""A place that answers a search, with its scores."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.functional import cached_property

from gazetteer.lookup import Precision
from search.matching.content import ContentScore, score_content
from search.models import SourceName
from search.places.place import Place, presence
from search.places.trust import publisher
from search.query.clauses import Query
from search.query.reading import Reading
from search.ranking.network import Tie, score_network
from search.ranking.snippets import shows_offer, snippet, snippet_passage
from search.ranking.timeliness import Timeliness

# The aspects multiply, and a floor is the share of its score that a place keeps when that aspect
# is at its worst. The evidence is tests/search/ranking/relevance.toml.
LOCATION_FLOOR = 0.4
"""This is above a passing mention's content score, so a true match beats any mention."""
TIME_FLOOR = 0.8
"""Open and fresh beats closed and stale one street nearer, but not one suburb nearer."""
OUT_OF_SEASON_FACTOR = 0.4
FULL_BELIEF = 0.9
"""A place that is believed this far loses nothing."""
BELIEF_FLOOR = 0.2
BELIEF_FLOOR_BY_NAME = 0.65
"""Whoever types a place's name has a reason to think that it exists."""
RIVAL_FACTOR = 0.4
NETWORK_FLOOR = 0.7
"""A saved place beats an equal one that is a few times nearer."""


@dataclass(frozen=True, eq=False)
class Match:
    """A match is the part of a result that does not depend on the user's exact position."""

    place: Place
    query: Query
    """This is the clause that it meets."""
    reading: Reading
    content: ContentScore
    time: Timeliness
    ties: tuple[Tie, ...]
    hours_unknown: bool = False
    """A time was asked for, and the place is listed only because it may be open then."""

    @cached_property
    def weight(self) -> float:
        """Returns the total score without the location's part."""
        return (
            self.content.score
            * self.belief_factor
            * presence(self.content.listing)
            * _with_floor(TIME_FLOOR, self.time.score)
            * (1 if self.time.in_season else OUT_OF_SEASON_FACTOR)
            * _with_floor(NETWORK_FLOOR, score_network(self.ties))
        )

    @cached_property
    def belief_factor(self) -> float:
        floor = BELIEF_FLOOR_BY_NAME if self.content.name_similarity else BELIEF_FLOOR
        return _with_floor(floor, min(self.place.judgement.belief / FULL_BELIEF, 1))

    @cached_property
    def unconfirmed_site(self) -> str:
        """Returns the unconfirmed site without which this would be no match, or else ""."""
        place = self.place
        if place.confirmed and all(place.trust_levels.values()):
            return ""
        strangers = [listing for listing in place.listings if not place.trust_level(listing)]
        if strangers and not score_content(place.without_untrusted(), self.query):
            return publisher(strangers[0].site)
        if place.confirmed:
            return ""
        return publisher(place.listings[0].site)

    def is_better_named_than(self, other: "Match") -> bool:
        """Tells whether the words are a name, and not just a kind, that fits this place better."""
        if self.content.name_similarity <= other.content.name_similarity:
            return False
        concepts = self.query.concepts
        return not concepts or not all(concept.kinds for concept in concepts)

    @cached_property
    def snippet(self) -> str:
        return snippet(self.content, self.query, self.place, self.reading.sentence.text)

    @cached_property
    def snippet_url(self) -> str | None:
        """Returns the web page that the snippet is from."""
        if shows_offer(self.content):
            return self.content.offers[0].item.page
        matched = self.content.listing
        if matched.source == SourceName.WEB and matched.passages:
            typed = self.reading.sentence.text
            return matched.page_of(snippet_passage(self.content, self.query, self.place, typed))
        return None

    @cached_property
    def url(self) -> str | None:
        """Returns the page that matched, unless a more trusted source gives a link."""
        matched = self.content.listing
        if not self.place.is_own_page(matched):
            return self.place.url
        if not matched.anchor:
            return matched.url
        if self.content.in_head:
            return self.place.url
        return self.snippet_url or self.place.url

    @property
    def readable_url(self) -> str | None:
        """Returns the link for the reader, which shows no PDFs."""
        is_pdf = (self.url or "").partition("?")[0].lower().endswith(".pdf")
        return self.place.url if is_pdf else self.url


class Scores(NamedTuple):
    total: float
    content: float
    location: float
    time: float
    network: float


class Result(NamedTuple):
    match: Match
    distance_m: float
    location_score: float
    beyond_radius: bool
    has_likelier_rival: bool = False

    @property
    def place(self) -> Place:
        return self.match.place

    @property
    def open_now(self) -> bool | None:
        return self.match.time.open_now

    @property
    def approximate(self) -> bool:
        return self.place.precision in (Precision.POSTCODE, Precision.TOWN)

    @property
    def total(self) -> float:
        total = self.match.weight * _with_floor(LOCATION_FLOOR, self.location_score)
        return total * RIVAL_FACTOR if self.has_likelier_rival else total

    @property
    def score(self) -> Scores:
        match = self.match
        return Scores(
            self.total,
            match.content.score,
            self.location_score,
            match.time.score,
            score_network(match.ties),
        )


def _with_floor(floor: float, score: float) -> float:
    return floor + (1 - floor) * score
