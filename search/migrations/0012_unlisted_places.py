from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("search", "0011_read_closings_again")]

    operations = [
        migrations.CreateModel(
            name="UnlistedPlace",
            fields=[
                ("key", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("place_id", models.CharField(db_index=True, max_length=16)),
                ("name", models.TextField(blank=True)),
                ("address", models.TextField(blank=True)),
                ("lat", models.FloatField()),
                ("lon", models.FloatField()),
                ("since", models.DateField(auto_now_add=True)),
            ],
        ),
    ]
