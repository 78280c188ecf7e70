"""What every kind of job can rely on, shown with a kind that is only a function."""

import pytest
from django.conf import settings
from filelock import FileLock

from search.errors import SearchError
from search.jobs import tasks
from search.jobs.models import Job, JobState, submit
from search.jobs.runner import MAX_ATTEMPTS, NeedsAnswerError, run_in_order

pytestmark = pytest.mark.django_db


def run(work, **arguments):
    job = submit("tiles", "Tiles", arguments)
    run_in_order("tiles", work)
    job.refresh_from_db()
    return job


def build(job, reporter):
    reporter.progress("Drawing", 1, 4)
    reporter.say(Job.objects.get(pk=job.pk).progress_text)
    reporter.warn("The sea is missing.")


def test_a_job_keeps_its_messages_and_warnings():
    job = run(build)
    assert (job.state, job.summary) == (JobState.DONE, "Drawing: 25 %")
    assert job.warnings == ["The sea is missing."]


def test_the_same_job_is_queued_once_until_it_ends():
    first = submit("tiles", "Tiles", {"zoom": 1, "map": "a"})
    assert submit("tiles", "Tiles", {"map": "a", "zoom": 1}) == first
    assert submit("tiles", "Tiles", {"map": "a", "zoom": 2}) != first
    assert submit("index", "Index", first.arguments) != first
    first.cancel()
    assert submit("tiles", "Tiles", first.arguments) != first


@pytest.mark.parametrize(
    ("error", "message"),
    [(SearchError("No map."), "No map."), (KeyError("secret"), "An unexpected error")],
)
def test_a_failure_keeps_the_warnings_and_does_not_stop_the_next_job(error, message):
    def work(job, reporter):
        reporter.warn("Slow.")
        if job.arguments:
            raise error

    failed = submit("tiles", "Tiles", {"fail": True})
    assert run(work).state == JobState.DONE
    failed.refresh_from_db()
    assert (failed.state, failed.warnings) == (JobState.FAILED, ["Slow."])
    assert failed.summary.startswith(message)


def test_a_question_waits_for_its_answer():
    def work(job, reporter):
        if not job.arguments.get("sure"):
            raise NeedsAnswerError("Sure?")

    job = run(work, zoom=1)
    assert (job.state, job.summary) == (JobState.ASKING, "Sure?")
    job.answer(sure=True)
    assert run(work, zoom=1, sure=True) == job
    assert Job.objects.get().state == JobState.DONE


@pytest.mark.parametrize(
    ("then", "state"),
    [
        (lambda reporter: reporter.progress("Drawing", 0, None), JobState.CANCELLED),
        (lambda reporter: 1 / 0, JobState.CANCELLED),
        (lambda reporter: None, JobState.DONE),
    ],
    ids=["reports", "fails", "finishes"],
)
def test_a_cancellation_stands_unless_it_came_too_late(then, state):
    def work(job, reporter):
        job.cancel()
        then(reporter)

    assert run(work).state == state


def test_a_kind_waits_only_for_its_own_jobs():
    with FileLock(settings.MOPSI_HOME / "tiles-jobs.lock"):
        assert run(build).state == JobState.WAITING
    other = submit("load", "Finland", {})
    with FileLock(settings.MOPSI_HOME / "load-jobs.lock"):
        assert run(build).state == JobState.DONE
    assert list(Job.objects.active()) == [other]


@pytest.mark.parametrize(("attempts", "state"), [(1, "done"), (MAX_ATTEMPTS, "failed")])
def test_an_interrupted_job_is_resumed_but_not_for_ever(
    monkeypatch, django_capture_on_commit_callbacks, attempts, state
):
    monkeypatch.setitem(tasks._registered, "tiles", None)  # It is removed again afterwards.

    def run_tile_builds():
        run_in_order("tiles", build)

    task = tasks.job_task("tiles")(run_tile_builds)
    Job.objects.create(kind="tiles", state=JobState.RUNNING, attempts=attempts)
    with django_capture_on_commit_callbacks(execute=True):
        tasks.resume_jobs()
    task.unregister()
    assert Job.objects.get().state == state
