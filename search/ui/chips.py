"""Builds the chips that show how a search was understood, and offer facts to narrow it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from search.answer import Answer
from search.formats.hours import time_label
from search.formats.replies import question_label
from search.query.clauses import Query
from search.query.concepts import Concept
from search.query.lexicon import Role
from search.query.logic import split_negations
from search.query.phrases import phrases_in
from search.query.spans import (
    Mark,
    MaxDistance,
    MaxPrice,
    Question,
    Span,
    meanings_of,
    positions_of,
)
from search.query.times import combined
from search.query.when import When
from search.request import DEFAULT_LIMIT, Parameters
from search.ui.labels import label_for_link, shown_label
from search.ui.links import SearchLink, search_link
from search.ui.measures import measures_in
from search.ui.narrowing import narrowing_facts
from search.ui.rewording import Rewording
from search.ui.wording import fact_label


@dataclass(frozen=True, slots=True)
class Chip(SearchLink):
    """It leads to the search without the chip or, for an offer, with it."""

    icon: str = ""
    is_dropped: bool = False
    """It was typed, but the results do without it."""


class Chips:
    def __init__(self, answer: Answer, given: Parameters) -> None:
        self._answer = answer
        self._request = answer.request
        self._reading = answer.reading
        self._given = replace(given, limit=DEFAULT_LIMIT, offset=0)
        self._words = Rewording(given.q, answer.request.place_typed, answer.reading)
        self._country_code = answer.request.origin.address.country_code
        affirmed, self._negations = split_negations(self._reading.sentence, self._reading.spans)
        self._affirmed = positions_of(affirmed)

    @property
    def understood(self) -> list[Chip]:
        if self._reading.is_emergency:
            return [self._chip(_("Emergency"), "alert", q=""), *self._where()]
        chips = [*self._wanted(), *self._unwanted(), *self._question(), *self._parameters()]
        chips += [*self._where(), *self._limits(), *self._when(), *self._left_out()]
        if self._request.box:
            chips.append(self._chip(_("Map area"), "map", bbox=None))
        return chips

    @property
    def offers(self) -> list[Chip]:
        chips = []
        for name in narrowing_facts(self._answer):
            facts = ",".join([*self._request.facts, name])
            chips.append(self._chip(fact_label(name), with_=facts))
        return chips

    @property
    def words_without_place(self) -> str:
        if not self._request.place_typed:
            return self._given.q
        return self._words.without_place

    @property
    def words_without_time(self) -> str:
        times = self._spans_of(When)
        if not times:
            return self._given.q
        return self._words.without(positions_of(times))

    def _wanted(self) -> Iterator[Chip]:
        labels = self._wanted_labels()
        for typed, label in labels.items():
            positions = self._words.find(typed, self._affirmed)
            if positions:
                words = self._words.without(positions)
            else:
                words = self._words.without_part(typed, list(labels)) or ""
            if words and (len(labels) > 1 or self._reading.dropped):
                chip = self._chip(label, q=words)
                yield replace(chip, is_dropped=typed in self._reading.dropped)
            elif positions:
                yield self._last_wanted(label, positions)

    def _wanted_labels(self) -> dict[str, str]:
        """Returns each part's label by its words. The first of a later alternative says "or"."""
        labels: dict[str, str] = {}
        for clause in self._reading.wanted:
            needs_or = bool(labels)
            for typed, label in self._parts(clause).items():
                if typed in labels:
                    continue
                if needs_or:
                    label = _("or %(what)s") % {"what": label}
                    needs_or = False
                labels[typed] = label
        return labels

    def _last_wanted(self, label: str, positions: Sequence[int]) -> Chip:
        """A place needs something to be sought in it, so it moves from the words to its field."""
        request, reading = self._request, self._reading
        near = self._given.near
        if request.place_typed and request.origin_was_typed:
            near = label_for_link(request.origin, request.gazetteer)
        words = Rewording(self.words_without_place, "", reading).without(positions)
        has_more = reading.when or reading.unwanted or reading.max_distance or reading.max_price
        if has_more and not reading.is_name and " " in words:
            return self._chip(label, q=words, near=near)
        open_at = self._given.open_at
        if reading.when:
            open_at = str(self._dated(reading.when))
        return self._chip(label, q="", near=near, open_at=open_at)

    def _parts(self, clause: Query) -> dict[str, str]:
        """Returns the label of each part of a clause by its words. A name is one part."""
        if self._request.is_pasted and self._answer.results:
            return {clause.text: self._answer.results[0].place.name}
        concepts = [concept for concept in clause.concepts if concept.typed]
        name = self._name_in(clause, concepts)
        if name is not None:
            return {name: self._as_typed(name)}
        parts = {}
        for is_plain, run in groupby(concepts, key=lambda concept: concept.is_plain):
            if is_plain:
                typed = " ".join(dict.fromkeys(concept.typed for concept in run))
                parts[typed] = self._as_typed(typed)
                continue
            for concept in run:
                parts[concept.typed] = self._label(concept)
        return parts

    def _name_in(self, clause: Query, concepts: list[Concept]) -> str | None:
        """Returns the clause's words if they were taken for a name or an address."""
        if self._request.spot or not concepts:
            return clause.text
        matches = [result.match for result in self._answer.results if result.match.query == clause]
        if self._reading.dropped or not matches or not matches[0].content.name_similarity:
            return None
        if any(concept.role is Role.NEED for concept in concepts):
            return matches[0].content.name_typed or clause.text
        if any(concept.is_plain for concept in concepts):
            return clause.text
        return None

    def _unwanted(self) -> Iterator[Chip]:
        for clause in self._reading.unwanted:
            positions = self._positions_of_unwanted(clause)
            if positions:
                chip = self._chip(self._negated(clause), q=self._words.without(positions))
                is_unknown = self._reading.negated_text(clause) in self._reading.set_aside
                yield replace(chip, is_dropped=is_unknown)

    def _positions_of_unwanted(self, clause: Query) -> list[int]:
        """The "not" goes with the clause, unless it rules out something else too."""
        for negation in self._negations:
            positions = self._words.find(clause.text, negation.positions)
            if positions and len(negation.groups) == 1:
                return [*negation.positions, *positions]
            if positions:
                return positions
        return []

    def _negated(self, clause: Query) -> str:
        label = self._as_typed(clause.text)
        if len(clause.concepts) == 1 and clause.concepts[0].fact:
            label = self._label(clause.concepts[0])
        return _("Not: %(what)s") % {"what": label}

    def _question(self) -> Iterator[Chip]:
        question, asking = self._reading.question, self._spans_of(Question)
        if question and question is not Question.FACT and asking:
            yield self._without(question_label(question), asking, "info")
        for name in self._reading.asked_facts:
            spans = [span for span in self._reading.spans if _means_fact(span, name)]
            yield self._without(f"{fact_label(name)}?", spans, "info")

    def _parameters(self) -> Iterator[Chip]:
        facts, unwanted = self._request.facts, self._request.without
        for name in facts:
            rest = ",".join(other for other in facts if other != name)
            yield self._chip(fact_label(name), with_=rest or None)
        for clause in unwanted:
            rest = ",".join(other.text for other in unwanted if other is not clause)
            yield self._chip(self._negated(clause), without=rest or None)

    def _where(self) -> Iterator[Chip]:
        request = self._request
        name = shown_label(request.origin.label).partition(",")[0]
        if request.place_typed:
            if not request.origin_was_typed:
                name = str(capfirst(request.place_typed))
            yield self._chip(name, "place", q=self.words_without_place)
        elif request.origin_was_typed:
            yield self._chip(name, "place", near=None)

    def _limits(self) -> Iterator[Chip]:
        """Yields the distance, the price and the order."""
        for span in self._reading.spans:
            if isinstance(span.meaning, MaxDistance):
                yield self._distance(span, span.meaning)
            elif span.meaning is Mark.NEAREST:
                yield self._without(_("Nearest"), [span])
            elif _is_price(span):
                yield self._price(span)

    def _distance(self, span: Span, limit: MaxDistance) -> Chip:
        distance = measures_in(self._country_code).distance(limit.metres)
        label = _("Within %(distance)s") % {"distance": distance}
        if limit.minutes:
            label = f"{limit.minutes:g}\N{NO-BREAK SPACE}min ({distance})"
        chip = self._without(label, [span])
        return replace(chip, is_dropped="beyond_radius" in self._reading.doubts)

    def _price(self, span: Span) -> Chip:
        label = str(capfirst(self._words.as_typed(span.positions)))
        is_set_aside = self._reading.sentence.excerpt(span.positions) in self._reading.set_aside
        return replace(self._without(label, [span], "money"), is_dropped=is_set_aside)

    def _when(self) -> Iterator[Chip]:
        spans = self._spans_of(When)
        when = combined(meanings_of(spans, When))
        if when:
            label = time_label(self._dated(when), self._country_code)
            chip = self._without(label, spans, "clock")
            yield replace(chip, is_dropped=self._reading.when_typed in self._reading.dropped)

    def _left_out(self) -> Iterator[Chip]:
        """Yields what was set aside or dropped, unless another chip shows it."""
        reading, shown = self._reading, self._shown_words()
        others = [concept.typed for concept in reading.concepts]
        for typed in dict.fromkeys([*reading.dropped, *reading.set_aside]):
            if typed in shown:
                continue
            positions = self._words.find(typed)
            words = self._words.without(positions)
            if not positions:
                words = self._words.without_part(typed, others) or words
            yield replace(self._chip(self._as_typed(typed), q=words), is_dropped=True)

    def _shown_words(self) -> set[str]:
        reading = self._reading
        shown = {reading.when_typed, *self._wanted_labels()}
        shown.update(map(reading.negated_text, reading.unwanted))
        for span in filter(_is_price, reading.spans):
            shown.add(reading.sentence.excerpt(span.positions))
        return shown

    def _spans_of(self, sort: type) -> list[Span]:
        return [span for span in self._reading.spans if isinstance(span.meaning, sort)]

    def _dated(self, when: When) -> When:
        return when.dated(self._request.local_time(timezone.now()))

    def _label(self, concept: Concept) -> str:
        return str(capfirst(concept.label(self._request.language)))

    def _as_typed(self, text: str) -> str:
        positions = self._words.find(text)
        if not positions:
            return text
        return self._words.as_typed(positions)

    def _without(self, label: str, spans: Sequence[Span], icon: str = "") -> Chip:
        return self._chip(label, icon, q=self._words.without(positions_of(spans)))

    def _chip(self, label: str, icon: str = "", **changes: Any) -> Chip:
        link = search_link(label, replace(self._given, **changes), self._request)
        return Chip(label, link.url, link.keeps, icon)


def _is_price(span: Span) -> bool:
    return isinstance(span.meaning, MaxPrice) or span.meaning is Mark.CHEAPEST


def _means_fact(span: Span, name: str) -> bool:
    return any(name in phrase.meaning(Role.FACT) for phrase in phrases_in([span]))
