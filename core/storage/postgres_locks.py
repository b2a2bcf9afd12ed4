"""Advisory locks, all of a process's on one connection, so that waiting and running turns use no others."""

import hashlib
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress

import psycopg

from core.storage.locks import Release
from core.storage.postgres_connection import Connection, connect, explained

# So that the server frees the locks of a machine that vanished without closing its connection.
_KEEPALIVE = "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"


class AdvisoryLocks:
    def __init__(self, url: str) -> None:
        self._url = url
        self._guard = threading.RLock()
        self._connection: Connection | None = None
        self._disconnect: Callable[[], object] = lambda: None
        # Postgres grants a session a lock that it already has, so this process's own are tracked here.
        self._held: set[int] = set()

    def attempt(self, name: str) -> Release | None:
        key = int.from_bytes(hashlib.sha256(f"jipsabu:{name}".encode()).digest()[:8], signed=True)
        with self._guard, explained():
            if key in self._held:
                return None
            try:
                taken = self._take(key)
            except psycopg.OperationalError:
                if self._connection is None:
                    raise
                self.close()  # The server restarted or dropped an idle connection.
                taken = self._take(key)
            if not taken:
                return None
            self._held.add(key)
        return lambda: self._release(key)

    def close(self) -> None:
        with self._guard:
            self._disconnect()
            self._connection = None

    def _take(self, key: int) -> bool:
        if self._connection is None:
            self._connection = connection = connect(self._url)
            self._disconnect = weakref.finalize(self, connection.close)
            connection.execute(_KEEPALIVE)
            # Turns that are still running lost their locks with the old connection.
            connection.execute("SELECT pg_try_advisory_lock(k) FROM unnest(%s::bigint[]) k", ([*self._held],))
        row = self._connection.execute("SELECT pg_try_advisory_lock(%s) AS taken", (key,)).fetchone()
        return bool(row and row["taken"])

    def _release(self, key: int) -> None:
        with self._guard:
            self._held.discard(key)
            # A lost connection has freed the lock already.
            with suppress(psycopg.OperationalError):
                if self._connection is not None:
                    self._connection.execute("SELECT pg_advisory_unlock(%s)", (key,))
