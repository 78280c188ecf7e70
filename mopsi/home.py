"""Brings the data folder up to date."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def prepare_database() -> None:
    """Create or migrate the database. Commands that start together take turns."""
    with FileLock(settings.MOPSI_HOME / "setup.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
