"""The route that load balancers and start-up scripts ask."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """A server takes no request before it has warmed up, so any answer means that it is ready."""
    return JsonResponse({"status": "ok"})
