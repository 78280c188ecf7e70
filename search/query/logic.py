"""Groups a cover's spans by its "not" and "or": the alternatives wanted, and what is left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from search.query.concepts import Concept
from search.query.lexicon import Role
from search.query.names import literal_name_key
from search.query.phrases import KIND_ROLES, Compound, Phrase, phrases_in
from search.query.reference import brands
from search.query.sentence import Sentence
from search.query.spans import Mark, Span, marked, positions_of

Group = list[Span]
"""All of its spans must hold together."""

MAX_CHAIN_SPANS = 3
_JOINING = (Mark.OR, Mark.AND)


@dataclass
class Negation:
    marker: Span
    groups: list[Group] = field(default_factory=list)
    """Each is left out by itself: "neither Subway nor Burger King"."""

    @property
    def positions(self) -> range:
        positions = [*self.marker.positions]
        for group in self.groups:
            positions += positions_of(group)
        return range(min(positions), max(positions) + 1)


def is_content(span: Span) -> bool:
    """Returns whether the span says what is wanted, and not where, when or how."""
    return isinstance(span.meaning, Phrase | Compound | Concept)


def role_of(span: Span) -> Role | None:
    if isinstance(span.meaning, Compound):
        return span.meaning.head.role
    if isinstance(span.meaning, Phrase | Concept):
        return span.meaning.role
    return None


def is_telling(span: Span) -> bool:
    return is_content(span) and role_of(span) is not Role.PADDING


def split_negations(sentence: Sentence, spans: Sequence[Span]) -> tuple[Group, list[Negation]]:
    """Returns the spans that are not negated, and the negations."""
    kept: Group = []
    negations = []
    rest = list(spans)
    while rest:
        span = rest.pop(0)
        if span.meaning is Mark.NOT_AFTER and kept and is_content(kept[-1]):
            negations.append(Negation(span, [_pop_negated(sentence, kept)]))
        elif span.meaning is Mark.NOT and not _is_inside(span, kept):
            negated = _negated(sentence, span, rest, follows_wish=_has_subject(kept))
            del rest[: len(negated)]
            groups = _split(sentence, negated, _JOINING)
            if groups:
                negations.append(Negation(span, groups))
        else:
            kept.append(span)
    return kept, negations


def alternatives(sentence: Sentence, spans: Group, at_and: bool = False) -> list[Group]:
    """Splits at each "or", and gives every side the words that the sides share."""
    marks = _JOINING if at_and else (Mark.OR,)
    is_list = marked(spans, *marks) or _has_slash(sentence, spans)
    groups = []
    if is_list:
        groups = [group for group in _split(sentence, spans, marks) if any(map(is_telling, group))]
    if len(groups) < 2:
        return [list(filter(is_content, spans))]
    return [_with_shared(group, groups) for group in groups]


def _is_inside(span: Span, earlier: Group) -> bool:
    return any(other.positions[-1] > span.positions[0] for other in earlier)


def _has_subject(spans: Group) -> bool:
    """Returns whether the spans name a kind, or are the few words of a name."""
    telling = list(filter(is_telling, spans))
    if any(role_of(span) in KIND_ROLES for span in telling):
        return True
    return bool(telling) and len(telling) == len(spans)


def _pop_negated(sentence: Sentence, earlier: Group) -> Group:
    """Takes the last span, or the last few if they are a chain's name: "Burger King, no thanks"."""
    start = -1
    for count in range(2, MAX_CHAIN_SPANS + 1):
        typed = sentence.excerpt(positions_of(earlier[-count:]))
        if brands(literal_name_key(typed), sentence.country_code):
            start = -count
    negated = list(filter(is_content, earlier[start:]))
    del earlier[start:]
    return negated


def _negated(sentence: Sentence, marker: Span, following: Group, follows_wish: bool) -> Group:
    """Returns the spans that a "not" reaches.

    After what is wanted, it runs on: "cafe, not Tim Hortons". Before that, it stops at the next
    kind: "no Starbucks coffee".
    """
    is_prefix = sentence.gap_before(marker.positions[-1] + 1) == "-"
    reached: Group = []
    item: Group = []
    for span in following:
        if span.meaning in _JOINING and item:
            item = []
        elif span.meaning is Mark.SMALL or (span.meaning is Mark.BUT and not reached):
            pass
        elif not is_content(span):
            break
        elif item and "," in sentence.gap_before(span.positions[0]):
            if not _is_listed(span, following):
                break
            item = [span]
        elif item and (is_prefix or _begins_wish(span, item, follows_wish)):
            break
        else:
            item.append(span)
        reached.append(span)
    while reached and not is_content(reached[-1]):
        reached.pop()
    return reached


def _is_listed(span: Span, spans: Group) -> bool:
    """Returns whether an "or" or "and" ends the list: "not Aldi, Lidl or Netto"."""
    return bool(marked(spans[spans.index(span) :], *_JOINING))


def _begins_wish(span: Span, negated: Group, follows_wish: bool) -> bool:
    if Role.FACT in (role_of(span), role_of(negated[-1])):
        return True
    return not follows_wish and role_of(span) is not None


def _split(sentence: Sentence, spans: Group, marks: Sequence[Mark]) -> list[Group]:
    """Returns the content between the marks, commas and slashes."""
    groups: list[Group] = [[]]
    for span in spans:
        gap = sentence.gap_before(span.positions[0])
        if span.meaning in marks or "," in gap or "/" in gap:
            groups.append([])
        if is_content(span):
            groups[-1].append(span)
    return list(filter(None, groups))


def _has_slash(sentence: Sentence, spans: Group) -> bool:
    """Returns True for "pizza/kebab", and False for "c/o" and "7/2"."""
    for before, span in pairwise(spans):
        is_slash = "/" in sentence.gap_before(span.positions[0])
        if is_slash and _is_thing(sentence, before) and _is_thing(sentence, span):
            return True
    return False


def _is_thing(sentence: Sentence, span: Span) -> bool:
    """Returns whether the span is a listed phrase or a chain."""
    return bool(role_of(span) or brands(sentence.words[span.positions[0]], sentence.country_code))


def _with_shared(group: Group, groups: list[Group]) -> Group:
    """Completes one side from the others: "vegan cafe or bar", "vegan or halal restaurant"."""
    if not _things(group):
        for other in sorted(groups, key=lambda one: abs(groups.index(one) - groups.index(group))):
            if _things(other):
                return _in_order([*group, *_things(other)])
        return group
    # Facts that are themselves alternatives are not shared: "cafe with wifi or a terrace".
    if not all(map(_things, groups)):
        return group
    shared: Group = []
    if not _leading_facts(group):
        shared += _leading_facts(groups[0])
    if not _leading_facts(group[::-1]):
        shared += _leading_facts(groups[-1][::-1])
    return _in_order([*group, *shared])


def _things(group: Group) -> Group:
    return [span for span in group if is_telling(span) and not _is_fact(span)]


def _leading_facts(group: Group) -> Group:
    facts = []
    for span in filter(is_telling, group):
        if not _is_fact(span):
            break
        facts.append(span)
    return facts


def _is_fact(span: Span) -> bool:
    return [phrase.role for phrase in phrases_in([span])] == [Role.FACT]


def _in_order(spans: Group) -> Group:
    by_start = {span.positions[0]: span for span in spans}
    return [by_start[start] for start in sorted(by_start)]
