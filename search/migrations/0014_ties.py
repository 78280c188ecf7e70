"""Adds the ties of services, and forgets the former ids of listings that have come back."""

from django.db import migrations, models

FORGET_RETURNED_IDS = """
    DELETE FROM search_formerid
    WHERE EXISTS (SELECT 1 FROM search_listing WHERE "key" = search_formerid.id)
"""


class Migration(migrations.Migration):
    dependencies = [("search", "0013_unlisted_dataset")]

    operations = [
        migrations.CreateModel(
            name="Tie",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("service", models.CharField(max_length=16)),
                ("key", models.CharField(db_index=True, max_length=16)),
                ("name", models.TextField(blank=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("service", "key"), name="tie_once")]
            },
        ),
        migrations.RunSQL(FORGET_RETURNED_IDS, migrations.RunSQL.noop),
    ]
