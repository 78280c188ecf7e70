"""The manifest records what a backup holds. docs/operating.md describes the format."""

import json
from dataclasses import asdict, dataclass
from zipfile import ZipFile

from search.errors import SearchError

FORMAT = 1
MANIFEST, TABLES, FILES = "mopsi-backup.json", "tables", "files"


class BackupError(SearchError):
    pass


@dataclass(frozen=True, slots=True)
class Manifest:
    release: str
    created: str
    migrations: dict[str, str]
    """Each app's last migration, which fixes the schema of the saved tables."""
    rows: dict[str, int]
    """The number of rows in each table."""
    deleted_posts: list[str]
    """These posts were deleted after the tables were saved, but before their photos could be."""

    def write(self, backup: ZipFile) -> None:
        backup.writestr(MANIFEST, json.dumps({"format": FORMAT} | asdict(self), indent=1))

    @classmethod
    def read(cls, backup: ZipFile) -> "Manifest":
        try:
            fields = dict(json.loads(backup.read(MANIFEST)))
            if fields.pop("format") > FORMAT:
                raise newer_release_error(backup)
            return cls(**fields)
        except (KeyError, TypeError, ValueError):
            raise BackupError(f"{backup.filename} is not a backup of Mopsi.") from None


def newer_release_error(backup: ZipFile) -> BackupError:
    return BackupError(f"{backup.filename} was made by a newer release of Mopsi. Upgrade first.")
