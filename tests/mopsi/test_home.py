import sqlite3
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from mopsi.home import prepare_database


@pytest.mark.parametrize("app", ["search", "an_app_yet_to_come"])
def test_a_database_from_a_newer_release_is_refused(db, app):
    prepare_database()
    MigrationRecorder(connection).record_applied(app, "9999_later")
    with pytest.raises(ImproperlyConfigured, match="newer release"):
        prepare_database()


def test_a_command_refuses_a_newer_data_folder_in_one_line(mopsi):
    mopsi.run("reindex")
    with closing(sqlite3.connect(mopsi.home / "mopsi.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE django_migrations SET name = '9999_later' WHERE id = 1")
    refusal = mopsi.run("reindex", check=False)
    assert (refusal.returncode, len(refusal.stderr.splitlines())) == (1, 1)
    assert "newer release" in refusal.stderr
