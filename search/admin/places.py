"""The admin's lists of found places, hidden places and hidden sites."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from extractors.html.urls import web_url
from gazetteer.current import current_gazetteer
from gazetteer.names.formatting import format_address
from search.admin import corrections
from search.directory.hiding import hide_place, hide_sites, known_place, parse_site, places_with
from search.directory.models import FoundPlace
from search.directory.services import promote
from search.models import Audience, HiddenPlace, HiddenSite, Listing, SourceName
from search.people.models import Post
from search.sources.registry import credit_for
from search.sources.web.listings import WEB

MAX_SELECTED_ROWS = 1000
"""Without a limit, one click could select every row of a country's map."""


def post_label(post: Post) -> str:
    """Return a label for a post, which includes its title only if the post is public."""
    label = str(_("Post by %(name)s") % {"name": post.owner})
    if post.audience == Audience.PUBLIC:
        return f"{label}: {post.title}"
    audience = _("followers only") if post.audience == Audience.FOLLOWERS else _("private")
    return f"{label} ({audience})"


class PlacePermissionsMixin:
    """A mixin with the permissions for the actions that make services and hide places."""

    def has_promote_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["directory.add_service", "directory.change_service"])

    def has_hide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("search.add_hiddenplace")

    def has_hide_site_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("search.add_hiddensite")


class SourceFilter(admin.SimpleListFilter):
    title, parameter_name = _("source"), "source"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        credits = {}
        for dataset in current_gazetteer().datasets:
            listing = Listing.objects.filter(dataset=dataset.id).first()
            if listing:
                credits[listing.source] = credit_for(listing)
        return [(WEB.name, WEB.credit), *credits.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return queryset.filter(source=self.value())


@admin.register(FoundPlace)
class FoundPlaceAdmin(PlacePermissionsMixin, admin.ModelAdmin[FoundPlace]):
    """Lists each web page and map entry. An action on a row applies to its whole place."""

    list_display = ["place", "address_text", "found_on", "state", "correct"]
    list_display_links = None
    list_filter = [SourceFilter]
    search_fields = ["name", "street", "city", "site", "=place_id"]
    search_help_text = _("Search by name, street, town, site or id.")
    ordering = ["-id"]
    show_full_result_count = False
    actions = ["add_to_directory", "hide", "hide_site", "join", "part"]
    fields = ["name", "address_text", "found_on", "phone", "opening_hours", "passages"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[FoundPlace]:
        same_place = {"place_id": OuterRef("place_id")}
        found = (
            super()
            .get_queryset(request)
            .exclude(source__in=[SourceName.DIRECTORY, SourceName.POST])
        )
        return found.annotate(
            is_hidden=Exists(HiddenPlace.objects.filter(**same_place)),
            is_on_hidden_site=Exists(HiddenSite.objects.filter(site=OuterRef("site"))),
            is_promoted=Exists(Listing.objects.filter(source=SourceName.DIRECTORY, **same_place)),
        )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(corrections.correct_place)
        return [path("correct/<place_id>/", view, name="correct_place"), *super().get_urls()]

    def has_rule_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(corrections.RULING_PERMISSION)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Forbid deleting, because the place would only be found again."""
        return False

    def response_action(
        self, request: HttpRequest, queryset: QuerySet[Any], *args: Any, **kwargs: Any
    ) -> Any:
        if request.POST.get("select_across") == "1" and queryset[MAX_SELECTED_ROWS:].exists():
            message = _("Choose at most %(count)d at a time.") % {"count": MAX_SELECTED_ROWS}
            return self.message_user(request, message, messages.ERROR)
        return super().response_action(request, queryset, *args, **kwargs)

    @admin.display(description=_("place"), ordering="name")
    def place(self, found: Any) -> str:
        name = found.name or _("(no name)")
        if _is_hidden(found):
            return str(name)
        return format_html('<a href="{}">{}</a>', reverse("ui:place", args=[found.key]), name)

    @admin.display(description=_("address"), ordering="city")
    def address_text(self, found: FoundPlace) -> str:
        return format_address(found.address)

    @admin.display(description=_("source"))
    def found_on(self, found: FoundPlace) -> str:
        if found.source != SourceName.WEB:
            return credit_for(found)
        return format_html('<a href="{}" rel="noreferrer">{}</a>', web_url(found.page), found.site)

    @admin.display(description=_("status"))
    def state(self, found: Any) -> str:
        if _is_hidden(found):
            return str(_("Hidden"))
        if found.is_promoted:
            return str(_("In the directory"))
        return ""

    @admin.display(description="")
    def correct(self, found: FoundPlace) -> str:
        return _corrections_link(found.key)

    @admin.action(description=_("Join into one place"), permissions=["rule"])
    def join(self, request: HttpRequest, chosen: QuerySet[Any]) -> None:
        corrections.join(request, places_with(chosen))

    @admin.action(description=_("Part from the rest of the place"), permissions=["rule"])
    def part(self, request: HttpRequest, chosen: QuerySet[Any]) -> None:
        corrections.split(request, places_with(chosen), {found.key for found in chosen})

    @admin.action(description=_("Add to the directory"), permissions=["promote"])
    def add_to_directory(self, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
        services = [promote(place) for place in places_with(chosen)]
        message = _("Now in the directory: %(count)d.") % {"count": len(services)}
        self.message_user(request, message, messages.SUCCESS)
        if len(services) == 1:
            return redirect("admin:directory_service_change", services[0].id)
        return None

    @admin.action(description=_("Hide for good"), permissions=["hide"])
    def hide(self, request: HttpRequest, chosen: QuerySet[Any]) -> None:
        places = places_with(chosen)
        for place in places:
            hide_place(place.id, place.name)
        message = _("Now hidden: %(count)d.") % {"count": len(places)}
        self.message_user(request, message, messages.SUCCESS)

    @admin.action(description=_("Hide everything from the same site"), permissions=["hide_site"])
    def hide_site(self, request: HttpRequest, chosen: QuerySet[Any]) -> None:
        sites = hide_sites(chosen)
        if sites:
            message = _("Now hidden: %(sites)s.") % {"sites": ", ".join(sites)}
            self.message_user(request, message, messages.SUCCESS)
        else:
            self.message_user(request, _("None of these was found on the web."), messages.WARNING)


def _corrections_link(place_id: str) -> str:
    link = reverse("admin:correct_place", args=[place_id])
    return format_html('<a href="{}">{}</a>', link, _("Sources and corrections"))


def _is_hidden(found: Any) -> bool:
    return bool(found.is_hidden or (found.is_on_hidden_site and found.source == SourceName.WEB))


@admin.register(HiddenPlace)
class HiddenPlaceAdmin(admin.ModelAdmin[HiddenPlace]):
    """Deleting a row shows the place again."""

    list_display = fields = readonly_fields = (
        "place",
        "address_text",
        "place_id",
        "hidden_at",
        "correct",
    )
    list_display_links = ["place", "place_id"]
    search_fields = ["name", "=place_id"]
    ordering = ["-hidden_at"]

    @admin.display(description=_("place"), ordering="name")
    def place(self, hidden: HiddenPlace) -> str:
        post = Post.objects.filter(id=hidden.place_id).first()
        return post_label(post) if post else hidden.name

    @admin.display(description=_("address"))
    def address_text(self, hidden: HiddenPlace) -> str:
        places = places_with(Listing.objects.filter(place_id=hidden.place_id))
        return places[0].address_text if places else ""

    @admin.display(description="")
    def correct(self, hidden: HiddenPlace) -> str:
        if known_place(hidden.place_id):
            return _corrections_link(hidden.place_id)
        return ""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class HiddenSiteForm(forms.ModelForm[HiddenSite]):
    def clean_site(self) -> str:
        site = parse_site(self.cleaned_data["site"])
        if site:
            return site
        raise ValidationError(_("Give a site’s name, such as example.com."))


@admin.register(HiddenSite)
class HiddenSiteAdmin(admin.ModelAdmin[HiddenSite]):
    form = HiddenSiteForm
    list_display = ["site", "hidden_at"]
    search_fields = ["site"]
    ordering = ["site"]
