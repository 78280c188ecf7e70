"""These tests need PostgreSQL and Redis. `make test-cluster` runs them."""

import os
import subprocess
import uuid

import psycopg
import pytest
import redis

from tests.support.installation import Installation, free_port
from tests.support.operating import furnish
from tests.support.searxng import Searxng
from tests.support.waiting import wait_until

SERVER = os.environ.get("MOPSI_TEST_DATABASE_URL", "")
collect_ignore_glob = [] if SERVER else ["*"]


class Redis:
    """One that a test may stop."""

    def __init__(self, folder):
        self.url = f"redis://127.0.0.1:{free_port()}/0"
        self._folder = folder
        self.start()

    def start(self):
        port = self.url.rpartition(":")[2].partition("/")[0]
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        self.process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)
        wait_until(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            with redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


@pytest.fixture
def own_redis(tmp_path):
    running = Redis(tmp_path)
    yield running
    running.stop()


@pytest.fixture(scope="session")
def sqlite_backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sqlite")
    return furnish(Installation(folder / "home")).run("backup", folder).stdout.strip()


@pytest.fixture
def engine():
    with Searxng() as running:
        yield running


@pytest.fixture
def cluster(mopsi, own_redis, engine, sqlite_backup):
    """Each test's installation begins on SQLite, and is moved."""
    name = f"mopsi_{uuid.uuid4().hex}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        mopsi.settings |= {
            "MOPSI_DATABASE_URL": f"{SERVER.rpartition('/')[0]}/{name}",
            "MOPSI_REDIS_URL": own_redis.url,
            "MOPSI_SEARXNG_URL": engine.url,
        }
        mopsi.run("restore", sqlite_backup)
        yield mopsi
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def sql(cluster):
    with psycopg.connect(cluster.settings["MOPSI_DATABASE_URL"], autocommit=True) as connection:
        yield connection.execute
