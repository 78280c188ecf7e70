"""Loads of map data are jobs. The data itself is in the gazetteer's files."""

from search.jobs.models import Job, JobState


class Load(Job):
    """Its arguments are the fields of a `LoadRequest`."""

    KIND = "load"

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "map data"

    @property
    def has_loaded(self) -> bool:
        """Says whether it has published a data set. A load may stop after the first of several."""
        return self.state == JobState.DONE or bool(self.counts)

    @property
    def is_partly_loaded(self) -> bool:
        return self.has_loaded and self.state in (JobState.CANCELLED, JobState.FAILED)

    @property
    def summary(self) -> str:
        if self.is_partly_loaded:
            return f"{self.message}\nWhat it loaded before it stopped stays in use.".strip()
        return self.message
