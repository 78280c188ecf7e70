import os
import re
import runpy
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from mopsi import environment

ROOT = Path(__file__).parents[2]


@pytest.fixture
def read_settings(monkeypatch, tmp_path):
    def read(**variables):
        monkeypatch.setattr(os, "environ", {"MOPSI_HOME": str(tmp_path)} | variables)
        return runpy.run_path(ROOT / "mopsi" / "settings.py")

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MOPSI_OFFLINE", "maybe"),
        ("MOPSI_DEADLINE", "nan"),
        ("MOPSI_DEADLINE", "5s"),
        ("MOPSI_RATE_LIMIT", "-1"),
        ("MOPSI_WORKERS", "0"),
        ("MOPSI_WORKERS", "many"),
        ("MOPSI_ALLOW_NETWORKS", "lan"),
        ("MOPSI_TRUSTED_PROXIES", "proxy.example"),
        ("MOPSI_HOSTS", "https://mopsi.example"),
        ("MOPSI_HTTPS", "1"),
        ("MOPSI_CORS_ORIGINS", "map.example"),
        ("MOPSI_SEARXNG_URL", "user:hunter2@localhost:8888"),
        ("MOPSI_TILE_URL", "https://tiles.example/"),
        ("MOPSI_METRICS_TOKEN", "hunter2"),
        ("MOPSI_DATABASE_URL", "mysql://user:hunter2@localhost/mopsi"),
        ("MOPSI_DATABASE_URL", "postgresql://user:hunter2%zz@localhost/mopsi"),
        ("MOPSI_DATABASE_URL", "postgresql://user:hunter2@localhost"),
        ("MOPSI_REDIS_URL", "redis://:hunter2@localhost:port"),
        ("MOPSI_HOME", __file__),
    ],
)
def test_a_bad_value_is_refused_by_name_and_without_its_password(read_settings, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as raised:
        read_settings(**{name: value})
    assert "hunter2" not in str(raised.value)


def test_the_parts_of_a_database_address_are_all_used(read_settings):
    url = "postgresql://ann:p%40ss@db.example:6432/places?sslmode=require"
    database = read_settings(MOPSI_DATABASE_URL=url)["DATABASES"]["default"]
    parts = [database[part] for part in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert parts == ["ann", "p@ss", "db.example", "6432", "places"]
    assert database["OPTIONS"]["sslmode"] == "require"


@pytest.mark.parametrize(
    ("name", "url"),
    [("MOPSI_DATABASE_URL", "postgresql://{}/m"), ("MOPSI_REDIS_URL", "redis://{}")],
)
def test_offline_only_this_machines_services_are_accepted(read_settings, name, url):
    assert read_settings(MOPSI_OFFLINE="1", **{name: url.format("127.0.0.1")})[name]
    with pytest.raises(ImproperlyConfigured, match=name):
        read_settings(MOPSI_OFFLINE="1", **{name: url.format("db.example")})


def test_the_documented_set_up_passes_the_deployment_checks(mopsi):
    documented = dict(re.findall(r"^(\w+)=(.*)", (ROOT / "deploy/mopsi.env").read_text(), re.M))
    mopsi.settings = documented | mopsi.settings
    assert "no issues (0 silenced)" in mopsi.run("check", "--deploy").stdout


def test_the_docs_list_every_setting_and_no_other():
    listed = re.findall(r"^\| `(MOPSI_\w+)`", (ROOT / "docs/settings.md").read_text(), re.M)
    assert set(listed) == environment.known_names
