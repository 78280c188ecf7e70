"""The terms that a listing is found by."""

from search.models import Listing, SourceName
from search.query.languages import text_languages
from search.query.terms import index_terms, tag_term
from search.viewer import audience_term


def head_terms(listing: Listing) -> str:
    """Of what it is called, and what it is."""
    tags = listing.categories.split()
    values = (tag.partition("=")[2] for tag in tags)
    head = " ".join([listing.name, listing.other_names, listing.heading, *values])
    terms = [index_terms(head, _languages(listing)), *map(tag_term, tags)]
    if listing.source == SourceName.POST:
        terms.append(audience_term(listing))
    return " ".join(terms)


def passage_terms(listing: Listing) -> str:
    """A line for each passage."""
    languages = _languages(listing)
    return "\n".join([index_terms(passage, languages) for passage in listing.passages.split("\n")])


def _languages(listing: Listing) -> tuple[str, ...]:
    return text_languages(listing.country_code, listing.language)
