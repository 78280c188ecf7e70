"""What holds of a place beside its kind, read from facts.toml: vegan, wheelchair, terrace."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from search.query.languages import search_words
from search.query.reference import FACT_PREFIX, preset_name
from search.query.rules import Rule, RuleBook, rules

YES, NO = "yes", "no"


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    id: str
    rules: tuple[Rule, ...]
    implies: tuple[str, ...]
    alone: tuple[str, ...]
    """These kinds are meant when the fact is typed without a kind."""
    stated: bool
    """Whether its words in a name, or on the place's own site, are taken to say so."""
    essential: bool

    @property
    def term(self) -> str:
        return f"_has_{self.id}"

    def label(self, language: str) -> str:
        listed = (
            search_words(language, "facts").get(self.id)
            or preset_name(FACT_PREFIX + self.id, language)
            or search_words("en", "facts")[self.id]
        )
        return listed.partition(",")[0]


@cache
def all_facts() -> dict[str, Fact]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    facts = {}
    for name, entry in table.items():
        facts[name] = Fact(
            name,
            rules(entry["tags"]),
            implies=tuple(entry.get("implies", "").split()),
            alone=tuple(entry.get("alone", "").split()),
            stated=entry.get("stated", False),
            essential=entry.get("essential", False),
        )
    return facts


def facts_tagged(tags: Collection[str]) -> dict[str, str]:
    """Returns YES or NO for each fact that the map's tags affirm or deny."""
    book, by_rule, denials = _tables()
    found = {denials[tag]: NO for tag in tags if tag in denials}
    for met in book.met_by(tags):
        found.update(affirmed(by_rule[met]))
    return found


def affirmed(facts: Collection[Fact]) -> dict[str, str]:
    """Returns YES for these facts, and for those that they imply."""
    found = {}
    for fact in facts:
        found.update(dict.fromkeys((fact.id, *fact.implies), YES))
    return found


def holding(facts: Mapping[str, str]) -> list[str]:
    """Returns the facts that hold, as the API lists them: "wifi", "price=12 €"."""
    found = []
    for name, value in facts.items():
        if value == YES:
            found.append(name)
        elif value != NO:
            found.append(f"{name}={value}")
    return found


@cache
def _tables() -> tuple[RuleBook, dict[Rule, list[Fact]], dict[str, str]]:
    """Returns the facts' rules, the facts of each rule, and the fact that each tag denies."""
    by_rule: dict[Rule, list[Fact]] = {}
    denials = {}
    for fact in all_facts().values():
        for each in fact.rules:
            by_rule.setdefault(each, []).append(fact)
        key, _, value = fact.rules[0].required[0].partition("=")
        if value != NO and len(fact.rules[0].required) == 1 and not value.isdigit():
            denials[f"{key}={NO}"] = fact.id
    return RuleBook(by_rule), by_rule, denials
