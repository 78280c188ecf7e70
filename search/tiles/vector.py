"""Makes vector tiles as they are asked for, and caches them."""

import logging
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.cache import caches

from gazetteer.current import current_gazetteer, gazetteer_folder
from gazetteer.geometry import Box
from gazetteer.locales.countries import languages_of
from gazetteer.tiles.grid import MIN_ZOOM, Tile, unproject
from gazetteer.tiles.layers import Language
from gazetteer.tiles.library import FORMAT, WORLD_MAP, DamagedMapError, maps_in_use, unbuilt
from search.errors import SearchError
from search.runtime.gate import Gate

CACHE_SECONDS = 30 * 24 * 3600
MAX_WAITING_REQUESTS = 24

logger = logging.getLogger(__name__)
# Threads would gain nothing side by side, and would take memory and time from searches.
_rendering = Gate(1, MAX_WAITING_REQUESTS)


class UnavailableError(SearchError):
    """The tile cannot be had just now."""


class LoadedMaps:
    """The maps that are ready at one moment. shapely is imported only once a map is looked at."""

    def __init__(self) -> None:
        self._gazetteer = current_gazetteer()
        # This is looked at first, so that a map that is published meanwhile is not missed.
        self.are_all_built = not unbuilt(gazetteer_folder(), self._gazetteer.datasets)
        self._paths = maps_in_use(gazetteer_folder(), self._gazetteer.datasets)
        names = [settings.MOPSI_VERSION, str(FORMAT), *(path.name for path in self._paths)]
        self.version = f"{zlib.crc32(' '.join(names).encode()):08x}"

    def tile(self, tile: Tile, language: str, before_work: Callable[[], None]) -> bytes:
        """Returns the tile. Unless it is cached, `before_work` may raise to refuse it."""
        from gazetteer.tiles.rendering import render

        key = f"vector:{self.version}:{language}:{tile.z}/{tile.x}/{tile.y}"
        content: bytes | None = caches["tiles"].get(key)
        if content is not None:
            return content
        before_work()
        with _rendering.turn(), _deleting_damaged():
            content = render(self._paths_for(tile), tile, self._language(language, tile))
        caches["tiles"].set(key, content, CACHE_SECONDS)
        return content

    def cover(self, tile: Tile) -> bool:
        from gazetteer.tiles.rendering import covers

        with _deleting_damaged():
            return covers(self._paths, tile)

    def largest_area(self) -> Box | None:
        """Returns the box around the largest map, where a client may open."""
        from gazetteer.tiles.rendering import coverage_of

        areas = []
        for path in self._paths:
            with suppress(UnavailableError), _deleting_damaged():
                areas.append(coverage_of(path))
        largest = max(areas, key=lambda area: area.area, default=None)
        if largest is None or largest.is_empty:
            return None
        left, top, right, bottom = largest.bounds
        north_west, south_east = unproject(left, top), unproject(right, bottom)
        return Box(north_west.lon, south_east.lat, south_east.lon, north_west.lat)

    def _paths_for(self, tile: Tile) -> Sequence[Path]:
        return [WORLD_MAP] if tile.z < MIN_ZOOM else self._paths

    def _language(self, code: str, tile: Tile) -> Language:
        if not code or tile.z < MIN_ZOOM:
            return Language(code)
        town = self._gazetteer.reverse(tile.centre).town
        return Language(code, town is not None and code in languages_of(town.country_code))


@contextmanager
def _deleting_damaged() -> Iterator[None]:
    """Deletes a map that turns out to be damaged, which has it built again."""
    try:
        yield
    except DamagedMapError as error:
        logger.warning("%s", error)
        if error.path != WORLD_MAP:
            error.path.unlink(missing_ok=True)
        raise UnavailableError("The map is being made again.") from error
