"""Prometheus metrics of each stage and provider. They hold no query, position or address."""

from prometheus_client import Counter, Histogram
from prometheus_client.context_managers import Timer

_SECONDS = (0.001, 0.005, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10)

STAGE_SECONDS = Histogram("mopsi_stage_seconds", "Time in each stage", ["stage"], buckets=_SECONDS)
PROVIDER_SECONDS = Histogram(
    "mopsi_provider_seconds", "Time to a provider's reply", ["provider"], buckets=_SECONDS
)
PROVIDER_REPLIES = Counter(
    "mopsi_provider_replies", "Replies of providers", ["provider", "outcome"]
)
PAGES = Counter("mopsi_pages", "Result pages, by how reading them ended", ["outcome"])
SEARCHES = Counter("mopsi_searches", "Searches, by how the web was consulted", ["web"])
REQUEST_SECONDS = Histogram(
    "mopsi_request_seconds", "Time to the start of a reply", ["route", "status"], buckets=_SECONDS
)
JOBS = Counter("mopsi_jobs", "Background jobs, by how they ended", ["job", "outcome"])
RATE_LIMITED = Counter("mopsi_rate_limited", "Requests refused as too many", ["action"])
CACHE_FAILURES = Counter("mopsi_cache_failures", "Failures of a cache's store", ["cache"])


def timed(stage: str) -> Timer:
    return STAGE_SECONDS.labels(stage).time()
