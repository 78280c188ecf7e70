"""The operator's pages: crawls with live progress, and what became of each site and page."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from search.errors import ParameterError
from search.request import DEFAULT_RADIUS_M, MAX_RADIUS_M, MAX_TEXT_CHARS
from search.sources.web.crawler import crawls, sites
from search.sources.web.crawler.models import Crawl, CrawledPage, CrawledSite
from search.sources.web.crawler.tasks import call_workers

OVERVIEW = "admin:crawler_crawl_changelist"
SHOWN_CRAWLS = 12


class CrawlForm(forms.Form):
    near = forms.CharField(
        required=False,
        max_length=MAX_TEXT_CHARS,
        help_text="A town, postcode or address. Leave it empty for all known places.",
    )
    radius = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_RADIUS_M,
        initial=DEFAULT_RADIUS_M,
        help_text="In metres.",
    )
    limit = forms.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="The most sites to read."
    )

    def clean(self) -> dict[str, Any]:
        near, radius = (self.cleaned_data.get(name) for name in ("near", "radius"))
        try:
            return self.cleaned_data | {"area": crawls.area_around(near, radius) if near else None}
        except ParameterError as error:
            raise ValidationError({"near": error.message}) from None


@admin.register(Crawl)
class CrawlAdmin(admin.ModelAdmin[Crawl]):
    def get_urls(self) -> list[URLPattern]:
        routes: dict[str, tuple[str, Any]] = {
            "changelist": ("", self.overview),
            "add": ("add/", self.add),
            "progress": ("progress/", self.progress),
            "cancel": ("<int:crawl_id>/cancel/", require_POST(self.cancel)),
        }
        return [
            path(route, self.admin_site.admin_view(view), name=f"crawler_crawl_{name}")
            for name, (route, view) in routes.items()
        ]

    def overview(self, request: HttpRequest) -> HttpResponse:
        context = {
            "title": "Crawls",
            "sites": CrawledSite.objects.filter(size__gt=0).count(),
            "megabytes": sites.bytes_used() / 1_000_000,
            "most_megabytes": settings.MOPSI_CRAWL_MEGABYTES,
            "sites_a_day": crawls.daily_budget(),
        }
        return self._page(request, "overview", context)

    def progress(self, request: HttpRequest) -> HttpResponse:
        return self._page(request, "crawls", {})

    def add(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = CrawlForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return self._page(request, "add", {"title": "Read sites", "form": form})
        if not crawls.request_crawl(form.cleaned_data["area"], form.cleaned_data["limit"]).total:
            messages.info(request, "No site is due there.")
        transaction.on_commit(call_workers)
        return redirect(OVERVIEW)

    def cancel(self, request: HttpRequest, crawl_id: int) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        crawls.cancel(crawl_id)
        return redirect(OVERVIEW)

    def _page(self, request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
        may_add = self.has_add_permission(request)
        if not (may_add or self.has_view_permission(request)):
            raise PermissionDenied
        shared = {"may_add": may_add, "crawls": Crawl.objects.filter(total__gt=0)[:SHOWN_CRAWLS]}
        context = self.admin_site.each_context(request) | shared | context
        return render(request, f"admin/crawler/{name}.html", context)


class OnlyViewed:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PageInline(OnlyViewed, admin.TabularInline[CrawledPage, CrawledSite]):
    model = CrawledPage
    fields = ["outcome", "checked_at", "due_at"]


@admin.register(CrawledSite)
class CrawledSiteAdmin(OnlyViewed, admin.ModelAdmin[CrawledSite]):
    list_display = ["host", "outcome", "visited_at", "due_at"]
    list_filter = ["outcome"]
    search_fields = ["host"]
    ordering = ["host"]
    fields = ["host", "moved_to", "outcome", "visited_at", "due_at", "rests_until"]
    inlines = [PageInline]
    actions = ["read_again"]

    def has_crawl_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("crawler.add_crawl")

    @admin.action(description="Read again now", permissions=["crawl"])
    def read_again(self, request: HttpRequest, chosen: QuerySet[CrawledSite]) -> HttpResponse:
        crawls.request_again(chosen)
        transaction.on_commit(call_workers)
        return redirect(OVERVIEW)
