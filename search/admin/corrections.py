"""One place with all that is said of it, where the operator parts, joins and cancels."""

from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from gazetteer.names.formatting import format_address
from search.directory.hiding import listings_under, places_with
from search.models import CancelledValue, Ruling
from search.places import corrections
from search.places.place import Place
from search.places.trust import TrustLevel
from search.sources.registry import credit_for

RULE, CANCEL = "search.add_ruling", "search.add_cancelledvalue"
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
    if (place := _place(place_id)) is None:
        raise Http404
    if request.method == "POST":
        _act(request, place)
        return redirect(request.path)
    context = admin.site.each_context(request) | {
        "title": place.name,
        "place": place,
        "values": [
            (field, FIELD_LABELS.get(field, field), value)
            for field, value in corrections.shown_values(place).items()
        ],
        "listings": [
            (
                one,
                credit_for(one),
                format_address(one.address),
                TRUST_LABELS[place.trust_level(one)],
            )
            for one in place.listings
        ],
        "may_rule": request.user.has_perm(RULE),
        "may_cancel": request.user.has_perm(CANCEL),
    }
    return TemplateResponse(request, "admin/directory/foundplace/correct.html", context)


def join(request: HttpRequest, places: list[Place]) -> None:
    if 2 <= len(places) <= corrections.MAX_RULED_LISTINGS:
        corrections.join_places(places)
        messages.success(request, _("They are now one place."))
    else:
        message = _("Choose from 2 to %(count)d places to join.")
        messages.error(request, message % {"count": corrections.MAX_RULED_LISTINGS})


def part(request: HttpRequest, places: list[Place], keys: set[str]) -> None:
    if sum(corrections.part_place(place, keys) for place in places):
        messages.success(request, _("They are now apart."))
    else:
        messages.error(request, _("Choose an entry of a place that has several."))


def _act(request: HttpRequest, place: Place) -> None:
    given = request.POST
    if not request.user.has_perm(CANCEL if "cancel" in given else RULE):
        raise PermissionDenied
    if "cancel" in given:
        field, value = given["cancel"], given.get("value", "")
        # The value comes along, so that a form that is sent twice does not cancel the next one.
        if corrections.shown_values(place).get(field) == value:
            corrections.cancel_value(place, field, value)
            messages.success(request, _("That value is no longer shown."))
    elif "other" in given:
        other = _place(_id_in(given["other"]))
        join(request, [place, other] if other and other.id != place.id else [place])
    else:
        part(request, [place], set(given.getlist("leaving")))


def _place(place_id: str) -> Place | None:
    found = places_with(listings_under(place_id)) if place_id.isalnum() else []
    return next((place for place in found if not place.is_post), None)


def _id_in(text: str) -> str:
    """An id, or the address of a place's page."""
    try:
        return urlsplit(text.strip()).path.rstrip("/").rpartition("/")[2]
    except ValueError:
        return ""


class _Correction:
    """Made on a place's screen. Deleting one takes it back."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Ruling)
class RulingAdmin(_Correction, admin.ModelAdmin[Ruling]):
    list_display = fields = ("names", "same", "made_at")
    search_fields = ["names", "=first", "=second"]
    ordering = ["-made_at"]

    def delete_model(self, request: HttpRequest, obj: Ruling) -> None:
        corrections.undo_rulings([obj])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Ruling]) -> None:
        corrections.undo_rulings(queryset)


@admin.register(CancelledValue)
class CancelledValueAdmin(_Correction, admin.ModelAdmin[CancelledValue]):
    list_display = fields = ("name", "field", "value", "cancelled_at")
    search_fields = ["name", "value", "=place_id"]
    ordering = ["-cancelled_at"]
