"""Gives Prometheus the metrics of all the processes of one server or worker."""

import os
import shutil
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.crypto import constant_time_compare
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from gazetteer.current import gazetteer_folder
from gazetteer.datasets.catalogue import read_catalogue
from gazetteer.errors import GazetteerError
from mopsi.environment import METRICS_FOLDER
from search.runtime.workers import page_workers

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class Scrape(NamedTuple):
    status: HTTPStatus
    headers: dict[str, str]
    body: bytes = b""


def scrape(authorization: str) -> Scrape:
    if not settings.MOPSI_METRICS_TOKEN:
        return Scrape(HTTPStatus.NOT_FOUND, {})
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.MOPSI_METRICS_TOKEN):
        return Scrape(HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    if METRICS_FOLDER in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    registry.register(_StateCollector())
    registry.register(_DataAgeCollector())
    registry.register(_PageWorkerCollector())
    return Scrape(HTTPStatus.OK, {"Content-Type": CONTENT_TYPE}, generate_latest(registry))


class _StateCollector(Collector):
    """Collects the metrics that are looked up at each scrape, rather than counted."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        from huey.contrib.djhuey import HUEY

        from search.jobs.models import JobState
        from search.sources.map_data.models import Load

        loads = _read_or_none(Load.objects.active().count)
        asking = _read_or_none(Load.objects.filter(state=JobState.ASKING).count)
        queued = _read_or_none(HUEY.pending_count)
        free = _read_or_none(lambda: shutil.disk_usage(settings.MOPSI_HOME).free)
        up = GaugeMetricFamily("mopsi_service_up", "Whether it answers", labels=["service"])
        for service, reading in {"database": loads, "queue": queued, "data_folder": free}.items():
            up.add_metric([service], reading is not None)
        yield up
        for name, meaning, reading in [
            ("mopsi_loads_unfinished", "Loads of map data that wait or run", loads),
            ("mopsi_loads_asking", "Loads of map data that wait for the operator", asking),
            ("mopsi_jobs_queued", "Jobs that no worker has taken yet", queued),
            ("mopsi_disk_free_bytes", "Room in the data folder", free),
        ]:
            if reading is not None:
                yield GaugeMetricFamily(name, meaning, reading)


class _DataAgeCollector(Collector):
    """Labels each data set by its id, because its name may hold a position."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        ages = GaugeMetricFamily(
            "mopsi_dataset_age_seconds", "Age of the data itself", labels=["dataset", "format"]
        )
        with suppress(GazetteerError, OSError):
            for dataset in read_catalogue(gazetteer_folder()):
                if dataset.age is not None:
                    ages.add_metric([dataset.id, dataset.kind], dataset.age.total_seconds())
        yield ages


class _PageWorkerCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily | CounterMetricFamily]:
        workers = page_workers.condition()
        yield GaugeMetricFamily("mopsi_page_workers", "Page workers running", workers.running)
        yield GaugeMetricFamily("mopsi_page_workers_stuck", "Long on one task", workers.stuck)
        replaced = CounterMetricFamily(
            "mopsi_page_workers_replaced", "Page workers that were stopped", labels=["cause"]
        )
        replaced.add_metric(["over_limit"], workers.over_limit)
        replaced.add_metric(["lost"], workers.lost)
        yield replaced


def _read_or_none(read: Callable[[], int]) -> int | None:
    with suppress(Exception):  # Whatever the fault, the other metrics are needed most now.
        return read()
    return None


def serve_metrics(host: str, port: int) -> None:
    """Serves /metrics in a thread, for `mopsi worker`, which has no web server."""

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    threading.Thread(target=Server((host, port), _Handler).serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        reply = Scrape(HTTPStatus.NOT_FOUND, {})
        if self.path == "/metrics":
            reply = scrape(self.headers.get("Authorization", ""))
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
