"""The town and country that a page as a whole is about, for addresses that name none."""

from collections.abc import Iterator, Sequence

from extractors.addresses import rules
from extractors.addresses.locality.parser import LocalityReader
from extractors.addresses.words import AddressWord, runs, words_between, written
from extractors.html.urls import site_of
from gazetteer.lookup import Address

# A title names a town on purpose only if the town is large: Best and Sale are towns too.
MIN_TITLE_TOWN_POPULATION = 40_000
MAX_TITLE_LENGTH = 200
MAX_TOWN_WORDS = 3


def site_country(url: str) -> str | None:
    ending = site_of(url).rpartition(".")[2].upper()
    code = "GB" if ending == "UK" else ending
    return code if code in rules.COUNTRIES else None


def page_town(title: str, addresses: Sequence[Address], reader: LocalityReader) -> Address | None:
    """The town that several addresses share, else the title's, else that of the only address."""
    placed = [address for address in addresses if address.city]
    shared = None
    if len({address.city for address in placed}) == 1:
        first = placed[0]
        shared = Address(city=first.city, region=first.region, country_code=first.country_code)
    if shared and len(placed) > 1:
        return shared
    named = _title_town(title[:MAX_TITLE_LENGTH], reader)
    return Address(city=named) if named and not (shared and shared.city == named) else shared


def _title_town(title: str, reader: LocalityReader) -> str | None:
    for run in runs(list(words_between(title, 0, len(title)))):
        for words in _places_for_town(run):
            name, by_country = reader.towns(written(words))
            towns = [town for namesakes in by_country.values() for town in namesakes]
            if any(town.population >= MIN_TITLE_TOWN_POPULATION for town in towns):
                return name
    return None


def _places_for_town(run: Sequence[AddressWord]) -> Iterator[Sequence[AddressWord]]:
    """After a preposition, or at the end: "Phoenix Yoga" may be anywhere."""
    for start, word in enumerate(run):
        is_led = start > 0 and run[start - 1].key in rules.PREPOSITIONS
        for stop in range(min(start + MAX_TOWN_WORDS, len(run)), start, -1):
            if word.capitalised and run[stop - 1].capitalised and (is_led or stop == len(run)):
                yield run[start:stop]
