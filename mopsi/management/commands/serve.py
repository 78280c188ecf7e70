"""`mopsi serve`: the production server, with background jobs running."""

import ipaddress
import socket
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from mopsi.home import prepare_database
from mopsi.management.base import MopsiCommand
from mopsi.server import serve
from mopsi.server.upgrading import answering_during_upgrade
from search.providers import configured_providers
from search.ui.setup.account import invitation_path


class Command(MopsiCommand):
    help = "Start the web server and its background jobs."
    needs_database = False  # It prepares the database itself, once the port is open.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens it to the network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-jobs", action="store_true", help="leave jobs to mopsi worker")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        configured_providers()  # Refuses a bad set-up now, and not at the first search.
        listener = _listen(host, port)
        with answering_during_upgrade(listener):
            prepare_database()
        address, port = listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        # Opened to the network with no names given, it answers to whatever it is called there.
        is_open = not ipaddress.ip_address(address).is_loopback
        if is_open and not settings.MOPSI_HOSTS:
            settings.ALLOWED_HOSTS += ["*"]
        else:
            settings.ALLOWED_HOSTS += [name]

        site = f"http://{name}:{port}"
        invitation = _invitation(site, address, port)

        def announce() -> None:
            with suppress(OSError):  # The log may be on a full disk.
                self.stdout.write(f"Mopsi is ready at {site}/ (Ctrl-C stops it){invitation}")
                self.stdout.flush()

        serve(listener, announce, with_jobs=not options["no_jobs"])


def _invitation(site: str, address: str, port: int) -> str:
    """Returns the text that invites the first operator, or nothing if there is one already.

    It is made before the server forks, so that a restarted process does not void the link.
    """
    try:
        path = invitation_path()
    except OSError:  # The disk is full, so no account could be stored either.
        path = None
    if not path:
        return ""
    names = [name.lstrip(".") for name in settings.MOPSI_HOSTS if name != "*"]
    if settings.MOPSI_HTTPS and names:
        site = f"https://{names[0]}"
    elif ipaddress.ip_address(address).is_unspecified:
        name = names[0] if names else "localhost"
        site = f"http://{name}:{port}"
    return f"\nTo make your account and load your town, open this one-time link:\n  {site}{path}"


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise CommandError(f"Cannot listen on {host} port {port}: {reason}.") from None
