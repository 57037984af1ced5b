"""Prometheus metrics. Every label comes from a fixed set, so no caller can add a series."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

REQUESTS = Counter("labelsieve_requests", "Requests that have ended.", ["transport", "operation", "status"])
REQUEST_SECONDS = Histogram(
    "labelsieve_request_duration_seconds",
    "From a request's headers to its answer, the queue included.",
    ["transport", "operation"],
    buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600, 1800),
)
QUEUE_WAITING = Gauge("labelsieve_queue_waiting", "Requests that wait for a worker.")
QUEUE_RUNNING = Gauge("labelsieve_queue_running", "Requests that a worker has.")
QUEUE_BYTES = Gauge("labelsieve_queue_bytes", "The size of the requests and the unread answers that are held.")
MEMORY_BYTES = Gauge("labelsieve_memory_bytes", "Memory of the service and its workers, as --max-memory-mb counts it.")
CACHE_HITS = Counter("labelsieve_cache_hits", "Predictions that did not have to be computed: one a table or image.")
CACHE_MISSES = Counter("labelsieve_cache_misses", "Predictions that had to be computed.")
REDIS_FAILURES = Counter("labelsieve_redis_failures", "Reads and writes that Redis failed, refused or was late for.")
ROWS_JUDGED = Counter("labelsieve_rows_judged", "Rows and images that got a verdict.", ["operation"])
ROWS_FLAGGED = Counter("labelsieve_rows_flagged", "Those whose label was flagged or dropped.", ["operation"])
