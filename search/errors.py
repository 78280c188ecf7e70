"""The search package's refusals."""

import re

_COMMAND = re.compile(r" (?:Run|See):? `?mopsi .*")


class SearchError(Exception):
    """Something that the user or the operator can mend, said in one line."""


class ParameterError(SearchError):
    """One parameter of a request is wrong."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(f"{parameter}: {message}")
        self.parameter = parameter
        self.message = message


class UrgentPlaceError(ParameterError):
    """The words tell of an emergency, but not where. The message says first whom to call."""


def without_command(message: str) -> str:
    """For a page. The log, the API and the doctor tell the operator what to run."""
    return _COMMAND.sub("", message)
