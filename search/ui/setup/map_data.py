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
from gazetteer.models import Load
from search.sources.map_data import jobs
from search.ui.accounts.access import posted
from search.ui.setup.forms import DownloadForm, TownForm, UploadForm
from search.ui.setup.plan import SetupPlan, Suppliers, may_load

MOST_LOADS = 4
_FETCHING_STAGES = ("Connecting", "Looking", "Downloading")

Step = Callable[[HttpRequest], HttpResponse]


def for_operators(step: Step) -> Step:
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
    if not (suppliers := Suppliers.configured()):
        return redirect(_url("upload", near=request.GET.get("near", "")))
    asked = TownForm(request.GET if "near" in request.GET else None)
    if not asked.is_valid():
        return render(request, "setup/town.html", {"form": asked})
    location, *others = asked.cleaned_data["near"]
    plan = SetupPlan(location)
    chosen = {"businesses": True, "with_region": not plan.region_is_large, "region": plan.region}
    form = DownloadForm(posted(request), initial=chosen)
    if form.is_valid():
        return _to_progress(form.start(plan), plan.around)
    context = {
        "form": form,
        "plan": plan,
        "suppliers": suppliers,
        "namesakes": [current_gazetteer().unmistakable(other).label for other in others],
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
    if request.method == "POST":
        for load_id in _ids(request.POST.getlist("cancel")):
            jobs.cancel(load_id)
        return redirect(request.get_full_path())
    loads = Load.objects.filter(pk__in=_ids(request.GET.getlist("load"))).order_by("id")
    if not loads:
        return redirect("setup:town")
    states = {load.state for load in loads}
    near = request.GET.get("near", "")
    context: dict[str, Any] = {
        "loads": [(load, load.stage.startswith(_FETCHING_STAGES)) for load in loads],
        "is_working": any(load.is_unfinished for load in loads),
        "is_searchable": Load.State.DONE in states,
        "has_stopped": not states.isdisjoint((Load.State.FAILED, Load.State.CANCELLED)),
        "will_crawl": settings.MOPSI_CRAWL and not settings.MOPSI_OFFLINE,
        "near": _middle_of_upload(loads[0], near) or near,
    }
    page = "loads" if "part" in request.GET else "progress"
    return render(request, f"setup/{page}.html", context)


def _middle_of_upload(load: Load, near: str) -> str:
    """Where to search in a file that was uploaded for no town, or does not hold that town."""
    gazetteer = current_gazetteer()
    named = [each for each in gazetteer.datasets if each.file_name == load.file_name]
    if not named or not (box := max(named, key=lambda each: each.loaded).area):
        return ""
    if near and any(found.point in box for found in gazetteer.geocode(near, None, 1)):
        return ""
    middle = gazetteer.reverse(box.centre)
    if middle.town and middle.town.point in box:
        return SetupPlan(middle).around
    return f"{box.centre.lat:.3f}, {box.centre.lon:.3f}"


def _ids(texts: list[str]) -> list[int]:
    return [int(text) for text in texts[:MOST_LOADS] if text.isdecimal() and len(text) < 10]


def _to_progress(loads: list[Load], near: str) -> HttpResponse:
    return redirect(_url("progress", load=[load.pk for load in loads], near=near))


def _url(step: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{reverse(f'setup:{step}')}?{given}".rstrip("?")
