"""How the pages of a search fared: what the user is told, and what the log."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from extractors.html.urls import site_of
from search.answer import Problem, UnreadPage
from search.fetching import Failure, FetchError
from search.fetching.errors import SETTLED

logger = logging.getLogger(__name__)

_UNREAD_BECAUSE = {
    Failure.TIMEOUT: "did not answer in time",
    Failure.OFFLINE: "cannot be reached offline",
    Failure.REFUSED_ADDRESS: "had a non-public address (see MOPSI_ALLOW_NETWORKS)",
    Failure.BLOCKED: "asked for proof that a person is reading",
    Failure.OTHER: "could not be read",
}


@dataclass(frozen=True, slots=True)
class ResultPages:
    failures: Mapping[str, FetchError | None]
    """By address. None for a page that was read."""

    @property
    def has_read(self) -> bool:
        return None in self.failures.values()

    @property
    def unread(self) -> tuple[UnreadPage, ...]:
        failed = self.failures.items()
        return tuple(UnreadPage(site_of(url), error.kind) for url, error in failed if error)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """The failures that trying again may mend."""
        counts = Counter(page.failure for page in self.unread if page.failure not in SETTLED)
        return tuple(
            Problem("web", f"{count} of {len(self.failures)} pages {_UNREAD_BECAUSE[failure]}.")
            for failure, count in counts.items()
        )

    def log(self) -> None:
        """It names no site, since that would tell what was searched for."""
        if causes := Counter(str(error) for error in self.failures.values() if error):
            listed = " ".join(f"{count} × {cause}" for cause, count in causes.most_common())
            logger.warning(
                "%d of %d pages were not read: %s", causes.total(), len(self.failures), listed
            )
