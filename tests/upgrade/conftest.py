"""Installations that hold what a release stored: on PostgreSQL under scripts/with-cluster."""

import gzip
import json
import os
import shutil
import uuid
from contextlib import contextmanager
from datetime import datetime, timedelta

import psycopg
import pytest

from tests.support.installation import Installation
from tests.upgrade.client import HERE

POSTGRESQL = os.environ.get("MOPSI_TEST_DATABASE_URL", "")


class Release:
    """A folder that record.py wrote."""

    def __init__(self, folder):
        self.folder = folder
        self.backup = folder / "backup.zip"
        self.recorded = json.loads((folder / "replies.json").read_bytes())

    def set_clock(self, mopsi, **later):
        """Stops the clock at a time after the recording, since stored pages fall due."""
        if "recorded_at" in self.recorded:
            recorded_at = datetime.fromisoformat(self.recorded["recorded_at"])
            mopsi.stop_clock(recorded_at + timedelta(**later))

    @contextmanager
    def left_behind(self, home):
        shutil.unpack_archive(self.folder / "home.zip", home)
        (home / "secret").chmod(0o600)
        with empty_installation(home) as mopsi:
            self.set_clock(mopsi, hours=1)
            if POSTGRESQL:
                (home / "mopsi.sqlite3").unlink()
                with psycopg.connect(mopsi.settings["MOPSI_DATABASE_URL"]) as database:
                    dump = (self.folder / "postgresql.sql.gz").read_bytes()
                    database.execute(gzip.decompress(dump))
            yield mopsi

    @contextmanager
    def restored(self, home):
        with empty_installation(home) as mopsi:
            self.set_clock(mopsi, hours=1)
            mopsi.run("restore", self.backup)
            yield mopsi


@contextmanager
def empty_installation(home):
    mopsi = Installation(home, PYTHONPATH=str(HERE.parents[1]), MOPSI_DEADLINE="60")
    if not POSTGRESQL:
        yield mopsi
        return
    name = f"mopsi_{uuid.uuid4().hex}"
    mopsi.settings["MOPSI_DATABASE_URL"] = f"{POSTGRESQL.rpartition('/')[0]}/{name}"
    with psycopg.connect(POSTGRESQL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield mopsi
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session", params=sorted(HERE.glob("releases/*")), ids=lambda path: path.name)
def release(request):
    return Release(request.param)


@pytest.fixture
def old(release, tmp_path):
    """No newer code has opened it yet."""
    with release.left_behind(tmp_path / "old") as mopsi:
        yield mopsi
