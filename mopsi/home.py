"""Brings the data folder up to date."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

RESTORING = "restoring"
"""This file is in the data folder from the start of a restore to its end."""


def setup_lock() -> FileLock:
    return FileLock(settings.MOPSI_HOME / "setup.lock")


def prepare_database() -> None:
    """Create or migrate the database. Commands that start together take turns."""
    with setup_lock():
        if (settings.MOPSI_HOME / RESTORING).exists():
            raise ImproperlyConfigured("A restore did not finish. Run mopsi restore again.")
        executor = MigrationExecutor(connection)
        if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
            raise ImproperlyConfigured(
                "The database was written by a newer release of Mopsi, and is left as it is."
                " Upgrade Mopsi, or restore a backup of this release into an empty data folder."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
