"""The steps that load a town's places. An operator can take them again for any other town."""

from collections.abc import Callable
from functools import wraps
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from gazetteer.datasets.store import MAX_SOURCE_BYTES
from gazetteer.errors import GazetteerError
from search.jobs.models import Job
from search.sources.map_data.models import Load
from search.sources.map_data.updates import updates_are_on
from search.ui.accounts.access import posted
from search.ui.setup.capacity import max_upload_bytes, server_resources, surroundings_need
from search.ui.setup.forms import DownloadForm, TownForm, UploadForm
from search.ui.setup.outcome import Outcome
from search.ui.setup.plan import SetupPlan, Suppliers, may_load
from search.ui.setup.region_offer import default_region, region_options

MAX_LOADS = 4
MAX_ID_DIGITS = 9
WEIGH = "weigh"
"""The page that says Geofabrik will be asked sends this parameter. Without it, nothing is."""

Step = Callable[[HttpRequest], HttpResponse]
TownStep = Callable[[HttpRequest, SetupPlan], HttpResponse]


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


def for_town(step: TownStep) -> Step:
    """Asks for the town until `near` names one, and then gives it to the step."""

    @wraps(step)
    def with_town(request: HttpRequest) -> HttpResponse:
        form = TownForm(request.GET if "near" in request.GET else None)
        if form.is_valid():
            location, *namesakes = form.cleaned_data["near"]
            return step(request, SetupPlan(location, namesakes))
        context = {"form": form, "suppliers": Suppliers.configured()}
        return render(request, "setup/town.html", context)

    return with_town


@for_operators
@for_town
def town(request: HttpRequest, plan: SetupPlan) -> HttpResponse:
    """Says what would be downloaded for the town, and starts what is chosen if that fits."""
    suppliers = Suppliers.configured()
    if not suppliers:
        return redirect(_url("upload", near=request.GET["near"]))
    form = DownloadForm(plan, posted(request))
    if form.is_valid() and form.fits:
        return _to_progress(form.start(), plan)

    wants_businesses = True
    if form.weighed:  # What was chosen does not fit, so the form starts anew with what does.
        options = form.weighed
        wants_businesses = form.cleaned_data["businesses"]
        form = DownloadForm(plan)
    elif suppliers.offers_regions:
        options = region_options(plan, may_ask=WEIGH in request.GET)
    else:
        options = []
    region = default_region(options)
    form.initial = {"businesses": wants_businesses or not region, "region": region}
    server = server_resources()
    context = {
        "form": form,
        "plan": plan,
        "options": options,
        "server": server,
        "surroundings_fit": server.hold(surroundings_need()),
        "updates_are_on": updates_are_on(),
        "suppliers": suppliers,
    }
    return render(request, "setup/downloads.html", context)


@for_operators
@for_town
def upload(request: HttpRequest, plan: SetupPlan) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            return _to_progress([form.start()], plan)
        except GazetteerError as error:
            form.add_error("file", str(error))
    context = {
        "form": form,
        "plan": plan,
        "max_bytes": min(MAX_SOURCE_BYTES, max_upload_bytes(server_resources())),
        "suppliers": Suppliers.configured(),
    }
    return render(request, "setup/upload.html", context)


@for_operators
def progress(request: HttpRequest) -> HttpResponse:
    """Shows how the loads go, and cancels them. With `part` it gives only their list."""
    if request.method == "POST":
        for load in Load.objects.filter(pk__in=_ids(request.POST.getlist("cancel"))):
            load.cancel()
        return redirect(request.get_full_path())
    loads = Load.objects.filter(pk__in=_ids(request.GET.getlist("load"))).order_by("id")
    town_form = TownForm(request.GET)
    if not loads or not town_form.is_valid():
        return redirect("setup:town")
    plan = SetupPlan(town_form.cleaned_data["near"][0])
    context = {
        "plan": plan,
        "outcome": Outcome(list(loads), plan),
        "will_crawl": settings.MOPSI_CRAWL and not settings.MOPSI_OFFLINE,
    }
    if "part" in request.GET:
        return render(request, "setup/loads.html", context)
    return render(request, "setup/progress.html", context)


def _ids(texts: list[str]) -> list[int]:
    ids = []
    for text in texts[:MAX_LOADS]:
        if text.isdecimal() and len(text) <= MAX_ID_DIGITS:
            ids.append(int(text))
    return ids


def _to_progress(loads: list[Job], plan: SetupPlan) -> HttpResponse:
    return redirect(_url("progress", load=[load.pk for load in loads], near=plan.around))


def _url(step: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{reverse(f'setup:{step}')}?{given}".rstrip("?")
