"""Backups: one ZIP file that restores to SQLite or PostgreSQL, whichever it was made from."""

from mopsi.backup.manifest import BackupError
from mopsi.backup.restoring import restore
from mopsi.backup.writing import back_up

__all__ = ["BackupError", "back_up", "restore"]
