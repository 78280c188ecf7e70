"""Checks a Mopsi that serves at the given address, with the tests' small map loaded."""

import importlib.util
import os
import pkgutil
import sys
import time

import django
import requests

JOB_RUNNER_SECONDS = 90
EXPECTED_TEXTS = {
    "healthz": "ok",
    "": "Mopsi",
    "search?q=pizza&near=Mopsiville": "Pug Street",
    "api/v1/search?q=pizza&near=Mopsiville": "Pug Street",
    "search?q=cafe&lat=62.602&lon=29.763": "Kahvila Käpy",
    "api/v1/search?q=cafe&lat=62.602&lon=29.763&open_at=wednesday 12:00": "Tikkakuja",
    "api/v1/docs": "swagger",
    "api/v1/openapi.json": "/api/v1/search",
    "language/fi": "Kirjaudu",
    "admin/login/": "Mopsi",
    "static/search/base.css": "--accent",
}


def check_pages(address: str) -> None:
    for path, text in EXPECTED_TEXTS.items():
        reply = requests.get(address + path, timeout=60)
        assert reply.ok and text in reply.text, f"/{path} gave {reply.status_code} without {text!r}"


def check_imports() -> None:
    """Imports every module, since many load their libraries only when they are first used."""
    has_cluster_extra = importlib.util.find_spec("psycopg") is not None
    for name in ("extractors", "gazetteer", "mopsi", "search"):
        package = importlib.import_module(name)
        for module in pkgutil.walk_packages(package.__path__, f"{name}."):
            if module.name.rpartition(".")[2].startswith("make"):
                continue  # It is a developer's tool.
            if has_cluster_extra or ".postgresql." not in module.name:
                importlib.import_module(module.name)


def check_job_runner() -> None:
    from django.core.cache import cache

    from mopsi.operations.queues import HEARTBEAT_KEY

    give_up_at = time.monotonic() + JOB_RUNNER_SECONDS
    while cache.get(HEARTBEAT_KEY) is None:
        assert time.monotonic() < give_up_at, "The job runner gave no sign of life."
        time.sleep(0.5)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "mopsi.settings"
    django.setup()
    check_pages(sys.argv[1])
    check_imports()
    check_job_runner()
    print("Mopsi serves, loads and searches.")
