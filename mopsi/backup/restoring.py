"""Restores a backup into an empty installation. It never replaces data."""

import shutil
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.cache import caches
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations import DeleteModel
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.template.defaultfilters import filesizeformat

from gazetteer.current import gazetteer_folder
from gazetteer.datasets.catalogue import read_catalogue
from mopsi.backup.manifest import FILES, TABLES, BackupError, Manifest, newer_release_error
from mopsi.backup.tables import read_rows, stored_models
from mopsi.home import RESTORING, setup_lock
from search.archive import writing
from search.archive.index import stored_files
from search.people.models import Post
from search.places.index import place_index

RESTORED_PATHS = ("archive", "gazetteer", "photos", "secret")
BOOKKEEPING_TABLES = (
    "auth_permission",
    "django_content_type",
    "django_session",
    "search_termsversion",
)
"""These tables may have rows even in an installation that has stored nothing."""


def restore(path: Path) -> Manifest:
    try:
        with ZipFile(path) as backup, setup_lock():
            manifest = Manifest.read(backup)
            if not manifest.migrations.items() <= MigrationLoader(None).graph.nodes.keys():
                raise newer_release_error(backup)
            _check_empty()
            _check_free_space(backup)
            if backup.testzip():
                raise BadZipFile
            _restore(backup, manifest)
    except (BadZipFile, EOFError, zlib.error):
        raise BackupError(f"{path} is damaged, or is not a backup of Mopsi.") from None
    except OSError as error:
        raise BackupError(f"{error.filename or settings.MOPSI_HOME}: {error.strerror}.") from None
    return manifest


def _restore(backup: ZipFile, manifest: Manifest) -> None:
    """Restores under a marker file, which stops other commands and lets this one be repeated."""
    home: Path = settings.MOPSI_HOME
    (home / RESTORING).write_text(_database_name())
    _drop_tables()
    _restore_rows(backup, manifest)
    _restore_files(backup, home)
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    place_index().tidy()
    Post.objects.filter(id__in=manifest.deleted_posts).delete()
    if stored_files():
        writing.rebuild()
    for cache in caches.all():  # They say which searches the database has the answers to.
        cache.clear()
    (home / RESTORING).unlink()


def _check_empty() -> None:
    """Raises if there is any data, apart from what an interrupted restore left."""
    marker = settings.MOPSI_HOME / RESTORING
    if marker.exists():
        if marker.read_text() == _database_name():
            return
    elif _has_files():
        raise _not_empty_error()
    if not _has_rows():
        return
    if connection.vendor == "sqlite":
        raise _not_empty_error()
    raise BackupError(
        "The database holds data, which a restore never replaces."
        " Name an empty one in MOPSI_DATABASE_URL."
    )


def _has_files() -> bool:
    photos = settings.MOPSI_HOME.glob("photos/*/*.jpg")
    return bool(read_catalogue(gazetteer_folder()) or stored_files() or any(photos))


def _has_rows() -> bool:
    with connection.cursor() as cursor:
        for table in _our_tables() - {*BOOKKEEPING_TABLES, "django_migrations"}:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _not_empty_error() -> BackupError:
    return BackupError(
        f"{settings.MOPSI_HOME} holds data, which a restore never replaces."
        " Stop Mopsi and move that folder aside, or name a new one in MOPSI_HOME."
    )


def _check_free_space(backup: ZipFile) -> None:
    needed = 0
    for member in backup.infolist():
        if connection.vendor == "sqlite" or member.filename.startswith(FILES):
            needed += member.file_size
    free = shutil.disk_usage(settings.MOPSI_HOME).free
    if needed > free:
        raise BackupError(
            f"The backup needs at least {filesizeformat(needed)},"
            f" and {settings.MOPSI_HOME} has {filesizeformat(free)} free."
        )


def _database_name() -> str:
    return " ".join(str(connection.settings_dict[part]) for part in ("HOST", "PORT", "NAME"))


def _our_tables() -> set[str]:
    """Returns the database's tables that are Mopsi's, those of earlier releases included."""
    known = {"django_migrations", *(model._meta.db_table for model in stored_models(apps))}
    for migration in MigrationLoader(None).disk_migrations.values():
        for operation in migration.operations:
            if isinstance(operation, DeleteModel):
                known.add(f"{migration.app_label}_{operation.name_lower}")
    return known & set(connection.introspection.table_names())


def _drop_tables() -> None:
    """Drops all tables: the backup may have an older schema, and loads faster with no index."""
    if connection.vendor == "sqlite":
        connection.close()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{connection.settings_dict['NAME']}{suffix}").unlink(missing_ok=True)
        return
    tables = ", ".join(map(connection.ops.quote_name, _our_tables()))
    if tables:
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE {tables}")


def _restore_rows(backup: ZipFile, manifest: Manifest) -> None:
    state = MigrationExecutor(connection).migrate(list(manifest.migrations.items()))
    models = stored_models(state.apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            table = model._meta.db_table
            try:
                with backup.open(f"{TABLES}/{table}.jsonl") as file:
                    read_rows(model, file)
            except (KeyError, ValueError):
                raise BackupError(f"The backup's table {table} cannot be read.") from None
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _restore_files(backup: ZipFile, home: Path) -> None:
    for member in backup.infolist():
        top, _, name = member.filename.partition("/")
        if top == FILES and name.partition("/")[0] in RESTORED_PATHS:
            member.filename = name
            backup.extract(member, home)  # It keeps any name inside the folder.
