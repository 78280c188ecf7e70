"""The time and memory that one task may use, and the errors of a task that fails."""

from typing import NamedTuple

from extractors.page import PageError
from search.errors import SearchError


class Limits(NamedTuple):
    seconds: float = 3
    """This is CPU time. The default is over a hundred times what a usual page takes."""
    megabytes: float = 300
    """This is in addition to what the worker holds already. Only Linux enforces it."""


DEFAULT_LIMITS = Limits()


class OverLimitError(PageError):
    """The file is to blame: it took too long or too much memory, or it crashed its worker."""


class WorkerLostError(SearchError):
    """No worker did the task. Unlike a PageError, it says nothing about the file."""

    def __init__(self, message: str = "Its worker was killed. Run: mopsi doctor") -> None:
        super().__init__(message)
