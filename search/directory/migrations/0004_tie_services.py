"""Ties each promoted service to its whole place, and marks those that nobody meant to make.

Opening "Correct the place" used to make a service. "Add to the directory" on a reported place
leaves the same traces, so such a service is kept, and only stops overruling the other sources.
"""

from datetime import timedelta
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

MAP_AUTHORITY = 2
TIME_ZONE_MARGIN = timedelta(days=1)


def tie_services(apps: Apps, schema_editor: object) -> None:
    listings = apps.get_model("search", "Listing").objects
    ties = apps.get_model("search", "Tie").objects
    for service in list(apps.get_model("directory", "Service").objects.exclude(place_id="")):
        own = listings.filter(key=service.id)
        same_place = listings.filter(place_id__in=own.values("place_id"))
        others = same_place.filter(anchor="").exclude(source="directory")
        names = {service.place_id: ""} | dict(others.values_list("key", "name"))
        for key, name in names.items():
            ties.get_or_create(service=service.id, key=key, defaults={"name": name})
        own.update(tied_to="")
        if _was_only_opened(apps, service, list(names)):
            type(service).objects.filter(id=service.id).update(is_copy=True)
            own.update(authority=MAP_AUTHORITY)


def _was_only_opened(apps: Apps, service: Any, place_ids: list[str]) -> bool:
    if service.imported or service.former:
        return False
    if apps.get_model("admin", "LogEntry").objects.filter(object_id=service.id).exists():
        return False
    reports = apps.get_model("directory", "Report").objects.filter(place_id__in=place_ids)
    if reports.filter(status="corrected").exists():
        return False
    return bool(reports.filter(created_at__date__lte=service.updated + TIME_ZONE_MARGIN).exists())


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("directory", "0003_copies"),
        ("search", "0014_ties"),
    ]

    operations = [migrations.RunPython(tie_services, migrations.RunPython.noop)]
