from typing import Any

from django.db import migrations, models
from django.utils import timezone


def read_pages_again(apps: Any, schema_editor: Any) -> None:
    """Makes every page that was read due, since its record has no items."""
    now = timezone.now()
    read = apps.get_model("crawler", "CrawledPage").objects.filter(outcome="read")
    sites = apps.get_model("crawler", "CrawledSite").objects.filter(due_at__gt=now)
    sites.filter(host__in=read.values("site")).update(due_at=now)
    read.filter(due_at__gt=now).update(due_at=now)


class Migration(migrations.Migration):
    dependencies = [
        ("crawler", "0002_crawls_are_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="crawledsite",
            name="has_dated_items",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunPython(read_pages_again, migrations.RunPython.noop),
    ]
