"""Empties SQLite's write-ahead log, which holds deleted text until no reader needs it."""

import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

# Writers queue behind an attempt, so these are also the longest that one delays a turn.
_FIRST_WAIT_SECONDS, _LATER_WAIT_SECONDS = 0.25, 0.05
_RETRY_SECONDS = 1


class Scrubber:
    """What a reader prevents is retried in the background, and noted in a file for other processes."""

    def __init__(self, database: Path) -> None:
        self._database, self._owed = database, database.with_name("scrub-owed")
        self._retrying, self._closed = threading.Lock(), threading.Event()

    def scrub(self) -> bool:
        if self._attempt(_FIRST_WAIT_SECONDS):
            return True
        if self._retrying.acquire(blocking=False):
            threading.Thread(target=self._retry, name="scrub", daemon=True).start()
        return False

    def catch_up(self) -> None:
        if self._owed.exists():
            self._attempt(_LATER_WAIT_SECONDS)

    def close(self) -> None:
        self._closed.set()

    def _retry(self) -> None:
        while not self._closed.wait(_RETRY_SECONDS) and not self._attempt(_LATER_WAIT_SECONDS):
            pass
        self._retrying.release()

    def _attempt(self, seconds: float) -> bool:
        """On a connection of its own, so that it holds no lock that this process's turns need."""
        try:
            with closing(sqlite3.connect(f"{self._database.as_uri()}?mode=rw", seconds, uri=True)) as own:
                is_done = not own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.Error:
            is_done = False
        with suppress(OSError):
            self._owed.unlink(missing_ok=True) if is_done else self._owed.touch()
        return is_done
