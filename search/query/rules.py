"""Conditions on a place's map tags, as kinds.toml and facts.toml write them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from extractors.terms import words


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A condition such as "leisure=*+sport=tennis". Rules compare by identity, so use `rule`."""

    text: str
    required: tuple[str, ...]
    forbidden: tuple[str, ...]
    term: str
    """The index lists the places that meet the rule under this term, which no word can equal."""

    def implies(self, other: "Rule") -> bool:
        """Tells whether it has all the other's conditions."""
        has_required = set(other.required) <= set(self.required)
        return has_required and set(other.forbidden) <= set(self.forbidden)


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
        self._required: dict[Rule, frozenset[str]] = {}
        self._keys: dict[Rule, frozenset[str]] = {}
        for one in dict.fromkeys(listed):
            self._by_last_tag[one.required[-1]].append(one)
            self._required[one] = frozenset(one.required)
            self._keys[one] = frozenset(map(any_value, one.required + one.forbidden))

    def met_by(self, tags: Collection[str]) -> list[Rule]:
        held = [*tags, *map(any_value, tags)]
        met = []
        for candidate in self._with_required_tags(held):
            if not candidate.forbidden or set(held).isdisjoint(candidate.forbidden):
                met.append(candidate)
        return met

    def relevant_tags(self, tags: Collection[str]) -> list[str]:
        """Returns those of the tags whose keys decide whether some rule is met."""
        keys: set[str] = set()
        for candidate in self._with_required_tags([*tags, *map(any_value, tags)]):
            keys |= self._keys[candidate]
        return [tag for tag in tags if any_value(tag) in keys]

    def _with_required_tags(self, held: list[str]) -> list[Rule]:
        present = set(held)
        found = []
        for tag in dict.fromkeys(held):
            for candidate in self._by_last_tag.get(tag, ()):
                if self._required[candidate] <= present:
                    found.append(candidate)
        return found


def key_of(tag: str) -> str:
    return tag.partition("=")[0]


@lru_cache(maxsize=5000)
def any_value(tag: str) -> str:
    """Returns "shop=*" for "shop=bakery"."""
    return tag[: tag.find("=")] + "=*"
