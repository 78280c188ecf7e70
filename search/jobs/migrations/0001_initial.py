import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=32)),
                ("title", models.CharField(max_length=255)),
                ("arguments", models.JSONField(default=dict, help_text="What was asked for.")),
                (
                    "in_background",
                    models.BooleanField(default=False, help_text="Mopsi began it by itself."),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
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
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("stage", models.CharField(blank=True, max_length=255)),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(blank=True, null=True)),
                (
                    "message",
                    models.TextField(
                        blank=True, help_text="What it did, why it failed, or its question."
                    ),
                ),
                (
                    "warnings",
                    models.JSONField(default=list, help_text="What it had to do without."),
                ),
                ("counts", models.JSONField(default=dict, help_text="What it has counted so far.")),
            ],
            options={
                "ordering": ["-id"],
                "default_permissions": (),
            },
        ),
    ]
