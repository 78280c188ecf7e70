"""Builds the chips that show how a search was understood, and offer facts to narrow it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from django.utils.text import capfirst

from search.answer import Answer
from search.query.concepts import Concept
from search.query.facts import YES, all_facts
from search.request import Parameters
from search.ui.forms import search_url
from search.ui.hours import time_label
from search.ui.wording import fact_label

MAX_OFFERS = 6


@dataclass(frozen=True, slots=True)
class Chip:
    label: str
    url: str
    """This leads to the search without the chip or, for an offer, with it."""
    icon: str = ""
    is_dropped: bool = False
    """It was typed, but the results do without it."""


@dataclass(frozen=True, slots=True)
class _Part:
    """A part of the words that say what is wanted."""

    typed: str
    label: str
    is_dropped: bool = False


class Chips:
    def __init__(self, answer: Answer, given: Parameters) -> None:
        self._answer, self._given = answer, given
        self._request, self._reading = answer.request, answer.reading

    @property
    def understood(self) -> list[Chip]:
        return [*self._what(), *self._facts(), *self._where(), *self._when()]

    @property
    def offers(self) -> list[Chip]:
        """Returns the commonest facts among the results, except those that all of them have."""
        results, chosen = self._answer.results, self._request.facts
        asked = set(chosen)
        for concept in self._reading.concepts:
            if concept.fact:
                asked.add(concept.fact.id)
        for name in list(asked):
            asked.update(all_facts()[name].implies)
        # A pub that has a toilet is no reason to offer real ale.
        typical = [one.place for one in results if one.place.icon == results[0].place.icon]
        counts: Counter[str] = Counter()
        for name in all_facts():
            for place in typical:
                if name not in asked and place.facts.get(name) == YES:
                    counts[name] += 1
        offers: list[Chip] = []
        for name, count in counts.most_common():
            if count < len(results) and len(offers) < MAX_OFFERS:
                url = search_url(self._given, with_=",".join([*chosen, name]))
                offers.append(Chip(fact_label(name), url))
        return offers

    @property
    def words_without_place(self) -> str:
        if not self._request.place_typed:
            return self._given.q
        return self._words(self._reading.text, self._time_typed)

    @property
    def words_without_time(self) -> str:
        if not self._time_typed:
            return self._given.q
        return self._words(self._reading.text, self._request.place_typed)

    def _what(self) -> Iterator[Chip]:
        parts = self._parts()
        for part in parts:
            rest = dict.fromkeys(one.typed for one in parts if one.typed != part.typed)
            words = ""
            if rest:
                words = self._words(*rest, self._time_typed, self._request.place_typed)
            yield Chip(part.label, search_url(self._given, q=words), is_dropped=part.is_dropped)

    def _parts(self) -> list[_Part]:
        reading, best = self._reading, self._answer.results[:1]
        concepts = [concept for concept in reading.concepts if concept.typed]
        is_name = any(one.match.content.name_similarity for one in best) and not reading.dropped
        if (
            self._request.spot
            or reading.is_name
            or (is_name and any(one.is_plain for one in concepts))
        ):
            return [self._plain(reading.text)]
        parts = []
        for is_plain, run in groupby(concepts, key=lambda concept: concept.is_plain):
            if is_plain:
                typed = dict.fromkeys(one.typed for one in run)
                parts.append(self._plain(" ".join(typed)))
            else:
                parts += map(self._labelled, run)
        for words in reading.dropped:
            if words != self._time_typed:
                parts.append(_Part(words, self._as_typed(words), is_dropped=True))
        return parts

    def _plain(self, words: str) -> _Part:
        return _Part(words, self._as_typed(words))

    def _labelled(self, concept: Concept) -> _Part:
        return _Part(concept.typed, str(capfirst(concept.label(self._request.language))))

    def _facts(self) -> Iterator[Chip]:
        chosen = self._request.facts
        for name in chosen:
            rest = ",".join(other for other in chosen if other != name)
            yield Chip(fact_label(name), search_url(self._given, with_=rest or None))

    def _where(self) -> Iterator[Chip]:
        request = self._request
        name = request.origin.label.partition(",")[0]
        if request.place_typed:
            url = search_url(self._given, q=self.words_without_place)
            if not request.origin_was_typed:
                name = self._as_typed(request.place_typed)
            yield Chip(name, url, "place")
        elif request.origin_was_typed:
            yield Chip(name, search_url(self._given, near=None), "place")

    def _when(self) -> Iterator[Chip]:
        when = self._request.reading.when
        if when:
            label = time_label(when, self._request.origin.address.country_code)
            url = search_url(self._given, q=self.words_without_time)
            yield Chip(label, url, "clock", is_dropped=self._reading.when is None)

    @property
    def _time_typed(self) -> str:
        return self._request.reading.when_typed

    def _words(self, *pieces: str) -> str:
        return " ".join(map(self._as_typed, filter(None, pieces)))

    def _as_typed(self, words: str) -> str:
        """Returns the words with the capitals that the user typed."""
        found = re.search(re.escape(words), self._given.q, re.IGNORECASE)
        return found[0] if found else words
