"""What a backup says about itself. docs/operating.md describes the format."""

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
    """The last one of each app: the shape that the tables have."""
    rows: dict[str, int]
    """By table."""
    deleted_posts: list[str]
    """Their owners deleted them after the tables were read, and before their photos were."""

    def write(self, backup: ZipFile) -> None:
        backup.writestr(MANIFEST, json.dumps({"format": FORMAT} | asdict(self), indent=1))

    @classmethod
    def read(cls, backup: ZipFile) -> "Manifest":
        try:
            fields = dict(json.loads(backup.read(MANIFEST)))
            if fields.pop("format") > FORMAT:
                raise too_new(backup)
            return cls(**fields)
        except (KeyError, TypeError, ValueError):
            raise BackupError(f"{backup.filename} is not a backup of Mopsi.") from None


def too_new(backup: ZipFile) -> BackupError:
    return BackupError(f"{backup.filename} was made by a newer release of Mopsi. Upgrade first.")
