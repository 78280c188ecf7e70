"""Tells Overture's records what the crawler has already found of their sites."""

from typing import Any

from django.db import migrations, models


def mark_dead_links(apps: Any, schema_editor: Any) -> None:
    sites = apps.get_model("crawler", "CrawledSite").objects
    dead = sites.filter(outcome__in=["gone", "parked", "unrelated"]).values("host")
    records = apps.get_model("search", "Listing").objects.filter(source="overture", site__in=dead)
    records.update(dead_url=models.F("url"))


class Migration(migrations.Migration):
    dependencies = [("crawler", "0003_items"), ("search", "0007_belief")]

    operations = [migrations.RunPython(mark_dead_links, migrations.RunPython.noop)]
