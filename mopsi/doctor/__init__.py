"""Examines an installation, and says how to mend each fault."""

from collections.abc import Callable, Generator, Iterator

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from gazetteer.errors import GazetteerError
from mopsi.doctor import configuration, data, providers
from mopsi.doctor.findings import Finding, State, fault
from search.errors import SearchError

__all__ = ["State", "examine"]

Check = Callable[[], Iterator[Finding]]


def examine(online: bool = False) -> Iterator[tuple[str, Finding]]:
    """Yields each finding with its subject. `online` adds the slower trials of outside services.

    A check is skipped if a fault in the disk or the database would distort it.
    """
    yield from _run("settings", configuration.check_settings)
    disk_works = yield from _run("disk", data.check_disk)
    if not disk_works:
        return
    database_works = yield from _run("database", data.check_database)
    if database_works:
        yield from _run("places", data.check_places)
        yield from _run("places", data.check_upkeep)
        yield from _run("photos", data.check_photos)
        yield from _run("map data", data.check_loads)
    yield from _run("map data", data.check_map_data)
    yield from _run("archive", data.check_archive)
    yield from _run("cache", configuration.check_caches)
    yield from _run("jobs", configuration.check_jobs)
    yield from _run("pages", configuration.check_page_workers)
    yield from _run("providers", lambda: providers.check_providers(each_engine=online))
    if online:
        from mopsi.doctor.downloads import check_downloads  # pyarrow is slow to import.

        yield from _run("downloads", check_downloads)


def _run(subject: str, check: Check) -> Generator[tuple[str, Finding], None, bool]:
    """Yields the check's findings, and returns whether it found no fault."""
    passed = True
    for finding in list(_findings(check)):  # A check may hold a transaction open until it ends.
        yield subject, finding
        if finding.state is State.FAULT:
            passed = False
    return passed


def _findings(check: Check) -> Iterator[Finding]:
    try:
        yield from check()
    except DatabaseError as error:
        yield fault(data.database_advice(error))
    except (GazetteerError, ImproperlyConfigured, SearchError) as error:
        yield fault(str(error))
    except OSError as error:
        yield fault(f"{error}. Check the disk, and who owns {settings.MOPSI_HOME}.")
