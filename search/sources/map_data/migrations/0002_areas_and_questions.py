from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gazetteer", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="load",
            name="around",
            field=models.CharField(blank=True, help_text="The name of an area.", max_length=100),
        ),
        migrations.AddField(
            model_name="load",
            name="lat",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="load",
            name="lon",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="load",
            name="radius_m",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="load",
            name="replacing",
            field=models.CharField(default="if_sure", max_length=16),
        ),
        migrations.AddField(
            model_name="load",
            name="undoes",
            field=models.CharField(blank=True, help_text="The id of a data set.", max_length=64),
        ),
        migrations.AlterField(
            model_name="load",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Running"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("asking", "Needs your answer"),
                ],
                default="waiting",
                max_length=16,
            ),
        ),
    ]
