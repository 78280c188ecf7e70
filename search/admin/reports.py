"""The queue of reports."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from search.admin.places import ActsOnPlaces, post_label
from search.directory.hiding import hide_place, listings_under, places_with
from search.directory.models import Report
from search.directory.services import promote
from search.models import Audience
from search.people.models import Post
from search.people.photo_files import photo_path
from search.places.visibility import place_by_id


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
    list_display = ["place", "whereabouts", "reason", "note", "created_at"]
    list_display_links = None
    list_filter = [QueueFilter, "reason"]
    search_fields = ["name", "note"]
    fields = readonly_fields = ("place", "whereabouts", "reason", "note", "status", "created_at")
    actions = ["correct", "hide", "dismiss"]
    list_per_page = 50

    class Media:
        css = {"all": ["directory/admin.css"]}

    def get_urls(self) -> list[URLPattern]:
        photo = self.admin_site.admin_view(self.photo)
        ours = path("<int:report_id>/photo.jpg", photo, name="directory_report_photo")
        return [ours, *super().get_urls()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: Report | None = None) -> Any:
        return ("content", *self.fields) if obj and _disclosed_post(obj) else self.fields

    def get_readonly_fields(self, request: HttpRequest, obj: Report | None = None) -> Any:
        return self.get_fields(request, obj)

    def photo(self, request: HttpRequest, report_id: int) -> FileResponse:
        post = _disclosed_post(get_object_or_404(Report, pk=report_id))
        if not (self.has_view_permission(request) and post and photo_path(post.id).exists()):
            raise Http404
        return FileResponse(photo_path(post.id).open("rb"), content_type="image/jpeg")

    @admin.display(description=_("place"), ordering="name")
    def place(self, report: Report) -> str:
        if post := Post.objects.filter(id=report.place_id).first():
            name, link = (
                post_label(post),
                reverse("admin:directory_report_change", args=[report.pk]),
            )
        elif place_by_id(report.place_id):
            name, link = report.name, reverse("ui:place", args=[report.place_id])
        else:
            return report.name
        return format_html('<a href="{}">{}</a>', link, name)

    @admin.display(description=_("address"))
    def whereabouts(self, report: Report) -> str:
        if post := _disclosed_post(report):
            return post.place
        places = places_with(listings_under(report.place_id))
        return places[0].address_text if places else ""

    @admin.display(description=_("post"))
    def content(self, report: Report) -> str:
        post = Post.objects.get(id=report.place_id)
        link = reverse("admin:directory_report_photo", args=[report.pk])
        photo = format_html('<br><img class="reported-photo" src="{}" alt="">', link)
        return format_html("{}{}", post.description, photo if post.has_photo else "")

    @admin.action(description=_("Correct the place in the directory"), permissions=["promote"])
    def correct(self, request: HttpRequest, chosen: QuerySet[Report]) -> HttpResponse | None:
        """Its form shows the reports, and saving closes those that the change answers."""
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
            hide_place(reported_id, name)
        message = _("Now hidden: %(count)d.") % {"count": len(names)}
        self.message_user(request, message, messages.SUCCESS)

    @admin.action(description=_("Dismiss"), permissions=["change"])
    def dismiss(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        count = chosen.update(status=Report.Status.DISMISSED)
        self.message_user(request, _("Dismissed: %(count)d.") % {"count": count}, messages.SUCCESS)


def _disclosed_post(report: Report) -> Post | None:
    """One who may see a post shows it to the operator by reporting it, until that is dismissed."""
    audiences = [Audience.PUBLIC]
    if report.status != Report.Status.DISMISSED:
        audiences.append(Audience.FOLLOWERS)
    return Post.objects.filter(id=report.place_id, audience__in=audiences).first()
