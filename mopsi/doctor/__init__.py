"""Examines an installation, and says how to mend each fault."""

from collections.abc import Callable, Generator, Iterator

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
    """Findings with their subjects. What a failed disk or database would distort is left out."""
    yield from _run("settings", set_up.check_settings)
    if not (yield from _run("disk", data.check_disk)):
        return
    if (yield from _run("database", data.check_database)):
        yield from _run("places", data.check_places)
        yield from _run("photos", data.check_photos)
        yield from _run("map data", data.check_loads)
    yield from _run("map data", data.check_map_data)
    yield from _run("archive", data.check_archive)
    yield from _run("cache", set_up.check_caches)
    yield from _run("jobs", set_up.check_jobs)
    yield from _run("pages", set_up.check_page_workers)
    yield from _run("providers", set_up.check_providers)


def _run(subject: str, check: Check) -> Generator[tuple[str, Finding], None, bool]:
    """Returns whether it found no fault."""
    findings = list(_findings(check))
    yield from ((subject, finding) for finding in findings)
    return all(finding.state is not State.FAULT for finding in findings)


def _findings(check: Check) -> Iterator[Finding]:
    try:
        yield from check()
    except DatabaseError as error:
        yield fault(data.database_advice(error))
    except (GazetteerError, ImproperlyConfigured, SearchError) as error:
        yield fault(str(error))
    except OSError as error:
        yield fault(f"{error}. Check the disk, and who owns {settings.MOPSI_HOME}.")
