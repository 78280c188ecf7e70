"""The terms that a listing or a place is found by."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from gazetteer.lines import parse_lines
from search.models import Authority, Listing, SourceName
from search.query.facts import YES, all_facts, facts_tagged
from search.query.kinds import rules_met, unlisted_kinds
from search.query.languages import text_languages
from search.query.line_terms import terms_of_line
from search.query.names import joined_terms, romanised_terms, whole_name_terms
from search.query.recognition import facts_stated, guessed_tags
from search.query.terms import index_terms
from search.viewer import audience_term

FAMOUS = 0.35
"""The prominence of a place that an encyclopedia has an article on."""
FAMOUS_TERM = "_famous"
HAS_ITEMS_TERM = "_items"


class HeadTerms(NamedTuple):
    """The lines of `Listing.head_terms`."""

    names: str
    heading: str
    marks: str
    """These terms stand for its kinds, facts and whole names. No word can equal them."""

    @classmethod
    def parse(cls, lines: str) -> "HeadTerms":
        return cls(*f"{lines}\n\n".split("\n")[:3])


def derive_terms(listing: Listing) -> None:
    """Sets the listing's index terms, and adds the facts that its tags and own site state."""
    languages = text_languages(listing.country_code, listing.language)
    facts = _facts_of(listing.categories) | listing.facts
    is_own_site = listing.source != SourceName.POST and listing.authority >= Authority.OWNER
    if is_own_site and listing.passages:
        facts = facts_stated(listing.passages, languages) | facts
    listing.facts = facts

    names = names_of(listing)
    name_terms = index_terms(" ".join(names), languages).split()
    for name in names:
        name_terms += joined_terms(name) + romanised_terms(name)
    name_line = " ".join(dict.fromkeys(name_terms))

    heading = " ".join([listing.heading, *unlisted_kinds(listing.categories)])
    heading_line = index_terms(heading, languages)
    if listing.heading and listing.source != SourceName.WEB:
        as_name = joined_terms(listing.heading) + romanised_terms(listing.heading)
        heading_line = " ".join([heading_line, *as_name])

    marks = marks_of(tags_of(listing), listing.facts, [listing], listing.prominence)
    listing.head_terms = "\n".join(HeadTerms(name_line, heading_line, marks))
    passages = listing.passages.split("\n")
    listing.passage_terms = "\n".join([index_terms(passage, languages) for passage in passages])


@lru_cache(maxsize=2_000)
def _facts_of(categories: str) -> dict[str, str]:
    return facts_tagged(categories.split())


def merged_terms(texts: Iterable[str]) -> str:
    """Returns each term of these texts once."""
    return " ".join(dict.fromkeys(" ".join(texts).split()))


def names_of(listing: Listing) -> list[str]:
    return [name for name in (listing.name, *listing.other_names.split("\n")) if name]


def tags_of(listing: Listing) -> str:
    """Returns the listing's categories, or else those that its name suggests."""
    if listing.categories or listing.source in (SourceName.POST, SourceName.GAZETTEER):
        return listing.categories
    languages = text_languages(listing.country_code, listing.language)
    return guessed_tags(listing.name, listing.heading, listing.country_code, languages)


def marks_of(
    tags: str, facts: Mapping[str, str], listings: Iterable[Listing], prominence: float
) -> str:
    """Returns the terms for the kinds, facts, whole names and lines of a listing or a place."""
    marks = sorted(rule.term for rule in rules_met(tags))
    for name, value in facts.items():
        if value == YES and name in all_facts():
            marks.append(all_facts()[name].term)
    if "brand" in facts:
        marks += whole_name_terms(facts["brand"])
    for listing in listings:
        for name in names_of(listing):
            marks += whole_name_terms(name)
        for line in parse_lines(listing.lines):
            marks += terms_of_line(line)
        if listing.source == SourceName.POST:
            marks.append(audience_term(listing))
    if prominence >= FAMOUS:
        marks.append(FAMOUS_TERM)
    return " ".join(dict.fromkeys(marks))
