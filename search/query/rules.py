"""Conditions on a place's map tags, as kinds.toml and facts.toml write them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from extractors.terms import words


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A condition such as "leisure=*+sport=tennis". Rules compare by identity, so use `rule`."""

    text: str
    required: tuple[str, ...]
    forbidden: tuple[str, ...]
    term: str
    """The index lists the places that meet the rule under this term, which no word can equal."""


@cache
def rule(text: str) -> Rule:
    conditions = re.sub("=[^+]*", lambda value: value[0].lower(), text).split("+")
    required, forbidden = [], []
    for condition in conditions:
        if condition.startswith("!"):
            forbidden.append(condition[1:])
        else:
            required.append(condition)
    term = "_" + "_".join(words(text.replace("!", " not ")))
    return Rule(text, tuple(required), tuple(forbidden), term)


def rules(text: str) -> tuple[Rule, ...]:
    return tuple(map(rule, text.split()))


class RuleBook:
    """Finds the rules that some tags meet without trying them all."""

    def __init__(self, listed: Iterable[Rule]) -> None:
        self._by_last_tag: defaultdict[str, list[Rule]] = defaultdict(list)
        for one in dict.fromkeys(listed):
            self._by_last_tag[one.required[-1]].append(one)

    def met_by(self, tags: Collection[str]) -> list[Rule]:
        held = dict.fromkeys([*tags, *map(any_value, tags)]).keys()
        met = []
        for candidate in self._candidates(held):
            if held >= set(candidate.required) and held.isdisjoint(candidate.forbidden):
                met.append(candidate)
        return met

    def relevant_tags(self, tags: Collection[str]) -> list[str]:
        """Returns those of the tags whose keys decide whether some rule is met."""
        held = {*tags, *map(any_value, tags)}
        keys: set[str] = set()
        for candidate in self._candidates(held):
            if held.issuperset(candidate.required):
                keys.update(map(any_value, candidate.required + candidate.forbidden))
        return [tag for tag in tags if any_value(tag) in keys]

    def _candidates(self, held: Iterable[str]) -> Iterator[Rule]:
        for tag in held:
            yield from self._by_last_tag.get(tag, ())


def key_of(tag: str) -> str:
    return tag.partition("=")[0]


def any_value(tag: str) -> str:
    """Returns "shop=*" for "shop=bakery"."""
    return tag[: tag.find("=")] + "=*"
