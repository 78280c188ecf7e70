"""Opens the gazetteer of this installation, and reopens it when its data changes."""

from functools import lru_cache
from pathlib import Path

from django.conf import settings

from gazetteer.datasets.catalogue import CATALOGUE
from gazetteer.gazetteer import Gazetteer, open_gazetteer


def gazetteer_folder() -> Path:
    return _paths(settings.MOPSI_HOME)[0]


def current_gazetteer() -> Gazetteer:
    """Returns the latest published gazetteer. It costs one `stat`, so call it for each request."""
    folder, catalogue = _paths(settings.MOPSI_HOME)
    try:
        status = catalogue.stat()
    except FileNotFoundError:
        return _opened(folder, ())
    return _opened(folder, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _paths(home: Path) -> tuple[Path, Path]:
    """Returns the folder and its catalogue. They are cached, as they cost more than the `stat`."""
    return Path(home, "gazetteer"), Path(home, "gazetteer", CATALOGUE)


@lru_cache(maxsize=1)
def _opened(folder: Path, publication: tuple[int, ...]) -> Gazetteer:
    """Opens the gazetteer. `publication` only serves as the cache key."""
    return open_gazetteer(folder)
