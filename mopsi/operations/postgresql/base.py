"""The backend itself. Django looks for it under this module's name."""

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
        """Django turns it off to begin a transaction."""
        super().set_autocommit(autocommit, *args, **kwargs)
        if not autocommit:
            self._wait_for_other_writers()

    def _wait_for_other_writers(self) -> None:
        """Transactions read, decide and write: whether two listings are one place, for one.

        Taking turns makes the code that is right on SQLite right here. Readers never wait.
        """
        try:
            with self.wrap_database_errors:
                self.connection.execute(f"SELECT pg_advisory_xact_lock({WRITER_LOCK})")
        except BaseException:
            self.close()
            raise


class TextDumper(StrDumperUnknown):
    """PostgreSQL's text cannot hold NUL, which SQLite's can, and pages and users do send."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))
