"""Adds the notes that carry corrections from a removed data set to its next edition."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("search", "0015_indexed_places")]

    operations = [
        migrations.CreateModel(
            name="RemovedRecord",
            fields=[
                ("key", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("place_id", models.CharField(max_length=16)),
                ("source", models.TextField()),
                ("name", models.TextField()),
                ("lat", models.FloatField()),
                ("lon", models.FloatField()),
            ],
        ),
    ]
