"""Finds the true position of a park or the like, for a record that has only its name."""

from collections import defaultdict
from collections.abc import Iterable

from gazetteer.geometry import Point
from search.places.findings import JUDGED_SOURCE
from search.places.identity.grounds import GROUNDS_BY_TAG, is_distinctive
from search.places.identity.names import name_words
from search.sources.map_data.audit.surroundings import Record

MAX_TWIN_M = 5_000
MIN_TWIN_M = 100
"""Nearer twins are merged where they are."""


class Twins:
    """Holds the parks, stations and hospitals that are on the map or have a house number."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._by_name: dict[tuple[str, ...], list[Record]] = defaultdict(list)
        for record in records:
            if _is_located(record) and record.main_tag in GROUNDS_BY_TAG:
                self._by_name[_twin_key(record)].append(record)

    def position_of(self, record: Record) -> Point | None:
        if _is_located(record) or record.main_tag not in GROUNDS_BY_TAG:
            return None
        twins = []
        for twin in self._by_name.get(_twin_key(record), ()):
            if record.metres_to(twin) <= MAX_TWIN_M:
                twins.append(twin)
        if not twins or not is_distinctive(record.name):
            return None
        best = min(twins, key=lambda one: (one.source == JUDGED_SOURCE, record.metres_to(one)))
        if best.place_id == record.place_id or record.metres_to(best) < MIN_TWIN_M:
            return None
        return best.point


def _is_located(record: Record) -> bool:
    return record.source != JUDGED_SOURCE or bool(record.housenumber)


def _twin_key(record: Record) -> tuple[str, ...]:
    return GROUNDS_BY_TAG[record.main_tag], *name_words(record.name)
