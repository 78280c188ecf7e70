"""Judges a place by two logistic regressions, and by rules for what the labels cannot teach."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from django.utils.functional import cached_property

from search.models import Listing, SourceName
from search.places.belief.features import Features, existence_features, kind_features
from search.places.findings import JUDGED_SOURCE, Doubt, Finding
from search.places.identity.names import name_words

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
FORMAT = 1

MIN_BELIEF = 0.3
"""Below this a place is marked as doubtful, even if no particular fault was found."""
MIN_SHOWN_KIND_BELIEF = 0.5
DOUBT_FACTORS = {Doubt.POSITION: 0.3, Doubt.REPLACED: 0.35, Doubt.SITE: 0.55}
"""A dead site costs the least, since many a shop outlives its site."""
OLD_RECORD_FACTOR = 0.85
"""The labels were made from the records alone, so they cannot tell which places have closed."""
LIVE_SITE_DOUBT_SHARE = 0.4
"""This share of the doubt remains when the crawler has found the place on its own site."""
_DOUBTS_OF_FINDINGS = {Finding.MISPLACED: Doubt.POSITION, Finding.REPLACED: Doubt.REPLACED}


class Weights(NamedTuple):
    existence: Mapping[str, float]
    kind: Mapping[str, float]


@cache
def shipped_weights() -> Weights:
    stored = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return Weights(stored["existence"], stored["kind"])


def probability(features: Features, weights: Mapping[str, float]) -> float:
    log_odds = 0.0
    for name, value in features.items():
        if value:
            log_odds += weights.get(name, 0) * value
    return 1 / (1 + exp(-log_odds))


def own_belief(listing: Listing) -> float:
    """Returns how far one listing is believed, with no regard to the others of its place."""
    if listing.source != JUDGED_SOURCE:
        return 1.0
    return probability(existence_features(listing, ()), shipped_weights().existence)


def most_typical_first(listings: list[Listing]) -> list[Listing]:
    """Sorts the records by how many words of their names the others have, and then by belief."""
    records = [listing for listing in listings if listing.source == JUDGED_SOURCE]
    if len(records) < 2:
        return listings
    word_counts: Counter[str] = Counter()
    for record in records:
        word_counts.update(set(name_words(record.name)))

    def typicality(record: Listing) -> tuple[int, float]:
        support = sum(word_counts[word] - 1 for word in set(name_words(record.name)))
        return support, own_belief(record)

    others = [listing for listing in listings if listing.source != JUDGED_SOURCE]
    return others + sorted(records, key=typicality, reverse=True)


class Judgement:
    """How far one place is believed. A place that a map or the directory knows is not doubted."""

    def __init__(self, trusted: Sequence[Listing]) -> None:
        self.listings: list[Listing] = []
        self.records: list[Listing] = []
        self._has_live_site = False
        for listing in trusted:
            if listing.source != SourceName.WEB:
                self.listings.append(listing)
            if listing.source == JUDGED_SOURCE:
                self.records.append(listing)
            if listing.anchor and not listing.missing_since:
                self._has_live_site = True
        self.is_judged = bool(self.records) and len(self.records) == len(self.listings)

    @cached_property
    def belief(self) -> float:
        """Returns the probability that there is such a place at its pin."""
        if not self.is_judged:
            return 1.0
        weights = shipped_weights().existence
        best = 0.0
        for record in self.records:
            belief = probability(existence_features(record, self.listings), weights)
            if Finding.OLD in record.findings.split():
                belief *= OLD_RECORD_FACTOR
            best = max(best, belief)
        if self._has_live_site:
            best = 1 - LIVE_SITE_DOUBT_SHARE * (1 - best)
        for doubt in self._faults:
            best *= DOUBT_FACTORS[doubt]
        return best

    @property
    def doubts(self) -> list[Doubt]:
        """Returns why the place is doubtful, or nothing if it is not."""
        if not self._faults and self.belief < MIN_BELIEF:
            return [Doubt.RECORD]
        return self._faults

    def belief_as(self, tag: str) -> float | None:
        """Returns the probability that a tag is right, or None unless only records give it."""
        return self.tag_beliefs.get(tag)

    @cached_property
    def tag_beliefs(self) -> dict[str, float]:
        """Returns the probability of each tag that only records give."""
        beliefs: dict[str, float] = {}
        surveyed = set()
        for listing in self.listings:
            if listing.source != JUDGED_SOURCE:
                surveyed.update(listing.categories.split())
        for record in self.records:
            for tag in record.categories.split():
                if tag not in surveyed:
                    features = kind_features(tag, record, self.listings)
                    belief = probability(features, shipped_weights().kind)
                    beliefs[tag] = max(belief, beliefs.get(tag, 0))
        return beliefs

    def believed_tags(self, tags: str) -> str:
        """Returns the main tag, and those of the others that are likelier right than wrong."""
        kept: list[str] = []
        for tag in tags.split():
            belief = self.belief_as(tag)
            if not kept or belief is None or belief >= MIN_SHOWN_KIND_BELIEF:
                kept.append(tag)
        return " ".join(kept)

    @cached_property
    def _faults(self) -> list[Doubt]:
        if not self.is_judged:
            return []
        faults = []
        shared_findings = set(self.records[0].findings.split())
        for record in self.records[1:]:
            shared_findings.intersection_update(record.findings.split())
        for finding, doubt in _DOUBTS_OF_FINDINGS.items():
            if finding in shared_findings:
                faults.append(doubt)
        has_dead_site = any(one.url and one.url == one.dead_url for one in self.records)
        if has_dead_site and not self._has_live_site:
            faults.append(Doubt.SITE)
        return faults
