"""Sums up which result pages of a search could not be read, for the user and for the log."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from extractors.html.urls import site_of
from search.answer import Problem, UnreadPage
from search.fetching import Failure, FetchError
from search.fetching.errors import SETTLED

logger = logging.getLogger(__name__)

_FAILURE_PHRASES = {
    Failure.TIMEOUT: "did not answer in time",
    Failure.OFFLINE: "cannot be reached offline",
    Failure.REFUSED_ADDRESS: "had a non-public address (see MOPSI_ALLOW_NETWORKS)",
    Failure.BLOCKED: "asked for proof that a person is reading",
    Failure.OTHER: "could not be read",
}


@dataclass(frozen=True, slots=True)
class PageOutcomes:
    failures: Mapping[str, FetchError | None]
    """Each page's URL maps to its error, or to None if the page was read."""

    @property
    def any_read(self) -> bool:
        return None in self.failures.values()

    @property
    def unread(self) -> tuple[UnreadPage, ...]:
        pages = []
        for url, error in self.failures.items():
            if error:
                pages.append(UnreadPage(site_of(url), error.kind))
        return tuple(pages)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Returns one problem for each kind of failure that trying again may mend."""
        counts = Counter(page.failure for page in self.unread)
        problems = []
        for failure, count in counts.items():
            if failure not in SETTLED:
                message = f"{count} of {len(self.failures)} pages {_FAILURE_PHRASES[failure]}."
                problems.append(Problem("web", message))
        return tuple(problems)

    def log(self) -> None:
        """Logs the causes. It names no site, since that would tell what was searched for."""
        causes = Counter(str(error) for error in self.failures.values() if error)
        if not causes:
            return
        listed = " ".join(f"{count} × {cause}" for cause, count in causes.most_common())
        logger.warning(
            "%d of %d pages were not read: %s", causes.total(), len(self.failures), listed
        )
