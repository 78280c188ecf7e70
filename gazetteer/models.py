"""Loads that were asked for in the admin. The data itself is in files: see `store`."""

from django.db import models


class Load(models.Model):
    """The row is the job, so a load outlives the process that was running it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.WAITING, State.RUNNING)

    region = models.CharField(max_length=100, blank=True)
    file_name = models.CharField(max_length=255, blank=True)
    upload = models.CharField(max_length=64, blank=True, help_text="Its name in incoming/.")
    replaces = models.CharField(max_length=64, blank=True, help_text="The id of a data set.")

    state = models.CharField(max_length=16, choices=State.choices, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=255, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True, blank=True)
    message = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = verbose_name_plural = "map data"

    def __str__(self) -> str:
        return self.region or self.file_name

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED
