"""Django looks for the backend in a module of this name."""

from typing import Any

from django.db.backends.postgresql import base
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown

WRITER_LOCK = int.from_bytes(b"mopsi")


class DatabaseWrapper(base.DatabaseWrapper):
    def get_connection_params(self) -> dict[str, Any]:
        parameters = super().get_connection_params()
        parameters["context"].register_dumper(str, TextDumper)
        return parameters

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        """Takes the writers' lock when Django turns autocommit off to begin a transaction."""
        super().set_autocommit(autocommit, *args, **kwargs)
        if not autocommit:
            self._wait_for_other_writers()

    def _wait_for_other_writers(self) -> None:
        """Runs transactions one at a time, as SQLite does. Readers never wait.

        Mopsi's transactions decide on what they read, such as whether two listings are one place.
        """
        try:
            with self.wrap_database_errors:
                self.connection.execute(f"SELECT pg_advisory_xact_lock({WRITER_LOCK})")
        except BaseException:
            self.close()
            raise


class TextDumper(StrDumperUnknown):
    """Replaces NUL, which pages and users do send and PostgreSQL's text cannot hold."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))
