"""What a load is told, and what it reports."""

from collections.abc import Sequence
from dataclasses import dataclass

from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.replacement import Replacing


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where a source came from."""

    file_name: str
    region: str = ""


@dataclass(frozen=True, slots=True)
class LoadOptions:
    replaces: str = ""
    """The id of a data set that it is to replace, whatever their names."""
    replacing: Replacing = Replacing.ALWAYS
    dry_run: bool = False


@dataclass(frozen=True, slots=True)
class LoadResult:
    dataset: Dataset
    is_new: bool
    replaced: Sequence[Dataset] = ()
    doubts: Sequence[str] = ()
    """Why it should perhaps not have replaced them."""
    is_dry_run: bool = False

    def __str__(self) -> str:
        dataset = self.dataset
        if not self.is_new:
            return f"{dataset.name} is already loaded: nothing changed."
        loaded, replaces = "Loaded", "replaces"
        if self.is_dry_run:
            loaded, replaces = "Would load", "would replace"
        rows = "row" if dataset.rejected == 1 else "rows"
        left_out = f"; {dataset.rejected:,} {rows} left out" if dataset.rejected else ""
        replaced = "".join(f" It {replaces} {old.name} ({old.id})." for old in self.replaced)
        return f"{loaded} {dataset.name} ({dataset.kind}): {dataset.contents}{left_out}.{replaced}"
