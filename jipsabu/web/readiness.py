"""Answers `/api/ready`, and logs one line each time that the answer changes."""

import asyncio
import logging
import time

from core.errors import JipsabuError
from core.storage.readiness import probe
from graph.erasure import storage_of
from graph.guarded import GuardedGraph
from jipsabu.web.turns import Turns

log = logging.getLogger("jipsabu.web")
WAIT_SECONDS, FRESH_SECONDS = 3.0, 1.0
_SILENT = "저장소가 응답하지 않습니다. 데이터베이스와 디스크의 상태를 확인해 주세요."
_STUCK = "모든 작업자가 끝나지 않는 질문에 묶여 있습니다. 모델과 저장소의 상태를 확인해 주세요."


class Readiness:
    """Anyone may ask, so callers share one probe, and at most one begins a second."""

    def __init__(self, graph: GuardedGraph, turns: Turns) -> None:
        self._graph, self._turns = graph, turns
        self._probe: asyncio.Future[str | None] | None = None
        self._begun, self._was_ready = 0.0, True

    async def problem(self) -> str | None:
        found = _STUCK if self._turns.are_stuck() else await self._storage_problem()
        if found and self._was_ready:
            log.error("not_ready", extra={"cause": found})
        elif not found and not self._was_ready:
            log.warning("ready_again")
        self._was_ready = not found
        return found

    async def _storage_problem(self) -> str | None:
        if self._probe is None or (self._probe.done() and time.monotonic() - self._begun > FRESH_SECONDS):
            self._probe, self._begun = asyncio.ensure_future(asyncio.to_thread(self._try)), time.monotonic()
        done, _ = await asyncio.wait([self._probe], timeout=WAIT_SECONDS)
        return done.pop().result() if done else _SILENT

    def _try(self) -> str | None:
        try:
            probe(self._graph.settings, storage_of(self._graph).store, self._graph.services.locks)
        except JipsabuError as error:
            return str(error)
        return None
