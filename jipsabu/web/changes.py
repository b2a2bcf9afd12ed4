"""Wakes the connections that watch a conversation. Used on the event loop only."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


class Changes:
    def __init__(self) -> None:
        self._watchers: dict[asyncio.Event, str] = {}
        self.closed = False

    @contextmanager
    def watching(self, session_id: str) -> Iterator[asyncio.Event]:
        changed = asyncio.Event()
        self._watchers[changed] = session_id
        try:
            yield changed
        finally:
            del self._watchers[changed]

    def announce(self, session_id: str) -> None:
        for changed, watched in self._watchers.items():
            if watched == session_id:
                changed.set()

    def close(self) -> None:
        """End every watch, since an open stream would hold up the server's exit."""
        self.closed = True
        for changed in self._watchers:
            changed.set()
