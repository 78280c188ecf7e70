"""Tells a user what went wrong with the web's part of a search, and whether to try again."""

import math
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from search.answer import Progress
from search.fetching.errors import Failure
from search.providers.registry import PROVIDERS
from search.sources.web.live_search import BUSY

MAX_WAIT_TOLD_IN_SECONDS = 90


@dataclass(frozen=True)
class Trouble:
    progress: Progress

    def __bool__(self) -> bool:
        return bool(self.progress.problems or self.progress.unread)

    @property
    def storage_failed(self) -> bool:
        return any(problem.source == "storage" for problem in self.progress.problems)

    @property
    def engines_failed(self) -> bool:
        return any(problem.source in PROVIDERS for problem in self.progress.problems)

    @property
    def is_busy(self) -> bool:
        return BUSY in self.progress.problems

    @property
    def refusal(self) -> str:
        """Returns why the list could not be made at all, if it passed a limit."""
        for problem in self.progress.problems:
            if problem.source == "limit":
                return problem.message
        return ""

    @property
    def may_pass(self) -> bool:
        """Tells whether trying again may help. It does not for a page that is gone."""
        return bool(self.progress.problems)

    @property
    def headline(self) -> str:
        """Returns a few words, which share a line with the place and the order."""
        if self.storage_failed or self.engines_failed or self.is_busy or self.refusal:
            return _("Incomplete")
        count = len(self.unread_sites)
        return ngettext("%(count)d site unread", "%(count)d sites unread", count) % {"count": count}

    @property
    def causes(self) -> list[str]:
        causes = []
        if self.storage_failed:
            causes.append(_("Mopsi could not save what it found on the web."))
        if self.is_busy:
            causes.append(_("Mopsi is too busy to search the web just now."))
        if self.engines_failed:
            causes.append(_("A web search engine is not answering."))
        if self.progress.unread:
            causes.append(_("Some websites could not be read."))
        return causes

    @property
    def unread_sites(self) -> dict[str, str]:
        """Returns the reason why each unread site could not be read."""
        reasons = {
            Failure.GONE: _("The page is gone."),
            Failure.ROBOTS: _("It does not let programs read it."),
            Failure.BLOCKED: _("It does not let programs read it."),
            Failure.TIMEOUT: _("It did not answer in time."),
        }
        sites = {}
        for unread in self.progress.unread:
            sites[unread.site] = reasons.get(unread.failure, _("It could not be read."))
        return sites

    @property
    def wait_seconds(self) -> int:
        """Returns how long it is until the first of the engines that failed is asked again."""
        waits = []
        for problem in self.progress.problems:
            if problem.source in PROVIDERS:
                waits.append(problem.wait_seconds)
        return min(waits, default=0)

    @property
    def wait_advice(self) -> str:
        count = self.wait_seconds
        if count <= MAX_WAIT_TOLD_IN_SECONDS:
            message = ngettext(
                "Wait %(seconds)s second, then try again.",
                "Wait %(seconds)s seconds, then try again.",
                count,
            )
            return message % {"seconds": count}
        count = math.ceil(count / 60)
        message = ngettext(
            "Wait %(minutes)s minute, then try again.",
            "Wait %(minutes)s minutes, then try again.",
            count,
        )
        return message % {"minutes": count}
