"""`mopsi serve`: the production server, with background jobs running."""

import ipaddress
import socket
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from mopsi.management.base import MopsiCommand
from mopsi.server import serve
from search.providers import configured_providers


class Command(MopsiCommand):
    help = "Start the web server and its background jobs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens it to the network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-jobs", action="store_true", help="leave jobs to mopsi worker")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        configured_providers()  # Refuses a bad set-up now, and not at the first search.
        listener = _listen(host, port)
        address, port = listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        # Opened to the network with no names given, it answers to whatever it is called there.
        is_open = not ipaddress.ip_address(address).is_loopback
        settings.ALLOWED_HOSTS += ["*" if is_open and not settings.MOPSI_HOSTS else name]

        def announce() -> None:
            self.stdout.write(f"Mopsi is ready at http://{name}:{port}/ (Ctrl-C stops it)")
            self.stdout.flush()

        serve(listener, announce, with_jobs=not options["no_jobs"])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise CommandError(f"Cannot listen on {host} port {port}: {reason}.") from None
