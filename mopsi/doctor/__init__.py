"""Examines an installation, and says how to mend each fault."""

from collections.abc import Callable, Iterator

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from gazetteer.errors import GazetteerError
from mopsi.doctor import data, set_up
from mopsi.doctor.findings import Finding, State, fault
from search.errors import SearchError

__all__ = ["State", "examine"]

Check = Callable[[], Iterator[Finding]]


def examine() -> Iterator[tuple[str, Finding]]:
    """Findings with their subjects. Those that need the database are left out if it fails."""
    yield from _run("settings", set_up.check_settings)
    yield from _run("disk", data.check_disk)
    about_database = list(_run("database", data.check_database))
    yield from about_database
    if all(finding.state is State.OK for _, finding in about_database):
        yield from _run("places", data.check_places)
        yield from _run("photos", data.check_photos)
        yield from _run("map data", data.check_loads)
    yield from _run("map data", data.check_map_data)
    yield from _run("archive", data.check_archive)
    yield from _run("cache", set_up.check_caches)
    yield from _run("jobs", set_up.check_jobs)
    yield from _run("providers", set_up.check_providers)


def _run(subject: str, check: Check) -> Iterator[tuple[str, Finding]]:
    try:
        yield from ((subject, finding) for finding in check())
    except DatabaseError as error:
        yield subject, fault(data.database_advice(error))
    except (GazetteerError, ImproperlyConfigured, SearchError) as error:
        yield subject, fault(str(error))
    except OSError as error:
        yield subject, fault(f"{error}. Check the disk, and who owns {settings.MOPSI_HOME}.")
