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
from gazetteer.datasets import handover
from gazetteer.datasets.catalogue import read_catalogue
from gazetteer.errors import GazetteerError
from mopsi.progress import progress_bar
from search.models import Listing
from search.places.reindexing import are_terms_current, bring_terms_up_to_date, is_index_usable
from search.runtime.database import FULL, describe_fault
from search.runtime.upgrade_progress import following_upgrade, report_upgrade

MAX_LISTINGS_TO_CATCH_UP = 20_000
MAX_BYTES_TO_CATCH_UP = 20 * 2**20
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
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if plan and executor.loader.applied_migrations:
            report_upgrade("Changing the tables", 0, None)
        # The steps that follow a migration may have been interrupted, even with no plan left.
        if plan or not is_index_usable():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            if not is_index_usable():
                _convert_index()


def _convert_index() -> None:
    from search.sources.map_data.store import dataset_store

    # In the wrong folder, the data sets' places would count as removed, and be left out.
    if not dataset_store().has_unknown_places():
        bring_terms_up_to_date(report_upgrade)


def catch_up_if_small() -> None:
    """Does for a command what a server does in the background, unless that would take long."""
    with suppress(GazetteerError):  # The doctor tells of damaged map data.
        if not _is_behind() or not _is_small():
            return
        from search.sources.map_data import upkeep
        from search.sources.map_data.store import dataset_store

        if dataset_store().is_loading():
            return
        try:
            with progress_bar("Upgrading") as bar:
                upkeep.rebuild(bar)
        except DatabaseError as error:  # A full disk delays this, and searches go on.
            if describe_fault(error) != FULL:
                raise


def _is_small() -> bool:
    for dataset in read_catalogue(gazetteer_folder()):
        if dataset.is_outdated and dataset.size > MAX_BYTES_TO_CATCH_UP:
            return False
    return not Listing.objects.all()[MAX_LISTINGS_TO_CATCH_UP:].exists()


def _is_behind() -> bool:
    folder = gazetteer_folder()
    for dataset in read_catalogue(folder):
        if dataset.is_outdated or handover.is_unfinished(folder, dataset):
            return True
    return not are_terms_current()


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
