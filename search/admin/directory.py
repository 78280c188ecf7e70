"""The operator's services, with their spreadsheets, and the queue of reports."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from gazetteer.lookup import Precision
from gazetteer.names.formatting import format_address
from search.admin.places import ActsOnPlaces
from search.directory.exporting import export_services
from search.directory.forms import ADDRESS_FIELDS, ServiceForm
from search.directory.hiding import close_reports, hide_place, listings_under, places_with
from search.directory.importing import DirectoryFileError, import_services
from search.directory.models import Report, Service
from search.directory.normalising import osm_hours
from search.directory.services import promote
from search.places.visibility import place_by_id


class ImportForm(forms.Form):
    file = forms.FileField(label=_("CSV file"))


@admin.register(Service)
class ServiceAdmin(ActsOnPlaces, admin.ModelAdmin[Service]):
    form = ServiceForm
    fieldsets = [
        (None, {"fields": ["name", "kinds", "description"]}),
        (_("Where"), {"fields": [*ADDRESS_FIELDS, "lat", "lon", "precision"]}),
        (_("Details"), {"fields": ["phone", "opening_hours", "url", "image"]}),
    ]
    readonly_fields = ["precision"]
    list_display = ["name", "whereabouts", "kinds", "precision", "updated"]
    list_filter = ["precision"]
    search_fields = ["name", "kinds", "street", "city"]
    actions = ["export"]

    def get_urls(self) -> list[URLPattern]:
        routes = {"import": self.import_file, "export": self.export_all}
        ours = [
            path(f"{name}/", self.admin_site.admin_view(view), name=f"directory_service_{name}")
            for name, view in routes.items()
        ]
        return [*ours, *super().get_urls()]

    def view_on_site(self, service: Service) -> str:
        return service.get_absolute_url()

    def save_model(self, request: HttpRequest, obj: Service, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        for warning in _warnings_about(obj):
            self.message_user(request, warning, messages.WARNING)
        if change and form.has_changed() and (place := place_by_id(obj.id)):
            close_reports(place.id, Report.Status.CORRECTED)

    def import_file(self, request: HttpRequest) -> HttpResponse:
        if not self.has_promote_permission(request):
            raise PermissionDenied
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        problems: tuple[str, ...] = ()
        if form.is_valid():
            try:
                imported = import_services(form.cleaned_data["file"].file)
            except DirectoryFileError as error:
                problems = error.problems
            else:
                self.message_user(request, str(imported), messages.SUCCESS)
                for warning in imported.warnings:
                    self.message_user(request, warning, messages.WARNING)
                return redirect("admin:directory_service_changelist")
        context = self.admin_site.each_context(request) | {"title": _("Import CSV")}
        context |= {"form": form, "problems": problems, "opts": self.opts}
        return render(request, "admin/directory/service/import.html", context)

    def export_all(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return self.export(request, Service.objects.all())

    @admin.action(description=_("Export CSV"), permissions=["view"])
    def export(self, request: HttpRequest, chosen: QuerySet[Service]) -> HttpResponse:
        headers = {"Content-Disposition": 'attachment; filename="mopsi-directory.csv"'}
        return HttpResponse(export_services(chosen), "text/csv; charset=utf-8", headers=headers)

    @admin.display(description=_("address"), ordering="city")
    def whereabouts(self, service: Service) -> str:
        return format_address(service.address)


def _warnings_about(service: Service) -> Iterator[str]:
    if service.precision != Precision.HOUSE:
        yield str(_("The house is not in the map data. For an exact pin, give its coordinates."))
    if service.opening_hours and not osm_hours(service.opening_hours):
        yield str(_("The hours were not understood. They are shown as text."))
    if place_by_id(service.id) is None:
        yield str(_("This place is hidden. Delete it from the hidden places to show it."))


class QueueFilter(admin.SimpleListFilter):
    """The open reports, unless others are asked for."""

    title, parameter_name = _("status"), "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(Report.Status.choices)

    def value(self) -> str:
        return super().value() or Report.Status.OPEN

    def choices(self, changelist: Any) -> Iterator[Any]:
        _all, *statuses = super().choices(changelist)
        return iter(statuses)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(status=self.value())


@admin.register(Report)
class ReportAdmin(ActsOnPlaces, admin.ModelAdmin[Report]):
    list_display = ["place", "reason", "note", "created_at"]
    list_display_links = None
    list_filter = [QueueFilter, "reason"]
    search_fields = ["name", "note"]
    fields = readonly_fields = ("place", "reason", "note", "status", "created_at")
    actions = ["correct", "hide", "dismiss"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(description=_("place"), ordering="name")
    def place(self, report: Report) -> str:
        name = report.name or _("Photo post")
        if report.status == Report.Status.HIDDEN:
            return str(name)
        link = reverse("ui:place", args=[report.place_id])
        return format_html('<a href="{}">{}</a>', link, name)

    @admin.action(description=_("Correct the place in the directory"), permissions=["promote"])
    def correct(self, request: HttpRequest, chosen: QuerySet[Report]) -> HttpResponse | None:
        """Its reports close when the correction is saved."""
        ids = set(chosen.values_list("place_id", flat=True))
        places = places_with(listings_under(ids.pop())) if len(ids) == 1 else []
        if places and not places[0].is_post:
            return redirect("admin:directory_service_change", promote(places[0]).id)
        message = _("Choose the reports of one place that is still known, and is not a post.")
        self.message_user(request, message, messages.WARNING)
        return None

    @admin.action(description=_("Hide the place for good"), permissions=["hide"])
    def hide(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        names = dict(chosen.values_list("place_id", "name"))
        for reported_id, name in names.items():
            present_id = listings_under(reported_id).values_list("place_id", flat=True).first()
            hide_place(present_id or reported_id, name)
        message = _("Now hidden: %(count)d.") % {"count": len(names)}
        self.message_user(request, message, messages.SUCCESS)

    @admin.action(description=_("Dismiss"), permissions=["change"])
    def dismiss(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        count = chosen.update(status=Report.Status.DISMISSED)
        self.message_user(request, _("Dismissed: %(count)d.") % {"count": count}, messages.SUCCESS)
