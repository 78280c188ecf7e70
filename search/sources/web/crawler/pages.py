"""The table of pages: how each one answered, what it said, and when to ask again."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from search.sources.web.crawler.models import CrawledPage, Outcome
from search.sources.web.crawler.notes import PageNotes
from search.sources.web.refresh import GIVE_UP_AFTER
from search.sources.web.store import writing

FIRST_INTERVAL = timedelta(days=14)
SHORTEST_INTERVAL, LONGEST_INTERVAL = timedelta(days=3), timedelta(days=60)
"""The interval halves when a page has changed, and doubles when it has not."""
SETTLED_INTERVAL = timedelta(days=30)
"""For a page that is gone, forbidden or unreadable."""
FIRST_RETRY, RETRY_GROWTH, MOST_COUNTED_FAILURES = timedelta(hours=6), 3, 5

_NOTES = TypeAdapter(PageNotes)


def notes_of(page: CrawledPage) -> PageNotes | None:
    with suppress(ValidationError):
        return _NOTES.validate_json(page.notes) if page.notes else None
    return None


def is_due(page: CrawledPage) -> bool:
    return page.due_at <= timezone.now() or (bool(page.notes) and notes_of(page) is None)


def record_reading(page: CrawledPage, notes: PageNotes, conditions: dict[str, str]) -> None:
    written, now = _NOTES.dump_json(notes).decode(), timezone.now()
    interval = FIRST_INTERVAL
    if page.outcome == Outcome.READ:
        interval = (page.due_at - page.checked_at) * (2 if written == page.notes else 0.5)
    page.notes, page.conditions, page.read_at, page.failures = written, conditions, now, 0
    outcome = Outcome.PARKED if notes.is_parked else Outcome.READ
    _save(page, outcome, now + min(max(interval, SHORTEST_INTERVAL), LONGEST_INTERVAL))


def record_refusal(page: CrawledPage, outcome: Outcome) -> None:
    """The site has answered, and there is nothing to keep."""
    page.notes, page.conditions, page.failures = "", {}, 0
    _save(page, outcome, timezone.now() + SETTLED_INTERVAL)


def record_failure(page: CrawledPage, retry_at: datetime | None = None) -> None:
    """What it said earlier stands for a while. `retry_at` is the site's own word."""
    now = timezone.now()
    if page.read_at and page.read_at + GIVE_UP_AFTER < now and page.failures:
        page.notes, page.conditions = "", {}
    backoff = now + FIRST_RETRY * RETRY_GROWTH**page.failures
    # A site that keeps saying "in a minute" is not taken at its word.
    due_at = max(retry_at, backoff) if retry_at and page.failures else retry_at or backoff
    page.failures = min(page.failures + 1, MOST_COUNTED_FAILURES - 1)
    _save(page, Outcome.FAILED, due_at)


def borrow(page: CrawledPage) -> bool:
    """Takes what another site's visit has read, as when two domains lead to one site."""
    fresh = CrawledPage.objects.filter(key=page.key, due_at__gt=timezone.now())
    theirs = fresh.filter(outcome=Outcome.READ).exclude(site=page.site).first()
    if theirs is None or is_due(theirs):
        return False
    page.notes, page.conditions, page.read_at = theirs.notes, theirs.conditions, theirs.read_at
    page.failures = 0
    _save(page, Outcome.READ, theirs.due_at)
    return True


def _save(page: CrawledPage, outcome: Outcome, due_at: datetime) -> None:
    page.outcome, page.checked_at, page.due_at = outcome, timezone.now(), due_at
    with writing:
        page.save()
