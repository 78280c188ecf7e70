"""The `mopsi` command runs Django's management commands, and lists Mopsi's own in its help."""

import atexit
import gc
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from mopsi import __version__

# Django's commands that an operator may run before anything else has made the database.
ACCOUNT_COMMANDS = ("createsuperuser", "changepassword")
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "mopsi.settings"
    # numpy would start a thread for each core, and our work is spread over processes already.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "darwin":
        _ignore_system_proxies()
    # A command mostly makes objects that last, and the collector would go through them in vain.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        _run(sys.argv[1:])
    except ImproperlyConfigured as error:
        sys.exit(f"mopsi: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _ignore_system_proxies() -> None:
    """Keeps urllib from asking macOS for its proxies, which can crash a forked process.

    It asks only if the environment has no variable about proxies, so those there still count.
    """
    from urllib.request import getproxies_environment

    if not getproxies_environment():
        os.environ["no_proxy"] = "*"


def _run(arguments: list[str]) -> None:
    if arguments == ["--version"]:
        print(f"mopsi {__version__}")
        return
    django.setup()
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(_overview())
        return
    if arguments[0] in ACCOUNT_COMMANDS:
        from mopsi.home import prepare_database

        prepare_database()
    execute_from_command_line(["mopsi", *arguments])


def _overview() -> str:
    ours = sorted(name for name, app in get_commands().items() if app == "mopsi")
    rows = [f"  {name:<17}{load_command_class('mopsi', name).help}" for name in ours]
    return "\n".join(
        [
            "usage: mopsi COMMAND [--help]\n",
            *rows,
            f"  {'createsuperuser':<17}Make an operator's account for /admin/.",
            "\nDjango's other commands work too: mopsi help --commands",
        ]
    )
