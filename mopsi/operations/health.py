"""The routes that load balancers, start-up scripts and Prometheus ask."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from mopsi.operations.monitoring import scrape


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """A server takes no request before it has warmed up, so any answer means that it is ready."""
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    status, headers, body = scrape(request.headers.get("Authorization", ""))
    return HttpResponse(body, status=status, headers=headers)
