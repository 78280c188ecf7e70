"""Brings the data folder up to date."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from gazetteer.current import gazetteer_folder
from gazetteer.datasets.catalogue import read_catalogue
from gazetteer.errors import GazetteerError
from mopsi.progress import progress_bar
from search.places.reindexing import bring_terms_up_to_date
from search.runtime.database import FULL, describe_fault
from search.runtime.upgrade_progress import following_upgrade, report_upgrade

MAX_REREAD_AT_START_BYTES = 20 * 2**20
MAX_SILENT_WAIT_SECONDS = 2

RESTORING = "restoring"
"""This file is in the data folder from the start of a restore to its end."""


def setup_lock() -> FileLock:
    return FileLock(settings.MOPSI_HOME / "setup.lock")


def prepare_database() -> None:
    """Creates or migrates the database. Commands that start together take turns."""
    with progress_bar("Upgrading") as bar, following_upgrade(bar), _holding_setup_lock():
        if (settings.MOPSI_HOME / RESTORING).exists():
            raise ImproperlyConfigured("A restore did not finish. Run mopsi restore again.")
        executor = MigrationExecutor(connection)
        if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
            raise ImproperlyConfigured(
                "The database was written by a newer release of Mopsi, and is left as it is."
                " Upgrade Mopsi, or restore a backup of this release into an empty data folder."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if executor.loader.applied_migrations:
                report_upgrade("Changing the tables", 0, None)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        try:
            bring_terms_up_to_date()
            _reread_small_datasets()
        except DatabaseError as error:  # A full disk delays these updates, and searches go on.
            if describe_fault(error) != FULL:
                raise


@contextmanager
def _holding_setup_lock() -> Iterator[None]:
    lock = setup_lock()
    while not lock.is_locked:
        try:
            lock.acquire(MAX_SILENT_WAIT_SECONDS)
        except Timeout:
            report_upgrade("Waiting for another process of Mopsi", 0, None)
    try:
        yield
    finally:
        lock.release()


def _reread_small_datasets() -> None:
    """Rereads small outdated data sets. Larger ones would delay the start, so a job does those."""
    with suppress(GazetteerError):  # The doctor and the admin tell of a damaged catalogue.
        if any(dataset.is_outdated for dataset in read_catalogue(gazetteer_folder())):
            from search.sources.map_data.store import dataset_store

            dataset_store().reread_outdated(MAX_REREAD_AT_START_BYTES)
