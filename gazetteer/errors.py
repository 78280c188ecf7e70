"""Defines the gazetteer's exceptions."""

from pathlib import Path


class GazetteerError(Exception):
    """A problem that the operator can fix. Its message is one line."""


class DamagedIndexError(GazetteerError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} is damaged: {cause}. Run `mopsi gazetteer rebuild`.")
