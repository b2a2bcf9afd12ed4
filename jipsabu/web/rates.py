"""Request budgets, kept in this process."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable

_MAX_KEYS = 20_000


class Budget:
    """A token bucket per key: a minute's requests may come at once, and are earned back evenly."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._size = per_minute
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def wait(self, key: str) -> int:
        """Seconds until the key may spend again; 0 when it may now."""
        return max(0, math.ceil((1 - self._left(key)) * 60 / self._size))

    def spend(self, key: str) -> int:
        """Take one request if there is one left. Returns `wait` as it was before."""
        if seconds := self.wait(key):
            return seconds
        self._buckets[key] = (self._left(key) - 1, self._clock())
        self._buckets.move_to_end(key)
        if len(self._buckets) > _MAX_KEYS:
            self._buckets.popitem(last=False)
        return 0

    def _left(self, key: str) -> float:
        now = self._clock()
        left, then = self._buckets.get(key, (self._size, now))
        return min(self._size, left + (now - then) * self._size / 60)
