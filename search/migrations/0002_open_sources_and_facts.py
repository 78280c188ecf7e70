from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="listing",
            name="facts",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="listing",
            name="other_names",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="outline",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="closed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="listing",
            name="prominence",
            field=models.FloatField(default=0),
        ),
        migrations.AlterField(
            model_name="listing",
            name="source",
            field=models.CharField(max_length=32),
        ),
    ]
