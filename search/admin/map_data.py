"""The operator's pages for map data: data sets, their loads, and a box to try addresses in."""

from dataclasses import replace
from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from extractors.addresses import find_addresses_in_text
from gazetteer.current import current_gazetteer, gazetteer_folder
from gazetteer.datasets.catalogue import Dataset
from gazetteer.errors import DamagedIndexError, GazetteerError
from gazetteer.names.formatting import format_address
from gazetteer.tiles.library import unbuilt
from search.admin.jobs import JobAdmin, Routes, require
from search.admin.map_data_forms import LoadForm, TryAddressesForm
from search.jobs.tasks import wake_workers
from search.sources.map_data import loads, maps
from search.sources.map_data.models import Load
from search.sources.map_data.store import dataset_store
from search.sources.map_data.updates import updates_are_on


@admin.register(Load)
class MapDataAdmin(JobAdmin):
    overview_title = "Map data"
    table_caption = "Latest loads"
    title_heading = "Source"

    def routes(self) -> Routes:
        return super().routes() | {
            "changelist": ("", self.overview),
            "add": ("add/", self.add),
            "try": ("try/", self.try_addresses),
            "answer": ("<int:job_id>/answer/", require_POST(self.answer)),
            "update": ("sets/<slug:dataset_id>/update/", require_POST(self.update)),
            "undo": ("sets/<slug:dataset_id>/undo/", self.undo),
            "dataset": ("sets/<slug:dataset_id>/", self.dataset),
            "replace": ("sets/<slug:dataset_id>/replace/", self.add),
            "remove": ("sets/<slug:dataset_id>/remove/", self.remove),
        }

    def overview(self, request: HttpRequest) -> HttpResponse:
        require(self.may_view(request))
        datasets = sorted(_datasets(), key=lambda dataset: dataset.name.lower())
        store = dataset_store()
        context = {
            "datasets": datasets,
            "undoable": {dataset.id for dataset in datasets if store.replaced_by(dataset)},
            "undrawn": unbuilt(gazetteer_folder(), datasets),
            "updates_are_on": updates_are_on(),
            "problems": [*current_gazetteer().problems, *maps.failures()],
            "jobs": self.shown_jobs(),
        }
        return self.page(request, "gazetteer/overview", self.overview_title, context)

    def add(self, request: HttpRequest, dataset_id: str = "") -> HttpResponse:
        """Loads a new data set, or one that replaces the given one."""
        require(self.has_add_permission(request))
        title = "Load map data"
        old = None
        if dataset_id:
            require(self.has_delete_permission(request))
            old = _dataset(dataset_id)
            title = f"Replace {old.name}"
        form = LoadForm(old)
        if request.method == "POST":
            form = LoadForm(old, request.POST, request.FILES)
        if form.is_valid():
            try:
                form.request_load()
            except GazetteerError as error:
                form.add_error(None, str(error))
            else:
                return self._wake_workers_and_redirect()
        context = {"form": form, "old": old, "updates_are_on": updates_are_on()}
        return self.page(request, "gazetteer/add", title, context)

    def answer(self, request: HttpRequest, job_id: int) -> HttpResponse:
        require(self.has_add_permission(request))
        should_replace = "replace" in request.POST
        if should_replace:
            require(self.has_delete_permission(request))
        for load in Load.objects.filter(pk=job_id):
            loads.answer(load, should_replace)
        return self._wake_workers_and_redirect()

    def update(self, request: HttpRequest, dataset_id: str) -> HttpResponse:
        """Fetches a newer release now, or turns the monthly updates on or off."""
        require(self.has_add_permission(request) and self.has_delete_permission(request))
        dataset = _dataset(dataset_id)
        if dataset.origin is None:
            raise Http404("That data set was loaded from a file.")
        if "monthly" in request.POST:
            origin = replace(dataset.origin, is_automatic=request.POST["monthly"] == "on")
            dataset_store().set_origin(dataset.id, origin)
        else:
            loads.request_update(dataset)
        return self._wake_workers_and_redirect()

    def undo(self, request: HttpRequest, dataset_id: str) -> HttpResponse:
        require(self.has_add_permission(request) and self.has_delete_permission(request))
        dataset = _dataset(dataset_id)
        older = dataset_store().replaced_by(dataset)
        if not older:
            raise Http404("That data set has replaced nothing.")
        if request.method != "POST":
            context = {"dataset": dataset, "older": older}
            return self.page(request, "gazetteer/undo", "Undo the replacement?", context)
        loads.request_undo(dataset)
        return self._wake_workers_and_redirect()

    def dataset(self, request: HttpRequest, dataset_id: str) -> HttpResponse:
        require(self.may_view(request))
        dataset = _dataset(dataset_id)
        return self.page(request, "gazetteer/dataset", dataset.name, {"dataset": dataset})

    def remove(self, request: HttpRequest, dataset_id: str) -> HttpResponse:
        require(self.has_delete_permission(request))
        dataset = _dataset(dataset_id)
        if request.method != "POST":
            title = f"Remove {dataset.name}?"
            return self.page(request, "gazetteer/remove", title, {"dataset": dataset})
        try:
            dataset_store().remove(dataset.id)
            messages.success(request, f"Removed {dataset.name}.")
        except (GazetteerError, OSError) as error:
            messages.error(request, str(error))
        return self.to_overview()

    def try_addresses(self, request: HttpRequest) -> HttpResponse:
        require(self.may_view(request))
        form = TryAddressesForm(request.POST if request.method == "POST" else None)
        context: dict[str, Any] = {"form": form}
        if form.is_valid():
            found = find_addresses_in_text(form.cleaned_data["text"], current_gazetteer())
            context["found"] = [(format_address(each.address), each) for each in found]
        return self.page(request, "gazetteer/try", "Try addresses", context)

    def _wake_workers_and_redirect(self) -> HttpResponse:
        wake_workers(Load.KIND)
        return self.to_overview()


def _datasets() -> list[Dataset]:
    """Returns the data sets, damaged ones included, so that those can be replaced or removed."""
    try:
        return dataset_store().datasets()
    except DamagedIndexError:
        return []


def _dataset(dataset_id: str) -> Dataset:
    for dataset in _datasets():
        if dataset.id == dataset_id:
            return dataset
    raise Http404("That data set has been removed or replaced.")
