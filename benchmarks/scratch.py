"""A throw-away installation inside the benchmark's own process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.core.management import call_command


@contextmanager
def scratch_home(**settings: str) -> Iterator[Path]:
    """Sets Django up in a temporary home. Import whatever needs Django inside the block."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        os.environ.update(
            DJANGO_SETTINGS_MODULE="mopsi.settings",
            MOPSI_HOME=str(home),
            MOPSI_OFFLINE="1",
            **settings,
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield home
