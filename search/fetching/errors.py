"""Why an address could not be fetched."""

from enum import StrEnum

from search.errors import SearchError


class Failure(StrEnum):
    GONE = "gone"
    """The site says that there is no such page: 404 or 410."""
    ROBOTS = "robots"
    BLOCKED = "blocked"
    """The site answered with a test that tells people from programs."""
    NOT_HTML = "not-html"
    """Not a page or, where an image was asked for, not an image."""
    TOO_LARGE = "too-large"
    REFUSED_ADDRESS = "refused-address"
    OFFLINE = "offline"
    TIMEOUT = "timeout"
    OTHER = "other"


SETTLED = frozenset({Failure.GONE, Failure.ROBOTS, Failure.NOT_HTML, Failure.TOO_LARGE})
"""Asking again would not help: these say that the page gives no places."""


class FetchError(SearchError):
    """The message never quotes the address, which may hold what someone searched for."""

    def __init__(self, kind: Failure, message: str, retry_after: float | None = None) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.retry_after = retry_after
        """Set if the site is overloaded: the seconds that it asks for, or 0 if it does not say."""
        self._message = message

    def __str__(self) -> str:
        return self._message


def too_late() -> FetchError:
    return FetchError(Failure.TIMEOUT, "The site did not answer in time.")
