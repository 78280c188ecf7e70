from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0012_unlisted_places"),
    ]

    operations = [
        migrations.AddField(
            model_name="unlistedplace",
            name="dataset",
            field=models.CharField(db_index=True, default="", max_length=64),
        ),
    ]
