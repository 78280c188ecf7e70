"""What a name or a page's text says of a place that has no tags to say it."""

import re
from functools import cache

from extractors.terms import words
from gazetteer.folding import fold
from search.query.fact_context import is_meant
from search.query.facts import Fact, affirmed, all_facts
from search.query.languages import QUERY_LANGUAGES, search_words
from search.query.lexicon import grammar_phrases
from search.query.named_kinds import kinds_named
from search.query.names import literal_name_key
from search.query.reference import brands
from search.query.terms import known_words

DENIED_WITHIN_WORDS = 3
STATING_PHRASES = 3
"""A fact's later phrases, such as "to go", mean it only in a query."""


def guessed_tags(
    name: str, title: str, country_code: str | None, languages: tuple[str, ...]
) -> str:
    """By its chain, or else by its name and its page's title. Nobody makes a page for a bench."""
    if chains := brands(literal_name_key(name), country_code):
        return chains[0].tags
    for text in (name, title):
        kinds = [one for one in kinds_named(text, languages) if one.own_rules and not one.minor]
        telling = [one for one in kinds if not one.landmark and "*" not in one.own_rules[0].text]
        if telling or kinds:
            rules = (one.own_rules[0] for one in (telling or kinds[:1]))
            return " ".join(tag.replace("*", "yes") for each in rules for tag in each.required)
    return ""


@cache
def kind_words() -> frozenset[str]:
    """Those that say in a name what it is, and not which: each language's two usual ones."""
    listed = (
        each for language in QUERY_LANGUAGES for each in search_words(language, "kinds").values()
    )
    usual = (words(phrase) for phrases in listed for phrase in phrases.split(",")[:2])
    return known_words(("en",), ("kinds",)).union(one[0] for one in usual if len(one) == 1)


def facts_stated(text: str, languages: tuple[str, ...]) -> dict[str, str]:
    """Those that a place's own text names, and does not deny: "no vegan dishes"."""
    pattern, by_phrase = _statements(languages)
    denials = set(grammar_phrases("denials", languages))
    stated = []
    for line in fold(text).split("\n"):
        for found in pattern.finditer(line):
            before = words(line[max(0, found.start() - 60) : found.start()])[-DENIED_WITHIN_WORDS:]
            after = words(line[found.end() : found.end() + 30])[:DENIED_WITHIN_WORDS]
            fact = by_phrase[" ".join(words(found[0]))]
            if denials.isdisjoint(before + after) and is_meant(fact.id, found, languages):
                stated.append(fact)
    return affirmed(stated)


@cache
def _statements(languages: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, Fact]]:
    by_phrase = {
        " ".join(words(phrase)): fact
        for fact in all_facts().values()
        for language in (languages if fact.stated else ())
        for phrase in search_words(language, "facts").get(fact.id, "").split(",")[:STATING_PHRASES]
        if phrase
    }
    choices = "|".join(by_phrase).replace(" ", "[ -]")
    return re.compile(rf"\b(?:{choices})\b"), by_phrase
