"""Builds the chips that show how a search was understood, and offer facts to narrow it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from gazetteer.geometry import Point
from search.answer import Answer
from search.formats.hours import time_label
from search.formats.replies import question_label
from search.query.clauses import Query
from search.query.concepts import Concept
from search.query.facts import YES, all_facts
from search.query.lexicon import Role
from search.query.logic import split_negations
from search.query.phrases import phrases_in
from search.query.spans import Mark, MaxDistance, MaxPrice, Question, Span, positions_of
from search.query.times import combined
from search.query.when import When
from search.request import Parameters
from search.ui.forms import search_url
from search.ui.measures import measures_in
from search.ui.rewording import Rewording
from search.ui.wording import fact_label

MAX_OFFERS = 6


@dataclass(frozen=True, slots=True)
class Chip:
    label: str
    url: str
    """This leads to the search without the chip or, for an offer, with it. It has no position."""
    keeps: str
    """search.js adds these parameters of the search that is shown: "lat lon"."""
    icon: str = ""
    is_dropped: bool = False
    """It was typed, but the results do without it."""


class Chips:
    def __init__(self, answer: Answer, given: Parameters) -> None:
        self._answer, self._given = answer, given
        self._request, self._reading = answer.request, answer.reading
        self._words = Rewording(given.q, answer.request.place_typed, answer.reading)
        self._country_code = answer.request.origin.address.country_code
        kept, self._negations = split_negations(self._reading.sentence, self._reading.spans)
        self._affirmed = positions_of(kept)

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
        """Returns the commonest facts among the results, except those that all of them have."""
        if self._reading.is_emergency or self._reading.is_name:
            return []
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
                offers.append(self._chip(fact_label(name), with_=",".join([*chosen, name])))
        return offers

    @property
    def words_without_place(self) -> str:
        return self._words.without_place if self._request.place_typed else self._given.q

    @property
    def words_without_time(self) -> str:
        times = self._spans_of(When)
        return self._words.without(positions_of(times)) if times else self._given.q

    def elsewhere(self, place: str) -> Chip:
        """Returns a chip that leads to the same search in another place."""
        url = search_url(self._given, q=self.words_without_place, near=place, lat=None, lon=None)
        return Chip(place, url, keeps="")

    def _wanted(self) -> Iterator[Chip]:
        """Yields a chip for each part. The first of each later alternative says "or"."""
        parts: dict[str, str] = {}
        for clause in self._reading.wanted:
            own = [part for part in self._parts(clause) if part[0] not in parts]
            if parts and own:
                own[0] = (own[0][0], _("or %(what)s") % {"what": own[0][1]})
            parts.update(own)
        for typed, label in parts.items():
            positions = self._words.find(typed, self._affirmed)
            words = self._words.without(positions)
            if not positions:
                words = self._words.without_part(typed, list(parts)) or ""
            if words and (len(parts) > 1 or self._reading.dropped):
                chip = self._chip(label, q=words)
                yield replace(chip, is_dropped=typed in self._reading.dropped)
            elif positions:
                yield self._last_wanted(label, positions)

    def _last_wanted(self, label: str, positions: Sequence[int]) -> Chip:
        """A place needs something to be sought in it, so it moves from the words to its field."""
        reading, near = self._reading, self._given.near
        if self._request.place_typed and self._request.origin_was_typed:
            near = self._request.origin.label
        words = Rewording(self.words_without_place, "", reading).without(positions)
        has_more = reading.when or reading.unwanted or reading.max_distance or reading.max_price
        if has_more and not reading.is_name and " " in words:
            return self._chip(label, q=words, near=near)
        open_at = self._given.open_at
        if reading.when:
            open_at = str(reading.when.dated(self._request.local_time(timezone.now())))
        return self._chip(label, q="", near=near, open_at=open_at)

    def _parts(self, clause: Query) -> list[tuple[str, str]]:
        """Returns the words and the label of each part of a clause. A name is one part."""
        if self._request.is_pasted and self._answer.results:
            return [(clause.text, self._answer.results[0].place.name)]
        concepts = [concept for concept in clause.concepts if concept.typed]
        best = next((one.match for one in self._answer.results if one.match.query == clause), None)
        is_vague = any(one.is_plain or one.role is Role.NEED for one in concepts)
        is_name = best and best.content.name_similarity and not self._reading.dropped
        if self._request.spot or not concepts or (is_name and is_vague):
            name = clause.text
            if best and any(one.role is Role.NEED for one in concepts):
                name = best.content.name_typed or name
            return [(name, self._as_typed(name))]
        parts = []
        for is_plain, run in groupby(concepts, key=lambda concept: concept.is_plain):
            if is_plain:
                typed = " ".join(dict.fromkeys(concept.typed for concept in run))
                parts.append((typed, self._as_typed(typed)))
            else:
                parts += [(concept.typed, self._label(concept)) for concept in run]
        return parts

    def _unwanted(self) -> Iterator[Chip]:
        for clause in self._reading.unwanted:
            for negation in self._negations:
                positions: Sequence[int] = self._words.find(clause.text, negation.positions)
                if not positions:
                    continue
                if len(negation.groups) == 1:
                    positions = [*negation.positions, *positions]
                chip = self._chip(self._negated(clause), q=self._words.without(positions))
                is_unknown = self._reading.negated_text(clause) in self._reading.set_aside
                yield replace(chip, is_dropped=is_unknown)
                break

    def _negated(self, clause: Query) -> str:
        label = self._as_typed(clause.text)
        if len(clause.concepts) == 1 and clause.concepts[0].fact:
            label = self._label(clause.concepts[0])
        return _("Not: %(what)s") % {"what": label}

    def _question(self) -> Iterator[Chip]:
        question = self._reading.question
        if question and question is not Question.FACT:
            spans = self._spans_of(Question)
            if spans:
                yield self._without(question_label(question), spans, "info")
        for name in self._reading.asked_facts:
            spans = []
            for span in self._reading.spans:
                if any(name in phrase.meaning(Role.FACT) for phrase in phrases_in([span])):
                    spans.append(span)
            yield self._without(f"{fact_label(name)}?", spans, "info")

    def _parameters(self) -> Iterator[Chip]:
        chosen = self._request.facts
        for name in chosen:
            rest = ",".join(other for other in chosen if other != name)
            yield self._chip(fact_label(name), with_=rest or None)
        for clause in self._request.without:
            rest = ",".join(other.text for other in self._request.without if other is not clause)
            yield self._chip(self._negated(clause), without=rest or None)

    def _where(self) -> Iterator[Chip]:
        request = self._request
        name = request.origin.label.partition(",")[0]
        if request.place_typed:
            if not request.origin_was_typed:
                name = str(capfirst(request.place_typed))
            yield self._chip(name, "place", q=self.words_without_place)
        elif request.origin_was_typed:
            yield self._chip(name, "place", near=None)

    def _limits(self) -> Iterator[Chip]:
        """Yields the distance, the price and the order."""
        for span in self._reading.spans:
            typed = self._words.as_typed(span.positions)
            is_set_aside = self._reading.sentence.excerpt(span.positions) in self._reading.set_aside
            if isinstance(span.meaning, MaxDistance):
                yield self._distance(span, span.meaning)
            elif span.meaning is Mark.NEAREST:
                yield self._without(_("Nearest"), [span])
            elif isinstance(span.meaning, MaxPrice) or span.meaning is Mark.CHEAPEST:
                chip = self._without(str(capfirst(typed)), [span], "money")
                yield replace(chip, is_dropped=is_set_aside)

    def _distance(self, span: Span, limit: MaxDistance) -> Chip:
        distance = measures_in(self._country_code).distance(limit.metres)
        label = _("Within %(distance)s") % {"distance": distance}
        if limit.minutes:
            label = f"{limit.minutes:g}\N{NO-BREAK SPACE}min ({distance})"
        chip = self._without(label, [span])
        return replace(chip, is_dropped="beyond_radius" in self._reading.doubts)

    def _when(self) -> Iterator[Chip]:
        spans = self._spans_of(When)
        when = combined(span.meaning for span in spans if isinstance(span.meaning, When))
        if when:
            when = when.dated(self._request.local_time(timezone.now()))
            chip = self._without(time_label(when, self._country_code), spans, "clock")
            yield replace(chip, is_dropped=self._reading.when_typed in self._reading.dropped)

    def _left_out(self) -> Iterator[Chip]:
        """Yields what was set aside or dropped, unless another chip shows it."""
        reading = self._reading
        shown = {reading.when_typed, *map(reading.negated_text, reading.unwanted)}
        for span in reading.spans:
            if isinstance(span.meaning, MaxPrice) or span.meaning is Mark.CHEAPEST:
                shown.add(reading.sentence.excerpt(span.positions))
        for clause in reading.wanted:
            shown.update(typed for typed, _label in self._parts(clause))
        others = [concept.typed for concept in reading.concepts]
        for typed in dict.fromkeys([*reading.dropped, *reading.set_aside]):
            if typed in shown:
                continue
            positions = self._words.find(typed)
            words = self._words.without(positions)
            if not positions:
                words = self._words.without_part(typed, others) or words
            yield replace(self._chip(self._as_typed(typed), q=words), is_dropped=True)

    def _spans_of(self, sort: type) -> list[Span]:
        return [span for span in self._reading.spans if isinstance(span.meaning, sort)]

    def _label(self, concept: Concept) -> str:
        return str(capfirst(concept.label(self._request.language)))

    def _as_typed(self, text: str) -> str:
        positions = self._words.find(text)
        return self._words.as_typed(positions) if positions else text

    def _without(self, label: str, spans: Sequence[Span], icon: str = "") -> Chip:
        return self._chip(label, icon, q=self._words.without(positions_of(spans)))

    def _chip(self, label: str, icon: str = "", **changes: object) -> Chip:
        """Links get copied and shared, so the user's town stands in for the position in them."""
        given = replace(self._given, **changes)  # type: ignore[arg-type]
        keeps = ["lat", "lon"]
        if given.bbox:
            keeps.append("bbox")
        near = given.near
        if not near:
            near = self._town(given)
            keeps.append("town")
        url = search_url(given, near=near, lat=None, lon=None, bbox=None)
        return Chip(label, url, " ".join(keeps), icon)

    def _town(self, given: Parameters) -> str | None:
        """Returns the town in which a browser without JavaScript goes on searching."""
        point = self._request.box.centre if self._request.box else None
        if given.lat is not None and given.lon is not None and not given.bbox:
            point = Point(given.lat, given.lon)
        if point is None:
            return None
        town = self._request.gazetteer.reverse(point).town
        return f"{town.name}, {town.country_code}" if town else None
