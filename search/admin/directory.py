"""The admin's pages for the services of the directory."""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from gazetteer.lookup import Precision
from gazetteer.names.formatting import format_address
from search.admin.directory_import import confirm_import, import_file, undo_import
from search.admin.places import PlacePermissionsMixin
from search.admin.service_forms import AdminServiceForm
from search.directory.exporting import export_services
from search.directory.forms import ADDRESS_FIELDS
from search.directory.hiding import hide_place, hiding_rows, is_hidden, known_place
from search.directory.importing import last_import
from search.directory.models import Report, Service
from search.directory.normalising import osm_hours
from search.directory.reports import FIELDS_BY_REASON, reports_about, resolved_by_change
from search.directory.services import cancel_repeated, save_service, service_of
from search.models import Listing
from search.people.drafts import take_draft
from search.places.place import Place
from search.places.visibility import place_by_id

COPY_REMARK = _(
    "This was copied from a reported place and never saved, so it overrules no other source."
    " Save it to confirm it, or delete it."
)


class StatusFilter(admin.SimpleListFilter):
    title, parameter_name = _("status"), "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("shown", _("Shown")), ("hidden", _("Hidden")), ("copy", _("Never saved"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        if self.value() == "copy":
            return queryset.filter(is_copy=True)
        return queryset.filter(is_hidden=self.value() == "hidden")


@admin.register(Service)
class ServiceAdmin(PlacePermissionsMixin, admin.ModelAdmin[Service]):
    form = AdminServiceForm
    fieldsets = [
        (None, {"fields": ["name", "kinds", "description"]}),
        (_("Where"), {"fields": [*ADDRESS_FIELDS, "lat", "lon", "precision"]}),
        (_("Details"), {"fields": ["phone", "opening_hours", "url", "image"]}),
    ]
    readonly_fields = ["precision"]
    list_display = ["name", "state", "address_text", "kinds", "precision", "updated"]
    list_filter = [StatusFilter, "precision"]
    search_fields = ["name", "kinds", "street", "housenumber", "postcode", "city", "=id"]
    actions = ["hide", "show", "export"]

    def get_urls(self) -> list[URLPattern]:
        routes = {
            "import": ("import/", self._require_import_permission(import_file)),
            "confirm": (
                "import/<int:proposal_id>/",
                self._require_import_permission(confirm_import),
            ),
            "undo": ("import/<int:import_id>/undo/", self._require_import_permission(undo_import)),
            "export": ("export/", self.export_all),
        }
        urls = []
        for name, (route, view) in routes.items():
            admin_view = self.admin_site.admin_view(view)
            urls.append(path(route, admin_view, name=f"directory_service_{name}"))
        return [*urls, *super().get_urls()]

    def _require_import_permission(
        self, view: Callable[..., HttpResponse]
    ) -> Callable[..., HttpResponse]:
        def guarded(request: HttpRequest, **ids: int) -> HttpResponse:
            if not self.has_promote_permission(request):
                raise PermissionDenied
            return view(request, **ids)

        return guarded

    def has_show_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("search.delete_hiddenplace")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Service]:
        hiding = hiding_rows(OuterRef(OuterRef("id")))
        own_place = Listing.objects.filter(key=OuterRef(OuterRef("id"))).values("place_id")
        closings = Listing.objects.filter(place_id__in=own_place, closed=True)
        services = super().get_queryset(request)
        return services.annotate(is_hidden=Exists(hiding), has_closing=Exists(closings))

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **options: Any) -> Any:
        place = None if obj else _corrected_place(request)
        options["form"] = type("Form", (AdminServiceForm,), {"place": place})
        return super().get_form(request, obj, *args, **options)

    def add_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        """With ?place=ID, the new service corrects that place, unless it has one by now."""
        place = _corrected_place(request)
        if place is None:
            return super().add_view(request, *args, **options)
        service = service_of(place)
        if service and request.method == "GET":
            return redirect("admin:directory_service_change", service.id)
        context = {"title": _("Correct the place in the directory"), "subtitle": place.name}
        return super().add_view(request, extra_context=context)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"last_import": last_import()})

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        draft, service, form = take_draft(request), context["original"], context["adminform"].form
        form.initial |= draft
        context["is_draft"] = bool(draft)
        place_id = service.id if service else form.instance.place_id
        if place_id:
            context["place_id"] = place_id
            context["is_hidden"] = is_hidden(place_id)
            context["copy_remark"] = service and service.is_copy and COPY_REMARK
        if place_id and request.user.has_perm("directory.view_report"):
            reports = reports_about(place_id)
            context["reports"] = [(report, report.reason in FIELDS_BY_REASON) for report in reports]
        return super().render_change_form(request, context, *args, **options)

    def view_on_site(self, service: Any) -> str:
        return "" if service.is_hidden else str(service.get_absolute_url())

    def save_model(self, request: HttpRequest, obj: Service, form: Any, change: bool) -> None:
        save_service(obj)
        warnings = list(_warnings_about(obj))
        if form.has_lost_postcode():
            warnings.append(str(_("The postcode was the old address’s, and has been removed.")))
        for warning in warnings:
            self.message_user(request, warning, messages.WARNING)
        if cancel_repeated(obj, form.removed_values()):
            self.message_user(request, _("That value is no longer shown."))
        if change or obj.place_id:
            self._close_resolved_reports(request, obj, form.edited_fields())
        open_count = reports_about(obj.id).count()
        if open_count:
            message = _("Reports of this place that still wait: %(count)d.") % {"count": open_count}
            self.message_user(request, message, messages.WARNING)

    def _close_resolved_reports(
        self, request: HttpRequest, service: Service, changed: list[str]
    ) -> None:
        """Close the reports that the edit resolves, except those that the operator keeps open."""
        resolved = resolved_by_change(reports_about(service.id), changed)
        kept_open = request.POST.getlist("still_waiting")
        ids = [report.pk for report in resolved if str(report.pk) not in kept_open]
        count = resolved.filter(pk__in=ids).update(status=Report.Status.CORRECTED)
        if count:
            self.message_user(request, _("Reports closed: %(count)d.") % {"count": count})

    def export_all(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return self.export(request, Service.objects.all())

    @admin.action(description=_("Export CSV"), permissions=["view"])
    def export(self, request: HttpRequest, chosen: QuerySet[Service]) -> HttpResponse:
        headers = {"Content-Disposition": 'attachment; filename="mopsi-directory.csv"'}
        return HttpResponse(export_services(chosen), "text/csv; charset=utf-8", headers=headers)

    @admin.action(description=_("Hide"), permissions=["hide"])
    def hide(self, request: HttpRequest, chosen: QuerySet[Service]) -> None:
        for service in chosen:
            hide_place(service.id, service.name)
        message = _("Now hidden: %(count)d.") % {"count": len(chosen)}
        self.message_user(request, message, messages.SUCCESS)

    @admin.action(description=_("Show again"), permissions=["show"])
    def show(self, request: HttpRequest, chosen: QuerySet[Service]) -> None:
        count = sum(hiding_rows(service.id).delete()[0] for service in chosen)
        self.message_user(
            request, _("Shown again: %(count)d.") % {"count": count}, messages.SUCCESS
        )

    @admin.display(description=_("status"), ordering="is_hidden")
    def state(self, service: Any) -> str:
        if service.is_hidden:
            return format_html("<strong>{}</strong>", _("Hidden"))
        if service.has_closing:
            return str(_("A source says that it has closed"))
        if service.is_copy:
            return str(_("Never saved"))
        return str(_("Shown"))

    @admin.display(description=_("address"), ordering="city")
    def address_text(self, service: Service) -> str:
        return format_address(service.address)


def _corrected_place(request: HttpRequest) -> Place | None:
    if "place" not in request.GET:
        return None
    place = known_place(request.GET["place"])
    if place is None:
        raise Http404
    return place_by_id(place.id) or place


def _warnings_about(service: Service) -> Iterator[str]:
    if service.precision != Precision.HOUSE:
        yield str(_("The house is not in the map data. For an exact pin, give its coordinates."))
    if service.opening_hours and not osm_hours(service.opening_hours):
        yield str(_("The hours were not understood. They are shown as text."))
    if hiding_rows(service.id).exists():
        yield str(
            _("This service is hidden. To show it again, choose that in the list of services.")
        )
