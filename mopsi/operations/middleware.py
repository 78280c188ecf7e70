"""Between the reverse proxy and the views: who is asking, and how long they wait."""

import ipaddress
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponseBase

from mopsi.operations.health import healthz, metrics
from search.runtime.metrics import REQUEST_SECONDS

Handler = Callable[[HttpRequest], HttpResponseBase]


class TrustedProxyMiddleware:
    """Believes X-Forwarded-For and X-Forwarded-Proto, but only from MOPSI_TRUSTED_PROXIES."""

    def __init__(self, get_response: Handler) -> None:
        if not settings.MOPSI_TRUSTED_PROXIES:
            raise MiddlewareNotUsed
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        environ = request.META
        if _is_proxy(_address(environ.get("REMOTE_ADDR", ""))):
            scheme = environ.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip().lower()
            if scheme in ("http", "https"):
                environ["wsgi.url_scheme"] = scheme
            # Each proxy appends its peer. What stands before the last stranger is that one's word.
            for written in reversed(environ.get("HTTP_X_FORWARDED_FOR", "").split(",")):
                if (address := _address(written)) is not None:
                    environ["REMOTE_ADDR"] = str(address)
                if not _is_proxy(address):
                    break
        return self._get_response(request)


def _address(written: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """Some proxies add the port."""
    host = written.strip()
    if host.startswith("[") or host.count(":") == 1:
        host = host.removeprefix("[").partition("]")[0] if "]" in host else host.partition(":")[0]
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: ipaddress.IPv4Address | ipaddress.IPv6Address | None) -> bool:
    return address is not None and any(address in one for one in settings.MOPSI_TRUSTED_PROXIES)


class MonitoringMiddleware:
    """Times requests, and answers monitors, which call a server by its address and not its name."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._monitors = {"/healthz": healthz, "/metrics": metrics}

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if view := self._monitors.get(request.path_info):
            return view(request)
        if not settings.MOPSI_METRICS_TOKEN:
            return self._get_response(request)
        started = time.perf_counter()
        response = self._get_response(request)
        # The route's pattern, since its path may name a place or a person.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "none"
        labels = "/admin/" if route.startswith("/admin/") else route, response.status_code
        REQUEST_SECONDS.labels(*labels).observe(time.perf_counter() - started)
        return response
