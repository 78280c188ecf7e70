"""The listings are regrouped after it, by `search.places.upgrade`."""

from django.db import migrations, models

TIE_PROMOTED_SERVICES = """
    UPDATE search_listing
    SET tied_to = (SELECT place_id FROM directory_service WHERE id = search_listing."key")
    WHERE source = 'directory' AND "key" IN (SELECT id FROM directory_service)
"""


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0003_crawled_listings"),
        ("directory", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CancelledValue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place_id", models.CharField(db_index=True, max_length=16)),
                ("name", models.TextField(blank=True)),
                ("field", models.TextField()),
                ("value", models.TextField()),
                ("cancelled_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="FormerId",
            fields=[
                ("id", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("successor", models.CharField(max_length=16)),
            ],
        ),
        migrations.AddField(
            model_name="listing",
            name="first_seen",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="tied_to",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.CharField(max_length=16)),
                ("second", models.CharField(db_index=True, max_length=16)),
                ("same", models.BooleanField()),
                ("names", models.TextField(blank=True)),
                ("made_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("first", "second"), name="ruling_once")
                ],
            },
        ),
        migrations.RunSQL(TIE_PROMOTED_SERVICES, migrations.RunSQL.noop),
    ]
