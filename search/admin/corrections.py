"""The admin's page for one place: hiding, splitting and joining it, and cancelling its values."""

from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gazetteer.names.formatting import format_address
from search.directory.hiding import hide_place, is_hidden, known_place
from search.directory.reports import waiting_reports
from search.models import Audience, CancelledValue, HiddenPlace, Ruling
from search.people.models import Post
from search.places import corrections
from search.places.place import Place
from search.places.trust import TrustLevel
from search.places.unlisted import unlisted_place
from search.places.visibility import place_by_id
from search.sources.registry import credit_for

RULING_PERMISSION = "search.add_ruling"
CANCEL_PERMISSION = "search.add_cancelledvalue"
_BUTTON_PERMISSIONS = {
    "hide": "search.add_hiddenplace",
    "show": "search.delete_hiddenplace",
    "cancel": CANCEL_PERMISSION,
}
FIELD_LABELS = {
    "phone": _("phone"),
    "url": _("website"),
    "opening_hours": _("opening hours"),
    "image": _("picture"),
    "logo": _("logo"),
    "closed": _("closed for good"),
}
TRUST_LABELS = {
    TrustLevel.OPERATOR: _("the operator’s"),
    TrustLevel.OWNER: _("the owner’s"),
    TrustLevel.DATASET: _("a data set’s"),
    TrustLevel.FIRST_SITE: _("unconfirmed"),
    TrustLevel.UNTRUSTED: _("a stranger’s"),
}


def correct_place(request: HttpRequest, place_id: str) -> HttpResponse:
    if not request.user.has_perm("directory.view_foundplace"):
        raise PermissionDenied
    place = known_place(place_id)
    if place is None:
        return _instead_of_place(request, place_id)
    if request.method == "POST":
        _apply_correction(request, place)
        return redirect(request.path)
    values = []
    for field, value in corrections.shown_values(place).items():
        values.append((field, FIELD_LABELS.get(field, field), value))
    listings = []
    for listing in place.listings:
        trust = TRUST_LABELS[place.trust_level(listing)]
        listings.append((listing, credit_for(listing), format_address(listing.address), trust))
    context = admin.site.each_context(request) | {
        "title": place.name,
        "place": place,
        "values": values,
        "listings": listings,
        "is_shown": place_by_id(place.id) is not None,
        "is_hidden": is_hidden(place.id),
        "correction_url": correction_url(place),
        "may_rule": request.user.has_perm(RULING_PERMISSION),
        "may_cancel": request.user.has_perm(CANCEL_PERMISSION),
    }
    return TemplateResponse(request, "admin/directory/foundplace/correct.html", context)


def _instead_of_place(request: HttpRequest, place_id: str) -> HttpResponse:
    """Lead to the page that the admin has for a post, or say that no source has the place now."""
    if not (place_id.isascii() and place_id.isalnum()):
        raise Http404
    post = Post.objects.filter(id=place_id).first()
    if post:
        report = waiting_reports().filter(place_id=place_id).first()
        if report:
            return redirect("admin:directory_report_change", report.pk)
        if post.audience != Audience.PUBLIC:
            raise Http404
        return redirect("admin:people_post_change", place_id)
    if is_hidden(place_id) or unlisted_place(place_id):
        messages.info(request, _("No source lists this place now."))
        return redirect("admin:directory_foundplace_changelist")
    raise Http404


def correction_url(place: Place) -> str:
    """Return the URL of the form in which the directory corrects the place."""
    return f"{reverse('admin:directory_service_add')}?place={place.id}"


def join(request: HttpRequest, places: list[Place]) -> None:
    if 2 <= len(places) <= corrections.MAX_RULED_LISTINGS:
        corrections.join_places(places)
        messages.success(request, _("They are now one place."))
    else:
        message = _("Choose from 2 to %(count)d places to join.")
        messages.error(request, message % {"count": corrections.MAX_RULED_LISTINGS})


def split(request: HttpRequest, places: list[Place], keys: set[str]) -> None:
    if sum(corrections.part_place(place, keys) for place in places):
        messages.success(request, _("They are now apart."))
    else:
        messages.error(request, _("Choose an entry of a place that has several."))


def _apply_correction(request: HttpRequest, place: Place) -> None:
    data = request.POST
    permission = RULING_PERMISSION
    for button, needed in _BUTTON_PERMISSIONS.items():
        if button in data:
            permission = needed
            break
    if not request.user.has_perm(permission):
        raise PermissionDenied
    if "hide" in data:
        hide_place(place.id, place.name)
    elif "show" in data:
        HiddenPlace.objects.filter(place_id=place.id).delete()
    elif "cancel" in data:
        field, value = data["cancel"], data.get("value", "")
        # The form includes the value, so that sending it twice does not cancel the next value too.
        if corrections.shown_values(place).get(field) == value:
            corrections.cancel_value(place, field, value)
            messages.success(request, _("That value is no longer shown."))
    elif "other" in data:
        other = known_place(_parse_place_id(data["other"]))
        places = [place]
        if other and other.id != place.id:
            places.append(other)
        join(request, places)
    else:
        split(request, [place], set(data.getlist("leaving")))


def _parse_place_id(text: str) -> str:
    """Return the place id in a text that is either an id or the URL of a place's page."""
    try:
        return urlsplit(text.strip()).path.rstrip("/").rpartition("/")[2]
    except ValueError:
        return ""


class _CorrectionAdminMixin:
    """A mixin for lists of corrections, which are made elsewhere and undone by deleting."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Ruling)
class RulingAdmin(_CorrectionAdminMixin, admin.ModelAdmin[Ruling]):
    list_display = fields = ("names", "same", "made_at")
    search_fields = ["names", "=first", "=second"]
    ordering = ["-made_at"]

    def delete_model(self, request: HttpRequest, obj: Ruling) -> None:
        corrections.undo_rulings([obj])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Ruling]) -> None:
        corrections.undo_rulings(queryset)


@admin.register(CancelledValue)
class CancelledValueAdmin(_CorrectionAdminMixin, admin.ModelAdmin[CancelledValue]):
    list_display = fields = ("name", "field", "value", "cancelled_at")
    search_fields = ["name", "value", "=place_id"]
    ordering = ["-cancelled_at"]
