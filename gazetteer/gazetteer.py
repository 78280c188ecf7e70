"""Provides `Gazetteer`, the entry point for all look-ups. It does not need Django."""

import logging
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from gazetteer.datasets.catalogue import INDEX, Dataset, read_catalogue
from gazetteer.errors import DamagedIndexError
from gazetteer.geocode.features.finder import FeatureFinder
from gazetteer.geocode.forward import Geocoder
from gazetteer.geocode.pasted import PastedAddress
from gazetteer.geocode.pinning import Pinner
from gazetteer.geocode.reverse import ReverseGeocoder
from gazetteer.geocode.suggest import suggest
from gazetteer.geometry import Point
from gazetteer.index.combined import CombinedIndex, built_in_tables
from gazetteer.index.file import IndexFile
from gazetteer.index.tables import Tables
from gazetteer.lookup import Address, Location, Pin, Postcode, Town
from gazetteer.names.keys import street_key

BUILT_IN_ATTRIBUTION = "GeoNames (CC BY 4.0)"
MAX_STREET_WORDS = 8
MIN_STREET_KEY_CHARS = 3

logger = logging.getLogger(__name__)


class Gazetteer:
    """One edition of the data. It never changes, so threads may share it."""

    def __init__(
        self, folder: Path, loaded: Sequence[tuple[Dataset, Tables]], problems: Sequence[str] = ()
    ) -> None:
        self.datasets = tuple(dataset for dataset, _ in loaded)
        self.problems = tuple(problems)
        """There is one message for each damaged file. Its data set is left out."""
        ids = " ".join(dataset.id for dataset in self.datasets)
        self.version = f"{zlib.crc32(ids.encode()):08x}"
        self._folder = folder
        self._index = CombinedIndex([built_in_tables(), *(tables for _, tables in loaded)])
        self._pinner = Pinner(self._index)
        self._locator = ReverseGeocoder(self._index, self._pinner)
        self._geocoder = Geocoder(self._index, self._pinner, self._locator)
        self.features = FeatureFinder(self._index)

    @property
    def attribution(self) -> str:
        """Returns the credits that must be shown with results."""
        credits: list[str] = []
        for dataset in self.datasets:
            credits += filter(None, dataset.attribution.split("; "))
        return "; ".join(dict.fromkeys([*credits, BUILT_IN_ATTRIBUTION]))

    def street_spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        keys = [street_key(word) for word in words]
        tries = [table.names.trie for table in self._index.streets]
        for start, first in enumerate(keys):
            if not first:
                continue
            ahead = keys[start : start + MAX_STREET_WORDS]
            text = "".join(ahead)
            lengths = set()
            for trie in tries:
                for street in trie.prefixes(text):
                    lengths.add(len(street))
            if not lengths:
                continue
            length = 0
            for count, key in enumerate(ahead, 1):
                length += len(key)
                is_name = length >= MIN_STREET_KEY_CHARS and not text[:length].isdigit()
                if key and length in lengths and is_name:
                    yield start, start + count

    def towns(self, name: str) -> Sequence[Town]:
        return [place.town for _, place in self._index.places(name)]

    def postcodes(self, code: str) -> Sequence[Postcode]:
        return [area.postcode for area in self._index.areas(code)]

    def pin(self, address: Address, near: Point | None = None) -> Pin | None:
        return self._pinner.pin(address, near)

    def reverse(self, point: Point) -> Location:
        """Returns the address, town and country at a position, as far as they are known."""
        return self._locator.reverse(point)

    def nearest_address(self, point: Point) -> Location:
        """Returns the house nearest to a position, where it stands, or else as `reverse` does."""
        return self._locator.nearest_address(point)

    def geocode(
        self, text: str, near: Point | None = None, limit: int = 5, *, exact: bool = False
    ) -> list[Location]:
        """Returns the matches for a typed town, postcode, address or position, likeliest first.

        With `exact`, typos are not corrected and every word must be used.
        """
        return self._geocoder.geocode(text, near, limit, exact)

    def position_or_crossing(self, text: str, near: Point | None = None) -> Location | None:
        """Returns the place that a text gives as coordinates, a Plus Code or a crossing."""
        return self._geocoder.position_or_crossing(text, near)

    def pasted_address(self, text: str, near: Point | None = None) -> PastedAddress | None:
        """Returns the address in a text that may also hold a firm, flat, floor or phone number."""
        return self._geocoder.pasted_address(text, near)

    def with_unique_label(self, location: Location) -> Location:
        """Returns the same place with a label that geocodes to it, wherever the user is."""
        return self._geocoder.with_unique_label(location)

    def suggest(self, prefix: str, near: Point | None = None, limit: int = 8) -> list[Location]:
        """Returns completions of a partly typed place. Each label geocodes to its place."""
        return suggest(self._index, self._geocoder, prefix, near, limit)

    def covers(self, point: Point) -> bool:
        """Tells whether streets or houses are known around the point."""
        return self._locator.covers(point)


def open_gazetteer(folder: Path) -> Gazetteer:
    """Opens the built-in towns and the data sets in a folder, which need not exist."""
    loaded, problems = [], []
    try:
        datasets = read_catalogue(folder)
    except DamagedIndexError as error:
        datasets, problems = [], [str(error)]
    for dataset in datasets:
        try:
            loaded.append((dataset, _open_tables(folder, dataset)))
        except DamagedIndexError as error:
            if read_catalogue(folder) != datasets:  # It was replaced while we were opening it.
                return open_gazetteer(folder)
            problems.append(str(error))
    for problem in problems:
        logger.warning(problem)
    return Gazetteer(folder, loaded, problems)


def _open_tables(folder: Path, dataset: Dataset) -> Tables:
    file = IndexFile(dataset.path(folder, INDEX))
    if file.written_ns != dataset.index_written_ns:
        file.verify()
    return Tables(file)
