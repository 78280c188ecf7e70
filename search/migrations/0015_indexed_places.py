"""Places are indexed in place of listings. Their rows are made when the terms are derived."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

FIELDS = ("head", "anywhere", "post", "items")


def drop_index_of_listings(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":
        for name in (*FIELDS, "rare"):
            schema_editor.execute(f"DROP INDEX IF EXISTS search_terms_{name}")
        return
    for name in FIELDS:
        for event in ("insert", "delete", "update"):
            schema_editor.execute(f"DROP TRIGGER IF EXISTS search_terms_{name}_{event}")
        schema_editor.execute(f"DROP TABLE IF EXISTS search_terms_{name}")


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0014_ties"),
    ]

    operations = [
        migrations.RunPython(drop_index_of_listings, drop_index_of_listings),
        migrations.CreateModel(
            name="IndexedPlace",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("place_id", models.CharField(max_length=16)),
                ("lat", models.FloatField()),
                ("lon", models.FloatField()),
                ("site", models.CharField(max_length=260)),
                ("country_code", models.CharField(max_length=2)),
                ("opening_hours", models.TextField()),
                ("updated_day", models.IntegerField()),
                ("notability", models.FloatField()),
                ("is_reliable", models.BooleanField()),
                ("is_fading", models.BooleanField()),
                ("has_items", models.BooleanField()),
                ("is_post", models.BooleanField()),
                ("details", models.TextField()),
                ("head_terms", models.TextField()),
                ("passage_terms", models.TextField()),
                ("item_terms", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("place_id",), name="indexed_place_id")
                ],
            },
        ),
    ]
