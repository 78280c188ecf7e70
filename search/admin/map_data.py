"""The operator's pages: data sets, loads with live progress, and a box to try addresses in."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from extractors.addresses import find_addresses_in_text
from gazetteer.current import current_gazetteer
from gazetteer.datasets.catalogue import Dataset
from gazetteer.errors import DamagedIndexError, GazetteerError
from gazetteer.models import Load
from gazetteer.names.formatting import format_address
from search.admin.map_data_forms import LoadForm, TrialForm
from search.sources.map_data import jobs
from search.sources.map_data.store import dataset_store
from search.sources.map_data.tasks import run_loads

OVERVIEW = "admin:gazetteer_load_changelist"
SHOWN_LOADS = 8


@admin.register(Load)
class MapDataAdmin(admin.ModelAdmin[Load]):
    def get_urls(self) -> list[URLPattern]:
        routes: dict[str, tuple[str, Any]] = {
            "changelist": ("", self.overview),
            "add": ("add/", self.add),
            "progress": ("progress/", self.progress),
            "try": ("try/", self.trial),
            "cancel": ("<int:load_id>/cancel/", require_POST(self.cancel)),
            "answer": ("<int:load_id>/answer/", require_POST(self.answer)),
            "undo": ("sets/<slug:dataset_id>/undo/", self.undo),
            "dataset": ("sets/<slug:dataset_id>/", self.dataset),
            "replace": ("sets/<slug:dataset_id>/replace/", self.add),
            "remove": ("sets/<slug:dataset_id>/remove/", self.remove),
        }
        return [
            path(route, self.admin_site.admin_view(view), name=f"gazetteer_load_{name}")
            for name, (route, view) in routes.items()
        ]

    def overview(self, request: HttpRequest) -> HttpResponse:
        _require(self.has_view_permission(request))
        datasets = sorted(_datasets(), key=lambda dataset: dataset.name.lower())
        context = {
            "datasets": datasets,
            "undoable": {each.id for each in datasets if dataset_store().replaced_by(each)},
            "problems": current_gazetteer().problems,
            "loads": _shown_loads(),
        }
        return self._page(request, "overview", "Map data", context)

    def progress(self, request: HttpRequest) -> HttpResponse:
        _require(self.has_view_permission(request))
        return self._page(request, "loads", "", {"loads": _shown_loads()})

    def add(self, request: HttpRequest, dataset_id: str = "") -> HttpResponse:
        _require(self.has_add_permission(request))
        _require(not dataset_id or self.has_delete_permission(request))
        old = _dataset(dataset_id) if dataset_id else None
        form = LoadForm(initial={"region": old.region} if old else None)
        if request.method == "POST":
            form = LoadForm(request.POST, request.FILES)
        if form.is_valid():
            try:
                given = form.cleaned_data
                if area := given.get("area"):
                    jobs.request_area(area, dataset_id)
                else:
                    jobs.request_load(given["file"], given["region"], dataset_id)
            except GazetteerError as error:
                form.add_error(None, str(error))
            else:
                transaction.on_commit(run_loads)
                return redirect(OVERVIEW)
        title = f"Replace {old.name}" if old else "Load map data"
        return self._page(request, "add", title, {"form": form})

    def cancel(self, request: HttpRequest, load_id: int) -> HttpResponse:
        _require(self.has_add_permission(request))
        jobs.cancel(load_id)
        return redirect(OVERVIEW)

    def answer(self, request: HttpRequest, load_id: int) -> HttpResponse:
        replace = "replace" in request.POST
        _require(self.has_add_permission(request))
        _require(not replace or self.has_delete_permission(request))
        jobs.answer(load_id, replace)
        transaction.on_commit(run_loads)
        return redirect(OVERVIEW)

    def undo(self, request: HttpRequest, dataset_id: str) -> HttpResponse:
        _require(self.has_add_permission(request) and self.has_delete_permission(request))
        dataset = _dataset(dataset_id)
        if not (older := dataset_store().replaced_by(dataset)):
            raise Http404("That data set has replaced nothing.")
        if request.method != "POST":
            context = {"dataset": dataset, "older": older}
            return self._page(request, "undo", "Undo the replacement?", context)
        jobs.request_undo(dataset)
        transaction.on_commit(run_loads)
        return redirect(OVERVIEW)

    def dataset(self, request: HttpRequest, dataset_id: str) -> HttpResponse:
        _require(self.has_view_permission(request))
        dataset = _dataset(dataset_id)
        return self._page(request, "dataset", dataset.name, {"dataset": dataset})

    def remove(self, request: HttpRequest, dataset_id: str) -> HttpResponse:
        _require(self.has_delete_permission(request))
        dataset = _dataset(dataset_id)
        if request.method != "POST":
            return self._page(request, "remove", f"Remove {dataset.name}?", {"dataset": dataset})
        try:
            dataset_store().remove(dataset.id)
            messages.success(request, f"Removed {dataset.name}.")
        except (GazetteerError, OSError) as error:
            messages.error(request, str(error))
        return redirect(OVERVIEW)

    def trial(self, request: HttpRequest) -> HttpResponse:
        _require(self.has_view_permission(request))
        form = TrialForm(request.POST if request.method == "POST" else None)
        context: dict[str, Any] = {"form": form}
        if form.is_valid():
            found = find_addresses_in_text(form.cleaned_data["text"], current_gazetteer())
            context["found"] = [(format_address(each.address), each) for each in found]
        return self._page(request, "try", "Try addresses", context)

    def _page(
        self, request: HttpRequest, name: str, title: str, context: dict[str, Any]
    ) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {
            "title": title,
            "may_add": self.has_add_permission(request),
            "may_remove": self.has_delete_permission(request),
        }
        return render(request, f"admin/gazetteer/{name}.html", shared | context)


def _require(is_allowed: bool) -> None:
    if not is_allowed:
        raise PermissionDenied


def _shown_loads() -> list[Load]:
    """The latest, and any older one that is not over."""
    loads = [*Load.objects.all()[:SHOWN_LOADS], *Load.objects.filter(state__in=Load.PENDING)]
    return list(dict.fromkeys(loads))


def _datasets() -> list[Dataset]:
    """The damaged ones too, so that they can be replaced or removed."""
    try:
        return dataset_store().datasets()
    except DamagedIndexError:
        return []


def _dataset(dataset_id: str) -> Dataset:
    for dataset in _datasets():
        if dataset.id == dataset_id:
            return dataset
    raise Http404("That data set has been removed or replaced.")
