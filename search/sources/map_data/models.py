"""Loads of map data are jobs. The data itself is in the gazetteer's files."""

from search.jobs.models import Job


class Load(Job):
    """Its arguments are the fields of a `LoadRequest`."""

    KIND = "load"

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "map data"
