"""What a running server does unasked: finish erasures, and purge at its start and then daily."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from graph.erasure import storage_of
from graph.guarded import GuardedGraph
from graph.retention import purge

log = logging.getLogger("jipsabu.housekeeping")
TICK_SECONDS = 10.0
_DAY_SECONDS, _RETRY_SECONDS = 24 * 60 * 60, 10 * 60


@contextmanager
def keeping_house(graph: GuardedGraph) -> Iterator[None]:
    stop = threading.Event()
    # A daemon is safe: a purge that is cut short goes on the next time.
    threading.Thread(target=_run, args=(graph, stop), name="housekeeping", daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _run(graph: GuardedGraph, stop: threading.Event) -> None:
    due = time.monotonic()
    while not stop.wait(TICK_SECONDS):
        try:
            storage_of(graph).catch_up()
            if time.monotonic() >= due:
                due = time.monotonic() + _RETRY_SECONDS
                log.info("purged", extra=purge(graph))
                due = time.monotonic() + _DAY_SECONDS
        except Exception:  # An outage must not end the thread.
            log.exception("housekeeping_failed")
