from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _


class DirectoryConfig(AppConfig):
    name = "search.directory"
    verbose_name = _("Service directory")

    def ready(self) -> None:
        post_delete.connect(_drop_reports, "people.Post")


def _drop_reports(instance: Any, **_signal: Any) -> None:
    """Delete the reports of a deleted post, because their notes may quote it."""
    from search.directory.models import Report

    Report.objects.filter(place_id=instance.id).delete()
