"""Finds the town and country of a page as a whole, for addresses that name none."""

from collections.abc import Iterator, Sequence

from extractors.addresses import rules
from extractors.addresses.locality.parser import LocalityReader
from extractors.addresses.words import AddressWord, runs, words_between, written
from extractors.html.urls import site_of
from gazetteer.lookup import Address

# Only a large town counts in a title, since small ones have names such as Best and Sale.
MIN_TITLE_TOWN_POPULATION = 40_000
MAX_TITLE_LENGTH = 200
MAX_TOWN_WORDS = 3


def site_country(url: str) -> str | None:
    """Returns the country of the URL's top-level domain, if it has address rules."""
    ending = site_of(url).rpartition(".")[2].upper()
    if ending == "UK":
        return "GB"
    if ending in rules.COUNTRIES:
        return ending
    return None


def page_town(title: str, addresses: Sequence[Address], reader: LocalityReader) -> Address | None:
    """Returns the town that several addresses share, or the title's, or the only address's."""
    placed = [address for address in addresses if address.city]
    shared = None
    if len({address.city for address in placed}) == 1:
        first = placed[0]
        shared = Address(city=first.city, region=first.region, country_code=first.country_code)
    if shared and len(placed) > 1:
        return shared
    named = _title_town(title[:MAX_TITLE_LENGTH], reader)
    if not named or (shared and shared.city == named):
        return shared
    return Address(city=named)


def _title_town(title: str, reader: LocalityReader) -> str | None:
    for run in runs(list(words_between(title, 0, len(title)))):
        for words in _possible_town_names(run):
            name, by_country = reader.towns(written(words))
            for towns in by_country.values():
                if any(town.population >= MIN_TITLE_TOWN_POPULATION for town in towns):
                    return name
    return None


def _possible_town_names(run: Sequence[AddressWord]) -> Iterator[Sequence[AddressWord]]:
    """Yields the capitalised phrases that follow a preposition or end the run.

    A town's name elsewhere says little: "Phoenix Yoga" may be anywhere.
    """
    for start, word in enumerate(run):
        is_led = start > 0 and run[start - 1].key in rules.PREPOSITIONS
        for stop in range(min(start + MAX_TOWN_WORDS, len(run)), start, -1):
            if word.capitalised and run[stop - 1].capitalised and (is_led or stop == len(run)):
                yield run[start:stop]
