"""Checks of what is stored."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.template.defaultfilters import filesizeformat

from gazetteer.datasets.catalogue import Dataset
from mopsi.doctor.findings import Finding, fault, ok, warning
from mopsi.home import prepare_database
from search import archive
from search.archive.index import folder as archive_folder
from search.jobs.models import Job, JobState
from search.models import Listing
from search.people.models import Post
from search.people.photo_files import photo_path
from search.places.index import place_index
from search.runtime import database
from search.sources.map_data import maps, upkeep
from search.sources.map_data.models import Load
from search.sources.map_data.store import dataset_store

LOW_DISK_BYTES = 2**30
"""The caches alone may grow to 0.4 GB."""
_REMEDIES = {
    database.LOCKED: "End the program that holds a transaction open in it.",
    database.FULL: "Free some room, and check who owns its files.",
    database.DAMAGED: "Move the data aside, and run: mopsi restore FILE",
    database.DAMAGED_INDEX: "Run: mopsi reindex",
    database.UNREACHABLE: "Check that it runs, and MOPSI_DATABASE_URL or the rights to its file.",
    database.FAILED: "Check that Mopsi's user owns the database.",
}


def check_disk() -> Iterator[Finding]:
    home = settings.MOPSI_HOME
    try:
        with tempfile.TemporaryFile(dir=home, buffering=0) as file:
            file.write(bytes(4096))
            os.fsync(file.fileno())
    except OSError as error:
        yield fault(f"Cannot write to {home}: {error.strerror}. Free room, or mend its rights.")
        return
    free = shutil.disk_usage(home).free
    if free < LOW_DISK_BYTES:
        yield warning(f"Only {_size(free)} is free. Free some room, or move MOPSI_HOME.")
    else:
        yield ok(f"{_size(free)} is free.")
    if sys.platform != "win32" and (home / "secret").stat().st_mode & 0o077:
        yield warning(f"Other users can read the secret. Run: chmod 600 {home / 'secret'}")


def check_database() -> Iterator[Finding]:
    prepare_database()
    with transaction.atomic(), connection.cursor() as cursor:  # This fails if it is locked.
        version = ".".join(map(str, connection.get_database_version()))
        if connection.vendor == "postgresql":
            cursor.execute("SHOW server_encoding")
            if cursor.fetchone()[0] != "UTF8":
                yield fault("Its encoding is not UTF8. Restore a backup into one that is.")
    if connection.vendor == "sqlite" and not _sqlite_tables_are_whole():
        yield fault(f"{connection.settings_dict['NAME']} is damaged. {_REMEDIES[database.DAMAGED]}")
    else:
        yield ok(f"{connection.display_name} {version} answers, and is not locked.")


def _sqlite_tables_are_whole() -> bool:
    """Checks table by table, since the index of places is in the same file and can be rebuilt."""
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for table in connection.introspection.django_table_names(only_existing=True):
            if cursor.execute(f"PRAGMA quick_check({table})").fetchall() != [("ok",)]:
                return False
    return True


def database_advice(error: DatabaseError) -> str:
    return database.describe_fault_to_operator(error, _REMEDIES[database.describe_fault(error)])


def check_places() -> Iterator[Finding]:
    if place_index().is_whole():
        yield ok(f"Listings: {Listing.objects.count():,}. Their index is whole.")
    else:
        yield fault(database.DAMAGED_INDEX)


def check_upkeep() -> Iterator[Finding]:
    for chore in upkeep.due_chores():
        job = upkeep.latest_job(chore)
        if job and job.state == JobState.RUNNING:
            remedy = f"The server is at work on it ({job.progress_text or 'starting'})."
        elif job and job.state == JobState.FAILED:
            remedy = f"The server's last try failed: {_message(job)} Then run: mopsi reindex"
        else:
            remedy = "A running server mends that by itself. Otherwise run: mopsi reindex"
        yield warning(f"{chore.symptom} {remedy}")


def check_photos() -> Iterator[Finding]:
    posts = list(Post.objects.with_photos().values_list("id", flat=True))
    missing = [path for path in map(photo_path, posts) if not path.exists()]
    if missing:
        yield fault(
            f"Photos missing: {len(missing):,} of {len(posts):,}, such as {missing[0]}. Share one"
            " MOPSI_HOME among all machines, or unzip them from files/photos in a backup."
        )
    elif posts:
        yield ok(f"Photo posts: {len(posts):,}. Each has its photo.")


def check_loads() -> Iterator[Finding]:
    last = Load.objects.first()
    if last and last.state == JobState.FAILED and not last.arguments.get("updates"):
        yield warning(f"Loading {last} failed: {_message(last)} Load it again in /admin/.")
    for dataset in dataset_store().datasets():
        if dataset.origin is None:
            continue
        updates = Load.objects.filter(arguments__updates=dataset.id)
        last = updates.filter(created__gt=dataset.origin.checked).first()
        if last and last.state == JobState.FAILED:
            yield warning(f"{last} failed: {_message(last)} Run: mopsi gazetteer update")
    for load in Load.objects.filter(state=JobState.ASKING):
        yield warning(f"{load} waits for your answer in /admin/: {_message(load)}")
    yield from map(warning, maps.failures())


def _message(job: Job) -> str:
    return " ".join(job.message.split())


def check_map_data() -> Iterator[Finding]:
    store = dataset_store()
    damage = store.check()
    if damage:
        yield from map(fault, damage)
        return
    datasets = store.datasets()
    if datasets:
        yield ok(f"Data sets: {len(datasets)}. Their files are whole.")
    else:
        yield warning("Only towns are known. Run: mopsi gazetteer load --around TOWN")
    for dataset in datasets:
        if dataset.data_date:
            yield _age_finding(dataset)


def _age_finding(dataset: Dataset) -> Finding:
    text = f"The data of {dataset.name} is from {dataset.data_date}, {dataset.age_text}."
    if not dataset.is_stale:
        return ok(text)
    if dataset.origin:
        return warning(f"{text} Run: mopsi gazetteer update {dataset.id}")
    return warning(f"{text} Load a newer file, or download its region.")


def check_archive() -> Iterator[Finding]:
    files = archive.list_files()
    missing = [file for file in files if not (archive_folder() / file.stored_name).exists()]
    for file in missing:
        yield fault(f"archive/{file.stored_name} is missing. Add its original again.")
    if files and not missing:
        yield ok(f"Saved pages: {sum(file.pages for file in files):,}.")


def _size(count: int) -> str:
    return filesizeformat(count).replace("\xa0", " ")
