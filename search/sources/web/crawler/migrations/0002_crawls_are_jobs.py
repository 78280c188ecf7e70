"""Moves the crawls into the table of jobs, where they are numbered after the loads."""

from typing import Any

from django.db import migrations, models


def move_crawls(apps: Any, schema_editor: Any) -> None:
    job_model = apps.get_model("jobs", "Job")
    for crawl in apps.get_model("crawler", "Crawl").objects.order_by("id"):
        title = "In the background" if crawl.in_background else "Everywhere"
        job = job_model.objects.create(
            kind="crawl",
            title=crawl.area or title,
            in_background=crawl.in_background,
            created=crawl.created,
            state=crawl.state,
            done=crawl.done,
            total=crawl.total,
            counts={
                "pages": crawl.pages,
                "outcomes": crawl.outcomes,
                "without_room": crawl.without_room,
            },
        )
        crawl.queue.update(job=job)
    # PostgreSQL alters no table that has checks of foreign keys pending.
    schema_editor.connection.check_constraints(["crawler_queuedsite"])


class Migration(migrations.Migration):
    dependencies = [("crawler", "0001_initial"), ("gazetteer", "0003_loads_are_jobs")]

    operations = [
        migrations.AddField(
            model_name="queuedsite",
            name="job",
            field=models.ForeignKey("jobs.job", models.CASCADE, null=True, related_name="queue"),
        ),
        migrations.RunPython(move_crawls),
        migrations.RemoveField(model_name="queuedsite", name="crawl"),
        migrations.AlterField(
            model_name="queuedsite",
            name="job",
            field=models.ForeignKey("jobs.job", models.CASCADE, related_name="queue"),
        ),
        migrations.DeleteModel(name="Crawl"),
        migrations.CreateModel(
            name="Crawl", fields=[], options={"proxy": True}, bases=("jobs.job",)
        ),
    ]
