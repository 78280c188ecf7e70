"""The archive's errors."""

from search.errors import SearchError


class ArchiveError(SearchError):
    pass


class WarcError(ArchiveError):
    """The file is of the wrong kind, cut short or damaged. The message follows its name."""
