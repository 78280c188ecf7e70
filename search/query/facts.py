"""What holds of a place beside its kind, read from facts.toml: vegan, wheelchair, terrace."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from search.query.languages import search_words
from search.query.rules import Rule, RuleBook, rules

YES, NO = "yes", "no"


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    id: str
    rules: tuple[Rule, ...]
    implies: tuple[str, ...]
    alone: tuple[str, ...]
    """The kinds that are meant when it is typed without one."""
    stated: bool
    """Whether its words in a name, or on the place's own site, are taken to say so."""

    @property
    def term(self) -> str:
        return f"_has_{self.id}"

    def label(self, language: str) -> str:
        listed = (
            search_words(language, "facts").get(self.id) or search_words("en", "facts")[self.id]
        )
        return listed.partition(",")[0]


@cache
def all_facts() -> dict[str, Fact]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: Fact(
            name,
            rules(entry["tags"]),
            tuple(entry.get("implies", "").split()),
            tuple(entry.get("alone", "").split()),
            entry.get("stated", False),
        )
        for name, entry in table.items()
    }


def facts_tagged(tags: Collection[str]) -> dict[str, str]:
    """Those that the map's tags affirm, and those that they deny."""
    book, by_rule, denials = _tables()
    denied = {denials[tag]: NO for tag in tags if tag in denials}
    return denied | affirmed([fact for met in book.met_by(tags) for fact in by_rule[met]])


def affirmed(facts: Collection[Fact]) -> dict[str, str]:
    return {name: YES for fact in facts for name in (fact.id, *fact.implies)}


def holding(facts: Mapping[str, str]) -> list[str]:
    """As the API lists them: "wifi", "price=12 €"."""
    return [
        name if value == YES else f"{name}={value}" for name, value in facts.items() if value != NO
    ]


@cache
def _tables() -> tuple[RuleBook, dict[Rule, list[Fact]], dict[str, str]]:
    by_rule: dict[Rule, list[Fact]] = {}
    denials = {}
    for fact in all_facts().values():
        for each in fact.rules:
            by_rule.setdefault(each, []).append(fact)
        key, _, value = fact.rules[0].required[0].partition("=")
        if value != NO and len(fact.rules[0].required) == 1 and not value.isdigit():
            denials[f"{key}={NO}"] = fact.id
    return RuleBook(by_rule), by_rule, denials
