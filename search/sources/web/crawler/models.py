"""The crawler's memory: what was asked for, what is left to do, and how each page answered."""

from django.db import models, transaction

from search.jobs.models import Job


class Outcome(models.TextChoices):
    READ = "read", "read"
    GONE = "gone", "gone"
    FORBIDDEN = "forbidden", "closed to robots"
    UNREADABLE = "unreadable", "unreadable"
    PORTAL = "portal", "led to a portal"
    PARKED = "parked", "parked"
    UNRELATED = "unrelated", "about something else"
    FAILED = "failed", "did not answer"
    OUT_OF_REACH = "out-of-reach", "out of reach"
    """Mopsi is offline, or may not use that network. Nothing was asked."""


class Crawl(Job):
    """A job whose work is a queue of sites, which all workers share. It counts sites as done."""

    KIND = "crawl"

    class Meta:
        proxy = True

    @property
    def pages(self) -> int:
        """Returns how many pages were requested."""
        return int(self.counts.get("pages", 0))

    @property
    def outcomes(self) -> dict[str, int]:
        """Returns how many sites had each outcome."""
        return dict(self.counts.get("outcomes", {}))

    @property
    def without_room(self) -> int:
        """Returns how many sites the limit on disk use left out."""
        return int(self.counts.get("without_room", 0))

    @property
    def progress_text(self) -> str:
        return f"{self.done:,} of {_counted(self.total or 0, 'site')}"

    @property
    def summary(self) -> str:
        outcomes = []
        for outcome in Outcome:
            if outcome in self.outcomes:
                outcomes.append(f"{self.outcomes[outcome]} {outcome.label}")
        summary = f"{_counted(self.done, 'site')}, {_counted(self.pages, 'page')}"
        if outcomes:
            summary += f": {', '.join(outcomes)}"
        summary += "."
        if self.without_room:
            summary += f" No room for {self.without_room}: raise MOPSI_CRAWL_MEGABYTES."
        return summary

    @transaction.atomic
    def cancel(self) -> None:
        """Also empties its queue, which stops the visits that are under way."""
        super().cancel()
        self.queue.all().delete()


class QueuedSite(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="queue")
    host = models.CharField(max_length=260, db_index=True)

    def __str__(self) -> str:
        return self.host


class CrawledSite(models.Model):
    host = models.CharField(max_length=260, primary_key=True)
    """The host is spelt as in a listing's `site`."""
    moved_to = models.CharField(max_length=260, blank=True, db_index=True)
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    visited_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)
    """It is None until a visit has reached the site, and ended."""
    rests_until = models.DateTimeField(null=True, blank=True)
    """The site has asked for this rest, by Retry-After or a long Crawl-delay."""
    newest_anchor = models.BigIntegerField(default=0)
    """A listing with a higher id has yet to be given the site's text."""
    has_dated_items = models.BooleanField(default=False, db_default=False)
    """A site with a lunch list or a programme comes first in the day's budget."""
    size = models.BigIntegerField(default=0)
    """Its pages and listings take about this many bytes."""

    class Meta:
        verbose_name = "site"

    def __str__(self) -> str:
        return self.host


class CrawledPage(models.Model):
    site = models.ForeignKey(CrawledSite, models.CASCADE, related_name="pages")
    """This site's visit asks for the page. The page itself may lie elsewhere."""
    key = models.CharField(max_length=16, db_index=True)
    """All spellings of the page's URL share this key."""
    url = models.TextField()
    outcome = models.CharField(max_length=16, choices=Outcome)
    checked_at = models.DateTimeField()
    due_at = models.DateTimeField()
    failures = models.PositiveSmallIntegerField(default=0)
    """It counts the failures in a row."""
    read_at = models.DateTimeField(null=True, blank=True)
    conditions = models.JSONField(default=dict, blank=True)
    """These headers let the site answer "not modified"."""
    notes = models.TextField(blank=True)
    """It holds the `PageRecord` as JSON, or is empty."""

    class Meta:
        verbose_name = "page"
        constraints = [models.UniqueConstraint(fields=["site", "key"], name="crawled_page_key")]

    def __str__(self) -> str:
        return self.url


def _counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"
