"""The admin's queue of users' reports."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from search.admin.corrections import correction_url
from search.admin.places import PlacePermissionsMixin, post_label
from search.directory.hiding import hide_place, is_hidden, known_place, listings_under, places_with
from search.directory.models import POST_REASONS, Report
from search.models import Audience
from search.people.models import Post
from search.people.photo_files import photo_path
from search.places.ids import latest_ids
from search.places.visibility import place_by_id


class QueueFilter(admin.SimpleListFilter):
    """Shows the open reports, unless another status is chosen."""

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
class ReportAdmin(PlacePermissionsMixin, admin.ModelAdmin[Report]):
    list_display = ["place", "address_text", "reason_text", "note", "created_at"]
    list_display_links = ["reason_text"]
    list_filter = [QueueFilter, "reason"]
    search_fields = ["name", "note"]
    fields = ("place", "address_text", "reason_text", "note", "status", "created_at")
    actions = ["correct", "hide", "dismiss"]
    list_per_page = 50

    def get_urls(self) -> list[URLPattern]:
        photo = self.admin_site.admin_view(self.photo)
        photo_route = path("<int:report_id>/photo.jpg", photo, name="directory_report_photo")
        return [photo_route, *super().get_urls()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        """Offer the list's actions, since a report has nothing to save."""
        report = context["original"]
        offered = set(self.get_actions(request))
        is_post = Post.objects.filter(id=report.place_id).exists()
        if not known_place(report.place_id):
            offered.discard("correct")
        if is_hidden(report.place_id):
            offered.discard("hide")
        if report.status != Report.Status.OPEN:
            offered.discard("dismiss")
        context |= {"offered": offered, "is_post": is_post, "title": _("report").capitalize()}
        return super().render_change_form(request, context, *args, **options)

    def get_fields(self, request: HttpRequest, obj: Report | None = None) -> Any:
        if obj and _disclosed_post(obj):
            return ("content", *self.fields)
        return self.fields

    def get_readonly_fields(self, request: HttpRequest, obj: Report | None = None) -> Any:
        return self.get_fields(request, obj)

    def photo(self, request: HttpRequest, report_id: int) -> FileResponse:
        post = _disclosed_post(get_object_or_404(Report, pk=report_id))
        if not (self.has_view_permission(request) and post and photo_path(post.id).exists()):
            raise Http404
        return FileResponse(photo_path(post.id).open("rb"), content_type="image/jpeg")

    @admin.display(description=_("place"), ordering="name")
    def place(self, report: Report) -> str:
        post = Post.objects.filter(id=report.place_id).first()
        if post:
            name = post_label(post)
            link = reverse("admin:directory_report_change", args=[report.pk])
        elif place_by_id(report.place_id):
            name, link = report.name, reverse("ui:place", args=[report.place_id])
        elif known_place(report.place_id):
            name, link = report.name, reverse("admin:correct_place", args=[report.place_id])
        else:
            return report.name
        return format_html('<a href="{}">{}</a>', link, name)

    @admin.display(description=_("reason"), ordering="reason")
    def reason_text(self, report: Report) -> str:
        if Post.objects.filter(id=report.place_id).exists() and report.reason in POST_REASONS:
            return str(POST_REASONS[report.reason])
        return report.get_reason_display()

    @admin.display(description=_("address"))
    def address_text(self, report: Report) -> str:
        post = _disclosed_post(report)
        if post:
            return post.place
        places = places_with(listings_under(report.place_id))
        return places[0].address_text if places else ""

    @admin.display(description=_("post"))
    def content(self, report: Report) -> str:
        post = Post.objects.get(id=report.place_id)
        if not post.has_photo:
            return format_html("{}", post.description)
        link = reverse("admin:directory_report_photo", args=[report.pk])
        return format_html(
            '{}<br><img class="reported-photo" src="{}" alt="">', post.description, link
        )

    @admin.action(description=_("Correct the place in the directory"), permissions=["promote"])
    def correct(self, request: HttpRequest, chosen: QuerySet[Report]) -> HttpResponse | None:
        """Open the service's form, which shows the reports. Nothing is stored until it is saved."""
        ids = set(latest_ids(chosen.values_list("place_id", flat=True)).values())
        if len(ids) == 1:
            place = known_place(ids.pop())
            if place:
                return redirect(correction_url(place))
        message = _("Choose the reports of one place that is still known, and is not a post.")
        self.message_user(request, message, messages.WARNING)
        return None

    @admin.action(description=_("Hide for good"), permissions=["hide"])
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
    """Return the reported post, if the operator may see it.

    A follower's report discloses a post for followers until the report is dismissed.
    """
    audiences = [Audience.PUBLIC]
    if report.status != Report.Status.DISMISSED:
        audiences.append(Audience.FOLLOWERS)
    return Post.objects.filter(id=report.place_id, audience__in=audiences).first()
