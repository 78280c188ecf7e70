"""Makes the found pages that were read as closed due, since a guest's comment may have said it."""

from datetime import UTC, datetime

from django.apps.registry import Apps
from django.db import migrations

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def make_closings_due(apps: Apps, schema_editor: object) -> None:
    listings = apps.get_model("search", "Listing").objects
    closings = listings.filter(source="web", anchor="", closed=True).exclude(checked_at=None)
    closings.update(checked_at=LONG_AGO)


class Migration(migrations.Migration):
    dependencies = [("search", "0010_item_last_day")]

    operations = [migrations.RunPython(make_closings_due, migrations.RunPython.noop)]
