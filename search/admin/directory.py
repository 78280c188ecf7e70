"""The admin's pages for the services of the directory."""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from gazetteer.lookup import Precision
from gazetteer.names.formatting import format_address
from search.admin.directory_import import confirm_import, import_file, undo_import
from search.admin.places import PlacePermissionsMixin
from search.directory.exporting import export_services
from search.directory.forms import ADDRESS_FIELDS, ServiceForm
from search.directory.hiding import hide_place, hiding_rows
from search.directory.importing import last_import
from search.directory.matching import exact_key
from search.directory.models import Report, Service
from search.directory.normalising import osm_hours
from search.directory.reports import FIELDS_BY_REASON, reports_about, resolved_by_change
from search.people.drafts import take_draft


class NewServiceForm(ServiceForm):
    """Refuses a service that is there already, as when the form is sent twice."""

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        for other in Service.objects.filter(name__iexact=data["name"]):
            if exact_key(other) == exact_key(Service(**data)):
                message = _("This service is in the directory already")
                raise ValidationError(format_html('<a href="../{}/">{}</a>.', other.id, message))
        return data


class HiddenFilter(admin.SimpleListFilter):
    title, parameter_name = _("status"), "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("shown", _("Shown")), ("hidden", _("Hidden"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return queryset.filter(is_hidden=self.value() == "hidden")


@admin.register(Service)
class ServiceAdmin(PlacePermissionsMixin, admin.ModelAdmin[Service]):
    form = ServiceForm
    fieldsets = [
        (None, {"fields": ["name", "kinds", "description"]}),
        (_("Where"), {"fields": [*ADDRESS_FIELDS, "lat", "lon", "precision"]}),
        (_("Details"), {"fields": ["phone", "opening_hours", "url", "image"]}),
    ]
    readonly_fields = ["precision"]
    list_display = ["name", "state", "address_text", "kinds", "precision", "updated"]
    list_filter = [HiddenFilter, "precision"]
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
        is_hidden = Exists(hiding_rows(OuterRef(OuterRef("id"))))
        return super().get_queryset(request).annotate(is_hidden=is_hidden)

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **options: Any) -> Any:
        options["form"] = ServiceForm if obj else NewServiceForm
        return super().get_form(request, obj, *args, **options)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"last_import": last_import()})

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        draft, service = take_draft(request), context["original"]
        context["adminform"].form.initial |= draft
        context |= {"is_draft": bool(draft), "is_hidden": service and service.is_hidden}
        if service and request.user.has_perm("directory.view_report"):
            reports = reports_about(service.id)
            context["reports"] = [(report, report.reason in FIELDS_BY_REASON) for report in reports]
        return super().render_change_form(request, context, *args, **options)

    def view_on_site(self, service: Any) -> str:
        return "" if service.is_hidden else str(service.get_absolute_url())

    def save_model(self, request: HttpRequest, obj: Service, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        for warning in _warnings_about(obj):
            self.message_user(request, warning, messages.WARNING)
        if change:
            self._close_resolved_reports(request, obj, _changed_fields(obj, form.initial))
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
        return str(_("Shown"))

    @admin.display(description=_("address"), ordering="city")
    def address_text(self, service: Service) -> str:
        return format_address(service.address)


def _changed_fields(service: Service, initial: dict[str, Any]) -> list[str]:
    """Return the fields that differ from their initial values by more than white space.

    The form's `changed_data` will not do, because browsers rewrite line breaks in unedited text.
    """
    changed = []
    for name, old_value in initial.items():
        if str(getattr(service, name)).split() != str(old_value).split():
            changed.append(name)
    return changed


def _warnings_about(service: Service) -> Iterator[str]:
    if service.precision != Precision.HOUSE:
        yield str(_("The house is not in the map data. For an exact pin, give its coordinates."))
    if service.opening_hours and not osm_hours(service.opening_hours):
        yield str(_("The hours were not understood. They are shown as text."))
    if hiding_rows(service.id).exists():
        yield str(
            _("This service is hidden. To show it again, choose that in the list of services.")
        )
