"""What a search answers. The page, the API and the command each show it in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass

from search.fetching.errors import Failure
from search.query.choosing import Trial
from search.query.emergencies import Emergency, emergency_in
from search.query.reading import Reading
from search.ranking.notices import Notice
from search.ranking.results import Match, Result
from search.request import SearchRequest


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that failed or was cut off. `source` is a provider, "web", "storage" or "limit"."""

    source: str
    message: str
    wait_seconds: int = 0
    """Trying again sooner than this would not help."""


@dataclass(frozen=True, slots=True)
class UnreadPage:
    """A result page that could not be read."""

    site: str
    failure: Failure


@dataclass(frozen=True, slots=True)
class Progress:
    pages_read: int = 0
    """Pages that could not be read count too."""
    pages_found: int = 0
    finished: bool = True
    problems: tuple[Problem, ...] = ()
    unread: tuple[UnreadPage, ...] = ()
    """This is filled once finished. It includes pages that are no problem, such as a dead link."""
    nothing_read: bool = False
    """This is true if there were result pages and none of them could be read."""


@dataclass(frozen=True, slots=True)
class Answer:
    request: SearchRequest
    results: list[Result]
    """These are only the ones that `limit` and `offset` ask for."""
    has_more: bool
    progress: Progress
    notices: list[Notice]
    attribution: str
    reading: Reading
    """This is the reading of the words that found the results."""
    trials: Sequence[Trial[Match]] = ()
    """These are all the readings that were tried."""

    @property
    def emergency(self) -> Emergency | None:
        return emergency_in(self.reading.sentence) if self.reading.is_emergency else None

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.progress.problems

    @property
    def complete(self) -> bool:
        return self.progress.finished and not self.problems
