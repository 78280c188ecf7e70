"""Saved pages that the operator added: searched by a provider, and fetched before the network."""

from search.archive.errors import ArchiveError
from search.archive.index import exists
from search.archive.reading import ArchivedFile, list_files, look_up, version

__all__ = ["ArchiveError", "ArchivedFile", "exists", "list_files", "look_up", "version"]
