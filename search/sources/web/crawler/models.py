"""The crawler's memory: what was asked for, what is left to do, and how each page answered."""

from django.db import models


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


class Crawl(models.Model):
    """The row is the job, so a crawl outlives the processes that work on it."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"

    area = models.CharField(max_length=255, blank=True)
    in_background = models.BooleanField(default=False)
    state = models.CharField(max_length=16, choices=State, default=State.RUNNING)
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    pages = models.PositiveIntegerField(default=0)
    """How many were asked for."""
    outcomes = models.JSONField(default=dict)
    """How many sites had each."""
    without_room = models.PositiveIntegerField(default=0)
    """Sites that the limit on disk use left out."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.area or ("In the background" if self.in_background else "Everywhere")

    @property
    def summary(self) -> str:
        counts = [f"{self.outcomes[one]} {one.label}" for one in Outcome if one in self.outcomes]
        said = f"{_counted(self.done, 'site')}, {_counted(self.pages, 'page')}"
        said += f": {', '.join(counts)}." if counts else "."
        if self.without_room:
            said += f" No room for {self.without_room}: raise MOPSI_CRAWL_MEGABYTES."
        return said


class QueuedSite(models.Model):
    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="queue")
    host = models.CharField(max_length=260, db_index=True)

    def __str__(self) -> str:
        return self.host


class CrawledSite(models.Model):
    host = models.CharField(max_length=260, primary_key=True)
    """As a listing's `site` has it."""
    moved_to = models.CharField(max_length=260, blank=True, db_index=True)
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    visited_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)
    """None until a visit has reached the site, and ended."""
    rests_until = models.DateTimeField(null=True, blank=True)
    """By its own wish: Retry-After, or a long Crawl-delay."""
    newest_anchor = models.BigIntegerField(default=0)
    """A listing with a higher id has yet to be given the site's text."""
    size = models.BigIntegerField(default=0)
    """About how many bytes its pages and listings take."""

    class Meta:
        verbose_name = "site"

    def __str__(self) -> str:
        return self.host


class CrawledPage(models.Model):
    site = models.ForeignKey(CrawledSite, models.CASCADE, related_name="pages")
    """The one whose visit asks for it. The page itself may lie elsewhere."""
    key = models.CharField(max_length=16, db_index=True)
    """Shared by the spellings of its address."""
    url = models.TextField()
    outcome = models.CharField(max_length=16, choices=Outcome)
    checked_at = models.DateTimeField()
    due_at = models.DateTimeField()
    failures = models.PositiveSmallIntegerField(default=0)
    """In a row."""
    read_at = models.DateTimeField(null=True, blank=True)
    conditions = models.JSONField(default=dict, blank=True)
    """Headers that let the site answer "not modified"."""
    notes = models.TextField(blank=True)
    """`PageNotes` as JSON."""

    class Meta:
        verbose_name = "page"
        constraints = [models.UniqueConstraint(fields=["site", "key"], name="crawled_page_key")]

    def __str__(self) -> str:
        return self.url


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
