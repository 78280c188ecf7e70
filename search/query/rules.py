"""Conditions on a place's map tags, as kinds.toml and facts.toml write them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache

from extractors.terms import words


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """Such as "leisure=*+sport=tennis" or "railway=station+!station=subway". Make it by `rule`."""

    text: str
    required: tuple[str, ...]
    forbidden: tuple[str, ...]
    term: str
    """What the index lists the places that meet it under. No word can equal it."""


@cache
def rule(text: str) -> Rule:
    conditions = re.sub("=[^+]*", lambda value: value[0].lower(), text).split("+")
    required = tuple(tag for tag in conditions if not tag.startswith("!"))
    forbidden = tuple(tag[1:] for tag in conditions if tag.startswith("!"))
    return Rule(text, required, forbidden, "_" + "_".join(words(text.replace("!", " not "))))


def rules(text: str) -> tuple[Rule, ...]:
    return tuple(map(rule, text.split()))


class RuleBook:
    """Finds the rules that some tags meet without trying them all."""

    def __init__(self, listed: Iterable[Rule]) -> None:
        self._by_last_tag: defaultdict[str, list[Rule]] = defaultdict(list)
        for one in dict.fromkeys(listed):
            self._by_last_tag[one.required[-1]].append(one)

    def met_by(self, tags: Collection[str]) -> list[Rule]:
        held = dict.fromkeys([*tags, *map(any_value, tags)])
        return [
            one
            for one in self._concerning(held)
            if all(tag in held for tag in one.required) and held.keys().isdisjoint(one.forbidden)
        ]

    def telling(self, tags: Collection[str]) -> list[str]:
        """Those of the tags whose keys decide whether some rule is met."""
        held = {*tags, *map(any_value, tags)}
        keys = {
            any_value(tag)
            for one in self._concerning(held)
            if held.issuperset(one.required)
            for tag in one.required + one.forbidden
        }
        return [tag for tag in tags if any_value(tag) in keys]

    def _concerning(self, held: Iterable[str]) -> list[Rule]:
        return [one for tag in held for one in self._by_last_tag.get(tag, ())]


def any_value(tag: str) -> str:
    return tag[: tag.find("=")] + "=*"
