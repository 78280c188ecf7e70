"""The steps that load a town's places. An operator can take them again for any other town."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from gazetteer.current import current_gazetteer
from gazetteer.errors import GazetteerError
from search.jobs.models import Job, JobState
from search.sources.map_data.models import Load
from search.sources.map_data.updates import updates_are_on
from search.ui.accounts.access import posted
from search.ui.setup.forms import DownloadForm, TownForm, UploadForm
from search.ui.setup.plan import SetupPlan, Suppliers, may_load

MAX_LOADS = 4
MAX_ID_DIGITS = 9
DOWNLOAD_STAGES = ("Connecting", "Looking", "Downloading")

Step = Callable[[HttpRequest], HttpResponse]


def for_operators(step: Step) -> Step:
    """Lets only those take a step who may load map data."""

    @wraps(step)
    def guarded(request: HttpRequest) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if not may_load(request.user):
            raise PermissionDenied
        return step(request)

    return never_cache(guarded)


@for_operators
def town(request: HttpRequest) -> HttpResponse:
    """Asks for the town, and then says what will be downloaded for it."""
    suppliers = Suppliers.configured()
    if not suppliers:
        return redirect(_url("upload", near=request.GET.get("near", "")))
    town_form = TownForm(request.GET if "near" in request.GET else None)
    if not town_form.is_valid():
        return render(request, "setup/town.html", {"form": town_form})
    location, *others = town_form.cleaned_data["near"]
    plan = SetupPlan(location)
    chosen = {"businesses": True, "with_region": not plan.region_is_large, "region": plan.region}
    form = DownloadForm(posted(request), initial=chosen)
    if form.is_valid():
        return _to_progress(form.start(plan), plan.around)
    context = {
        "form": form,
        "plan": plan,
        "updates_are_on": updates_are_on(),
        "suppliers": suppliers,
        "namesakes": [current_gazetteer().with_unique_label(other).label for other in others],
    }
    return render(request, "setup/downloads.html", context)


@for_operators
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            return _to_progress([form.start()], request.GET.get("near", ""))
        except GazetteerError as error:
            form.add_error("file", str(error))
    return render(request, "setup/upload.html", {"form": form, "suppliers": Suppliers.configured()})


@for_operators
def progress(request: HttpRequest) -> HttpResponse:
    """Shows how the loads go, and cancels them. With `part` it gives only their list."""
    if request.method == "POST":
        for load in Load.objects.filter(pk__in=_ids(request.POST.getlist("cancel"))):
            load.cancel()
        return redirect(request.get_full_path())
    loads = Load.objects.filter(pk__in=_ids(request.GET.getlist("load"))).order_by("id")
    if not loads:
        return redirect("setup:town")
    states = {load.state for load in loads}
    near = request.GET.get("near", "")
    file_name = loads[0].arguments["file_name"]
    context: dict[str, Any] = {
        "loads": [(load, load.stage.startswith(DOWNLOAD_STAGES)) for load in loads],
        "is_upload": bool(file_name),
        "is_working": any(load.is_active for load in loads),
        "is_searchable": JobState.DONE in states,
        "has_stopped": JobState.FAILED in states or JobState.CANCELLED in states,
        "will_crawl": settings.MOPSI_CRAWL and not settings.MOPSI_OFFLINE,
        "near": _where_to_search(file_name, near),
    }
    if "part" in request.GET:
        return render(request, "setup/loads.html", context)
    return render(request, "setup/progress.html", context)


def _where_to_search(file_name: str, near: str) -> str:
    """Returns the town that was asked for, or the middle of an uploaded file that lacks it."""
    gazetteer = current_gazetteer()
    datasets = [dataset for dataset in gazetteer.datasets if dataset.file_name == file_name]
    if not datasets:
        return near
    box = max(datasets, key=lambda dataset: dataset.loaded).area
    if not box:
        return near
    if near:
        found = gazetteer.geocode(near, None, 1)
        if found and found[0].point in box:
            return near
    middle = gazetteer.reverse(box.centre)
    if middle.town and middle.town.point in box:
        return SetupPlan(middle).around
    return f"{box.centre.lat:.3f}, {box.centre.lon:.3f}"


def _ids(texts: list[str]) -> list[int]:
    ids = []
    for text in texts[:MAX_LOADS]:
        if text.isdecimal() and len(text) <= MAX_ID_DIGITS:
            ids.append(int(text))
    return ids


def _to_progress(loads: list[Job], near: str) -> HttpResponse:
    return redirect(_url("progress", load=[load.pk for load in loads], near=near))


def _url(step: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{reverse(f'setup:{step}')}?{given}".rstrip("?")
