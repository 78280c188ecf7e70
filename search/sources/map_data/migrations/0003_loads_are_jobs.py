"""Moves the loads into the table of jobs, under the same ids."""

from typing import Any

from django.core.management.color import no_style
from django.db import migrations

ARGUMENTS = "region file_name upload around lat lon radius_m undoes replaces replacing".split()
COPIED = "id created state attempts stage done total message".split()


def move_loads(apps: Any, schema_editor: Any) -> None:
    job_model = apps.get_model("jobs", "Job")
    for load in apps.get_model("gazetteer", "Load").objects.values():
        title = load["region"] or load["file_name"]
        if load["radius_m"] is not None:
            title = f"{load['radius_m'] / 1000:g} km around {load['around']}"
        arguments = {name: load[name] for name in ARGUMENTS}
        arguments["updates"] = arguments["subject"] = ""
        if load["undoes"]:
            arguments["file_name"] = ""  # It held the title.
        copied = {name: load[name] for name in COPIED}
        job_model.objects.create(kind="load", title=title, arguments=arguments, **copied)
    for statement in schema_editor.connection.ops.sequence_reset_sql(no_style(), [job_model]):
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("gazetteer", "0002_areas_and_questions"), ("jobs", "0001_initial")]

    operations = [
        migrations.RunPython(move_loads),
        migrations.DeleteModel(name="Load"),
        migrations.CreateModel(
            name="Load",
            fields=[],
            options={"verbose_name": "map data", "verbose_name_plural": "map data", "proxy": True},
            bases=("jobs.job",),
        ),
    ]
