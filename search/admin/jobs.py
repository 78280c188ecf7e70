"""The admin pages that all kinds of job share: a table with live progress, and Cancel."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from search.jobs.models import UNFINISHED_STATES, Job

MAX_RECENT_JOBS = 12

Routes = dict[str, tuple[str, Callable[..., HttpResponse]]]
"""Gives the path and the view for each name of a page."""


class JobAdmin(admin.ModelAdmin[Any]):
    """A subclass is registered for a proxy of `Job`, and adds the pages "changelist" and "add"."""

    overview_title: str
    table_caption: str
    title_heading: str

    def routes(self) -> Routes:
        return {
            "progress": ("progress/", self.progress),
            "cancel": ("<int:job_id>/cancel/", require_POST(self.cancel)),
        }

    def get_urls(self) -> list[URLPattern]:
        urls = []
        for page, (route, view) in self.routes().items():
            name = f"{self.opts.app_label}_{self.opts.model_name}_{page}"
            urls.append(path(route, self.admin_site.admin_view(view), name=name))
        return urls

    def jobs(self) -> QuerySet[Job]:
        """Returns the jobs that these pages show, and may cancel."""
        jobs: QuerySet[Job] = self.model.objects.all()
        return jobs

    def may_view(self, request: HttpRequest) -> bool:
        """Whoever may start a job may also watch it."""
        return self.has_view_permission(request) or self.has_add_permission(request)

    def progress(self, request: HttpRequest) -> HttpResponse:
        require(self.may_view(request))
        return self.page(request, "jobs/table", "", {"jobs": self.shown_jobs()})

    def cancel(self, request: HttpRequest, job_id: int) -> HttpResponse:
        require(self.has_add_permission(request))
        for job in self.jobs().filter(pk=job_id):
            job.cancel()
        return self.to_overview()

    def shown_jobs(self) -> list[Job]:
        """Returns the latest jobs, and any older one that is not finished."""
        recent = self.jobs()[:MAX_RECENT_JOBS]
        unfinished = self.jobs().filter(state__in=UNFINISHED_STATES)
        return list(dict.fromkeys([*recent, *unfinished]))

    def to_overview(self) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def page(
        self, request: HttpRequest, template: str, title: str, context: dict[str, Any]
    ) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {
            "title": title,
            "opts": self.opts,
            "overview_title": self.overview_title,
            "table_caption": self.table_caption,
            "title_heading": self.title_heading,
            "may_add": self.has_add_permission(request),
            "may_remove": self.has_delete_permission(request),
        }
        return render(request, f"admin/{template}.html", shared | context)


def require(is_allowed: bool) -> None:
    if not is_allowed:
        raise PermissionDenied
