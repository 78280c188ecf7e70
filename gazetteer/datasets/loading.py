"""Defines the options and the result of loading a data set."""

from collections.abc import Sequence
from dataclasses import dataclass

from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.origin import Origin
from gazetteer.datasets.replacement import Replacing


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where a source came from."""

    file_name: str
    region: str = ""
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class LoadOptions:
    replaces: str = ""
    """The load replaces the data set with this id, whatever its name."""
    replacing: Replacing = Replacing.ALWAYS
    dry_run: bool = False
    guess_editions: bool = True
    """The load also replaces the data sets that look like earlier editions of it."""


@dataclass(frozen=True, slots=True)
class LoadResult:
    dataset: Dataset
    is_new: bool
    replaced: Sequence[Dataset] = ()
    doubts: Sequence[str] = ()
    """These sentences say why the replacement may be a mistake."""
    is_dry_run: bool = False
    is_update: bool = False

    def __str__(self) -> str:
        dataset = self.dataset
        if self.is_update and not self.is_new:
            return f"{dataset.name} is up to date."
        if not self.is_new:
            return f"{dataset.name} is already loaded: nothing changed."
        loaded, replaces = "Loaded", "replaces"
        if self.is_dry_run:
            loaded, replaces = "Would load", "would replace"
        message = f"{loaded} {dataset.name} ({dataset.kind}): {dataset.contents}"
        if dataset.rejected:
            rows = "row" if dataset.rejected == 1 else "rows"
            message += f"; {dataset.rejected:,} {rows} left out"
        message += "."
        for old in self.replaced:
            message += f" It {replaces} {old.name} ({old.id})."
        return message
