"""The function of a page: a single service's, a brand's, a directory, or none of these."""

from collections.abc import Sequence
from dataclasses import dataclass

from extractors.function.ownership import directory_signs
from extractors.function.prefilter import Genre, Signs, total
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import Candidate, FoundAddress, Function
from extractors.services.entries import Entry
from gazetteer.lookup import Lookup

READING_MARGIN = 0.35
"""By how much the signs of reading must outweigh those of business. Doubt favours the business."""
MENTION_MARGIN = 0.7
"""The same for a page that has an address in its text."""
SHORTEST_GUIDE = 3
"""An article that lists this many places under their names is a directory."""


@dataclass(frozen=True, slots=True)
class Verdict:
    function: Function
    rule: str
    signs: Signs

    def explanation(self) -> list[Candidate]:
        reasons = [f"{sign} {weight:+.2f}" for sign, weight in self.signs.items() if weight]
        return [Candidate(self.function, total(self.signs), (self.rule, *reasons))]


def classify(
    page: Page,
    things: Sequence[Thing],
    addresses: Sequence[FoundAddress],
    entries: Sequence[Entry],
    site_name: str,
    lookup: Lookup,
) -> Verdict:
    listed = [entry for entry in entries if not entry.in_frame]
    declared = [found for found in addresses if not found.mentions]
    genre = Genre(page, things)
    if not addresses:
        is_reading = genre.is_others_words or total(genre.balance) > READING_MARGIN
        function = Function.NON_SERVICE if is_reading else Function.SINGLE
        return Verdict(function, "no address", genre.balance)
    if genre.is_others_words:
        return Verdict(Function.NON_SERVICE, "a forum or a work of reference", genre.balance)
    only_mentions = genre.is_publishers or (
        _are_mentions(page, listed, site_name, genre) and total(genre.balance) > MENTION_MARGIN
    )
    signs: Signs = {}
    if len(listed) + len(declared) > 1:
        signs = directory_signs(page, site_name, listed, declared, lookup)
        headed = [e for e in listed if e.title and (e.title.is_styled or not e.in_prose)]
        is_guide = len(headed) + len(declared) >= SHORTEST_GUIDE
        if total(signs) > 0 and (is_guide or not only_mentions):
            return Verdict(Function.DIRECTORY, "a list of other people's services", signs)
    if only_mentions:
        return Verdict(Function.NON_SERVICE, "an article that mentions an address", genre.balance)
    function = Function.BRAND if len(addresses) > 1 else Function.SINGLE
    return Verdict(function, "the addresses are the site owner's", signs)


def _are_mentions(page: Page, listed: Sequence[Entry], site_name: str, genre: Genre) -> bool:
    """Whether the addresses in the text are what a writer tells of, not where to find the site."""
    return bool(listed) and (
        total(genre.news) >= 1
        or all(
            entry.in_prose and not (site_name and site_name in page.text_of(entry.mention))
            for entry in listed
        )
    )
