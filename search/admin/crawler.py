"""The operator's pages for the crawler: its crawls, and what became of each site and page."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from search.admin.jobs import JobAdmin, Routes, require
from search.errors import ParameterError
from search.jobs.models import Job
from search.jobs.tasks import wake_workers
from search.request import DEFAULT_RADIUS_M, MAX_RADIUS_M, MAX_TEXT_CHARS
from search.sources.web.crawler import crawls, sites
from search.sources.web.crawler.models import Crawl, CrawledPage, CrawledSite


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
        given = self.cleaned_data
        given["area"] = None
        if given.get("near"):
            try:
                given["area"] = crawls.area_around(given["near"], given.get("radius"))
            except ParameterError as error:
                raise ValidationError({"near": error.message}) from None
        return given


@admin.register(Crawl)
class CrawlAdmin(JobAdmin):
    overview_title = "Crawls"
    table_caption = "Latest crawls"
    title_heading = "Area"

    def routes(self) -> Routes:
        return super().routes() | {"changelist": ("", self.overview), "add": ("add/", self.add)}

    def jobs(self) -> QuerySet[Job]:
        """Leaves out the crawls that found no site due."""
        return super().jobs().filter(total__gt=0)

    def overview(self, request: HttpRequest) -> HttpResponse:
        require(self.may_view(request))
        context = {
            "sites": CrawledSite.objects.filter(size__gt=0).count(),
            "megabytes": sites.bytes_used() / 1_000_000,
            "max_megabytes": settings.MOPSI_CRAWL_MEGABYTES,
            "sites_a_day": crawls.daily_budget(),
            "jobs": self.shown_jobs(),
        }
        return self.page(request, "crawler/overview", self.overview_title, context)

    def add(self, request: HttpRequest) -> HttpResponse:
        require(self.has_add_permission(request))
        form = CrawlForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return self.page(request, "crawler/add", "Read sites", {"form": form})
        crawl = crawls.request_crawl(form.cleaned_data["area"], form.cleaned_data["limit"])
        if not crawl.total:
            messages.info(request, "No site is due there.")
        wake_workers(Crawl.KIND)
        return self.to_overview()


class ReadOnlyMixin:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PageInline(ReadOnlyMixin, admin.TabularInline[CrawledPage, CrawledSite]):
    model = CrawledPage
    fields = ["outcome", "checked_at", "due_at"]


@admin.register(CrawledSite)
class CrawledSiteAdmin(ReadOnlyMixin, admin.ModelAdmin[CrawledSite]):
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
        wake_workers(Crawl.KIND)
        return redirect("admin:crawler_crawl_changelist")
