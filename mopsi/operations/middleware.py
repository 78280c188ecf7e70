"""Finds the client's address behind a reverse proxy, and times requests."""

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
        if _is_proxy(_parse_address(environ.get("REMOTE_ADDR", ""))):
            scheme = environ.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip().lower()
            if scheme in ("http", "https"):
                environ["wsgi.url_scheme"] = scheme
            # Each proxy appends its peer. Entries before an untrusted one may be forged.
            for written in reversed(environ.get("HTTP_X_FORWARDED_FOR", "").split(",")):
                address = _parse_address(written)
                if address is not None:
                    environ["REMOTE_ADDR"] = str(address)
                if not _is_proxy(address):
                    break
        return self._get_response(request)


def _parse_address(written: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """Parses an IP address, to which some proxies add the port."""
    host = written.strip()
    if host.startswith("[") and "]" in host:
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: ipaddress.IPv4Address | ipaddress.IPv6Address | None) -> bool:
    if address is None:
        return False
    return any(address in network for network in settings.MOPSI_TRUSTED_PROXIES)


class MonitoringMiddleware:
    """Times requests, and answers monitors, which call a server by its address and not its name."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._monitors = {"/healthz": healthz, "/metrics": metrics}

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path_info in self._monitors:
            return self._monitors[request.path_info](request)
        if not settings.MOPSI_METRICS_TOKEN:
            return self._get_response(request)
        started = time.perf_counter()
        response = self._get_response(request)
        seconds = time.perf_counter() - started
        REQUEST_SECONDS.labels(_route_label(request), response.status_code).observe(seconds)
        return response


def _route_label(request: HttpRequest) -> str:
    """Returns the route's pattern, since the path itself may name a place or a person."""
    if not request.resolver_match:
        return "none"
    route = f"/{request.resolver_match.route}"
    if route.startswith("/admin/"):
        return "/admin/"
    return route
