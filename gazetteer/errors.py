"""The gazetteer's refusals."""

from pathlib import Path


class GazetteerError(Exception):
    """Something that the operator can mend, said in one line."""


class DamagedIndexError(GazetteerError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} is damaged: {cause}. Run `mopsi gazetteer rebuild`.")
