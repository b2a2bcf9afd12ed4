"""Prometheus metrics of this process, counted from its log records. Like those, they name no user."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80)
_FAILURES = ("request_failed", "storage_unavailable", "service_failed", "housekeeping_failed")


class Metrics(logging.Handler):
    def __init__(self, running: Callable[[], float]) -> None:
        super().__init__()
        own = self._registry = CollectorRegistry()
        labels = ("profile", "status", "reasoner")
        self._turns = Counter("jipsabu_turns", "Finished turns", labels, registry=own)
        self._seconds = Histogram(
            "jipsabu_turn_seconds", "Time of a turn's steps", ["reasoner"], buckets=_SECONDS, registry=own
        )
        self._tokens = Counter("jipsabu_model_tokens", "Model tokens", ["direction"], registry=own)
        self._calls = Counter("jipsabu_model_calls", "Model calls", registry=own)
        self._fallbacks = Counter(
            "jipsabu_fallbacks", "Times that the embedded reasoner stood in", registry=own
        )
        self._failures = Counter("jipsabu_failures", "Logged failures", ["event"], registry=own)
        Gauge("jipsabu_running_turns", "Turns running or waiting", registry=own).set_function(running)

    @contextmanager
    def counting(self) -> Iterator[None]:
        everything = logging.getLogger("jipsabu")
        everything.addHandler(self)
        logging.getLogger("jipsabu.turn").setLevel(logging.INFO)  # Whatever JIPSABU_LOG_LEVEL shows.
        try:
            yield
        finally:
            everything.removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg in _FAILURES:
            self._failures.labels(record.msg).inc()
        elif record.msg == "turn":
            turn = vars(record)
            self._turns.labels(turn["profile"], turn["status"], turn["reasoner"]).inc()
            self._seconds.labels(turn["reasoner"]).observe(turn["ms"] / 1000)
            for direction in ("input", "output"):
                self._tokens.labels(direction).inc(turn[f"{direction}_tokens"])
            self._calls.inc(turn["model_calls"])
            self._fallbacks.inc(turn["fallbacks"])

    def text(self) -> bytes:
        return generate_latest(self._registry)
