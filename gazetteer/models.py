"""Loads that were asked for in the admin. The data itself is in files: see `store`."""

from django.db import models

from gazetteer.datasets.area import Area
from gazetteer.datasets.replacement import Replacing
from gazetteer.geometry import Point


class Load(models.Model):
    """The row is the job, so a load outlives the process that was running it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        ASKING = "asking", "Needs your answer"

    UNFINISHED = (State.WAITING, State.RUNNING)
    PENDING = (*UNFINISHED, State.ASKING)
    """In these states its upload is still needed."""

    region = models.CharField(max_length=100, blank=True)
    file_name = models.CharField(max_length=255, blank=True)
    upload = models.CharField(max_length=64, blank=True, help_text="Its name in incoming/.")
    around = models.CharField(max_length=100, blank=True, help_text="The name of an area.")
    lat = models.FloatField(null=True, blank=True)
    lon = models.FloatField(null=True, blank=True)
    radius_m = models.PositiveIntegerField(null=True, blank=True)
    undoes = models.CharField(max_length=64, blank=True, help_text="The id of a data set.")
    replaces = models.CharField(max_length=64, blank=True, help_text="The id of a data set.")
    replacing = models.CharField(max_length=16, default=Replacing.IF_SURE.value)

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
        return str(self.area or self.region or self.file_name)

    @property
    def area(self) -> Area | None:
        if self.lat is None or self.lon is None or self.radius_m is None:
            return None
        return Area(self.around, Point(self.lat, self.lon), self.radius_m)

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED
