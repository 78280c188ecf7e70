"""The routes that load balancers, start-up scripts and Prometheus ask."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from mopsi.operations.monitoring import scrape
from search.runtime.workers import page_workers


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """A server takes no request before it has warmed up, so any answer means that it is ready.

    It stays 200 while a page worker is stuck: the others work on, and that one is soon replaced.
    """
    workers = page_workers.condition()
    health: dict[str, object] = {"status": "degraded" if workers.stuck else "ok"}
    if workers.stuck or workers.has_stopped_lately:
        health["page_workers"] = {
            "stuck": workers.stuck,
            "replaced": workers.over_limit + workers.lost,
        }
    return JsonResponse(health)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    status, headers, body = scrape(request.headers.get("Authorization", ""))
    return HttpResponse(body, status=status, headers=headers)
