"""Reads and writes the crawler's table of pages: each one's outcome, record and due time."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from search.sources.web import schedule
from search.sources.web.crawler.models import CrawledPage, Outcome
from search.sources.web.record import PageRecord
from search.sources.web.store import writing

_RECORD = TypeAdapter(PageRecord)
_ITEM_LINES: Any = {"items": {"__all__": {"lines"}}}
_NOT_STORED: Any = _ITEM_LINES | {"premises": {"__all__": _ITEM_LINES}}


def stored_record(page: CrawledPage) -> PageRecord | None:
    """Returns the page's record, or None if it has none or its format is unknown."""
    try:
        return _RECORD.validate_json(page.notes)
    except ValidationError:
        return None


def is_due(page: CrawledPage) -> bool:
    if page.due_at <= timezone.now():
        return True
    return bool(page.notes) and stored_record(page) is None


def save_record(page: CrawledPage, record: PageRecord, conditions: dict[str, str]) -> None:
    now = timezone.now()
    interval = schedule.FIRST_INTERVAL
    if page.outcome == Outcome.READ:
        earlier = stored_record(page)
        has_changed = earlier is None or _content(earlier) != _content(record)
        interval = schedule.adapted_interval(page.due_at - page.checked_at, has_changed)
    page.notes = _RECORD.dump_json(record, exclude=_NOT_STORED).decode()
    page.conditions = conditions
    page.read_at = now
    page.failures = 0
    _save(page, Outcome.PARKED if record.is_parked else Outcome.READ, now + interval)


def bring_forward(page: CrawledPage, due_at: datetime) -> None:
    """Makes a page due earlier. One that has failed keeps its time, which spares its site."""
    if page.outcome == Outcome.READ and due_at < page.due_at:
        page.due_at = due_at
        with writing:
            page.save(update_fields=["due_at"])


def save_refusal(page: CrawledPage, outcome: Outcome) -> None:
    """Notes that the site has answered, and that there is nothing to keep."""
    _forget_record(page)
    page.failures = 0
    _save(page, outcome, timezone.now() + schedule.REFUSED_INTERVAL)


def save_failure(page: CrawledPage, retry_after: datetime | None = None) -> None:
    """Notes that the site did not answer. The page's earlier record stands for a while."""
    if page.failures and schedule.is_given_up(page.read_at):
        _forget_record(page)
    due_at = schedule.retry_time(page.failures, retry_after)
    page.failures = min(page.failures + 1, schedule.MAX_COUNTED_FAILURES)
    _save(page, Outcome.FAILED, due_at)


def copy_from_other_site(page: CrawledPage) -> bool:
    """Takes the record from another site's visit, as when two domains lead to one site.

    Returns whether there was a current one to take.
    """
    current = CrawledPage.objects.filter(
        key=page.key, outcome=Outcome.READ, due_at__gt=timezone.now()
    )
    other = current.exclude(site=page.site).first()
    if other is None or is_due(other):
        return False
    page.notes = other.notes
    page.conditions = other.conditions
    page.read_at = other.read_at
    page.failures = 0
    _save(page, Outcome.READ, other.due_at)
    return True


def _content(record: PageRecord) -> list[object]:
    """Returns the parts that show whether a page has changed."""
    parts = [record.title, record.updated, record.details, record.passages, record.inner_pages]
    content: list[object] = [*parts, record.links]
    content += [replace(item, lines=range(0)) for item in record.items]
    for premises in record.premises:
        content += [premises.name, premises.address, premises.details, premises.passages]
    return content


def _forget_record(page: CrawledPage) -> None:
    page.notes = ""
    page.conditions = {}


def _save(page: CrawledPage, outcome: Outcome, due_at: datetime) -> None:
    page.outcome = outcome
    page.checked_at = timezone.now()
    page.due_at = due_at
    with writing:
        page.save()
