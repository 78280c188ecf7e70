"""The archive's refusals."""

from search.errors import SearchError


class ArchiveError(SearchError):
    pass


class WarcError(ArchiveError):
    """The file is no WARC, or stops being one. The message reads on from the file's name."""
