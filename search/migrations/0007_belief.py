"""Adds what a record of a data set is judged by."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0006_lines_and_record_ids"),
    ]

    operations = [
        migrations.AddField(
            model_name="listing",
            name="alternate_tags",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="listing",
            name="confidence",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="dead_url",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="listing",
            name="findings",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="listing",
            name="supplier",
            field=models.CharField(blank=True, db_default="", default="", max_length=32),
        ),
    ]
