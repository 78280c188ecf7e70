"""The search package's refusals."""


class SearchError(Exception):
    """Something that the user or the operator can mend, said in one line."""


class ParameterError(SearchError):
    """One parameter of a request is wrong."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(f"{parameter}: {message}")
        self.parameter = parameter
        self.message = message
