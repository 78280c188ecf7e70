"""Chooses a place's phone and hours among those that the pages of its site state."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from extractors.details.hours import Certainty
from extractors.likely_links import Topic
from search.sources.web.record import Details, PageRecord

TRUSTED_TOPICS = (Topic.HOURS, Topic.CONTACT, Topic.DIRECTIONS, None)
"""The most trusted topic comes first. None stands for the linked page."""


@dataclass(frozen=True, slots=True)
class Statement:
    """Some details that one page gives for the place."""

    details: Details
    page: PageRecord
    topic: Topic | None

    @property
    def is_beside_address(self) -> bool:
        return self.details is not self.page.details

    @property
    def trust_rank(self) -> int:
        if self.topic in TRUSTED_TOPICS:
            return TRUSTED_TOPICS.index(self.topic)
        return len(TRUSTED_TOPICS)

    @property
    def certainty(self) -> Certainty:
        whole_page = self.page.details
        is_pages_own = self.details.opening_hours == whole_page.opening_hours
        if is_pages_own and whole_page.hours_certainty is not None:
            return whole_page.hours_certainty
        return Certainty.UNLABELLED


def best_phone(by_trust: Sequence[Statement]) -> str:
    """Returns the number most often beside the address, or else the one on the most pages."""
    stated = [one for one in by_trust if one.details.phone]
    beside_address = [one for one in stated if one.is_beside_address]
    for phone, _ in Counter(one.details.phone for one in beside_address or stated).most_common(1):
        return phone
    return ""


def best_hours(by_trust: Sequence[Statement], are_known: bool) -> str:
    """Returns the door's hours. Those of meals stand in, unless the place's hours `are_known`."""
    doors = []
    meals = []
    has_unreadable = False
    for one in by_trust:
        if not one.details.opening_hours:
            has_unreadable = has_unreadable or one.details.hours_certainty is not None
        elif one.certainty is Certainty.MEALS or one.topic is Topic.LUNCH:
            meals.append(one)  # Any hours on a lunch list may be those of lunch.
        else:
            doors.append(one)

    trusted = [one for one in doors if one.topic in TRUSTED_TOPICS]
    if trusted:
        return max(trusted, key=_weight).details.opening_hours
    if doors:
        labelled = [one for one in doors if one.certainty is Certainty.LABELLED]
        return _commonest_hours(labelled or doors)
    if are_known or has_unreadable:
        return ""
    hours = _commonest_hours(meals)
    if hours and "||" not in hours:
        return f"{hours} || unknown"
    return hours


def _weight(statement: Statement) -> tuple[bool, Certainty]:
    return statement.topic is Topic.HOURS, statement.certainty


def _commonest_hours(statements: Sequence[Statement]) -> str:
    """Returns the hours that more pages give than give any others, or else nothing."""
    by_page: dict[str, str] = {}
    for one in statements:
        by_page.setdefault(one.page.url, one.details.opening_hours)
    commonest = Counter(by_page.values()).most_common(2)
    if not commonest or (len(commonest) > 1 and commonest[0][1] == commonest[1][1]):
        return ""
    return commonest[0][0]
