"""Runs each turn apart from the connection that asked for it.

A turn is stored only when its stream ends, so it must outlive a dropped connection. A request that comes
again with the same `request_id` joins the running turn, or is answered from a receipt of the finished one.
"""

import asyncio
import hashlib
import json
import time
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.store.base import BaseStore
from starlette.exceptions import HTTPException

from core import attachments, records, sessions
from core.evidence import Json
from graph.admission import admit
from graph.callers import identify
from graph.guarded import GuardedGraph
from jipsabu.web import conversations
from jipsabu.web.access import Access
from jipsabu.web.changes import Changes
from jipsabu.web.failures import explain, too_many
from jipsabu.web.schemas import Ask, Reply
from prompts.loader import load_profile

# A turn spends most of its time waiting for a model, so there are many more workers than cores.
WORKERS, MAX_TURNS, MAX_TURNS_PER_USER = 64, 256, 32
HEARTBEAT_SECONDS, STUCK_SECONDS = 15, 120
_RECEIPTS_PER_SESSION = 20
Event = tuple[str, Any]
"""`step` with its JSON, `answer` with a Reply, `error` with an HTTPException, or `ping`."""


@dataclass(eq=False)
class Run:
    user_id: str
    session_id: str
    profile: str
    question: str
    """Masked."""
    attachments: list[str]
    key: str | None
    databases: list[str] | None
    begun: float = field(default_factory=time.monotonic)
    events: list[Event] = field(default_factory=list)
    outcome: "asyncio.Future[Reply | HTTPException] | None" = None
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    def add(self, event: Event | None) -> None:
        if event:
            self.events.append(event)
        self._news.set()
        self._news = asyncio.Event()

    async def follow(self) -> AsyncIterator[Event]:
        """Every event from the first, until the turn is stored or has failed."""
        assert self.outcome is not None
        sent = 0
        while sent < len(self.events) or not self.outcome.done():
            if sent < len(self.events):
                sent += 1
                yield self.events[sent - 1]
            elif not await woken(self._news, HEARTBEAT_SECONDS):
                yield "ping", None

    async def reply(self) -> Reply:
        assert self.outcome is not None
        outcome = await asyncio.shield(self.outcome)
        if isinstance(outcome, HTTPException):
            raise outcome
        return outcome


async def woken(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


class Turns:
    def __init__(self, graph: GuardedGraph, changes: Changes) -> None:
        self._graph, self._changes = graph, changes
        self._store = cast(BaseStore, graph.store)
        self._pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="turn")
        self._runs: list[Run] = []

    def running(self, user_id: str, session_id: str | None = None) -> list[Run]:
        return [r for r in self._runs if r.user_id == user_id and session_id in (None, r.session_id)]

    def count(self) -> int:
        return len(self._runs)

    def are_stuck(self) -> bool:
        """Whether every worker has a turn that should have ended long ago."""
        overdue = time.monotonic() - STUCK_SECONDS
        return sum(run.begun < overdue for run in self._runs) >= WORKERS

    async def settle(self, user_id: str, session_id: str | None = None) -> None:
        """Wait for a user's turns, so that none writes after an erasure."""
        if outcomes := [run.outcome for run in self.running(user_id, session_id) if run.outcome]:
            await asyncio.wait(outcomes)

    async def close(self) -> None:
        await asyncio.to_thread(self._pool.shutdown)

    async def start(self, user_id: str, ask: Ask, access: Access) -> Run:
        """Bad input is raised from here, before any response has begun."""
        run = await asyncio.to_thread(self._prepare, user_id, ask, access)
        mine = self.running(user_id)
        if twin := next((other for other in mine if run.key and other.key == run.key), None):
            return twin
        if len(mine) >= MAX_TURNS_PER_USER or len(self._runs) >= MAX_TURNS:
            raise too_many(5)
        loop = asyncio.get_running_loop()

        def finished(_: object) -> None:
            self._runs.remove(run)
            run.add(None)
            self._changes.announce(run.session_id)

        self._runs.append(run)
        run.outcome = loop.run_in_executor(
            self._pool, self._work, run, lambda event: loop.call_soon_threadsafe(run.add, event)
        )
        run.outcome.add_done_callback(finished)
        return run

    def _prepare(self, user_id: str, ask: Ask, access: Access) -> Run:
        admitted = admit({"question": ask.question, "attachments": ask.attachments})
        question, files = admitted.question, admitted.attachments
        # A retry of a first question knows no session yet, and must arrive at the same one.
        fresh = (
            uuid.uuid5(uuid.NAMESPACE_OID, json.dumps([user_id, ask.request_id])) if ask.request_id else None
        )
        caller = identify({"user_id": user_id, "thread_id": ask.session_id or fresh}, hosted=False)
        sessions.check_access(self._store, user_id, caller.thread_id)
        known = sessions.find(self._store, user_id, caller.thread_id)
        name = ask.profile or (known.profile if known else access.profiles()[0])
        name = load_profile(self._graph.settings, name).name
        access.check(name)
        for attachment_id in files:
            attachments.load(self._store, user_id, attachment_id)
        whole = json.dumps([ask.request_id, caller.thread_id, question, files]).encode()
        key = hashlib.sha256(whole).hexdigest()[:32] if ask.request_id else None
        return Run(user_id, caller.thread_id, name, question, files, key, access.databases())

    def _work(self, run: Run, emit: Callable[[Event], object]) -> Reply | HTTPException:
        try:
            if reply := self._replayed(run):
                emit(("answer", reply))
                return reply
            reply = self._answer(run, emit)
            if run.key:
                receipt = {"key": run.key, "id": reply.message_id}
                kept = [*self._kept(run), receipt if reply.message_id else {**receipt, **reply.model_dump()}]
                value = {"receipts": kept[-_RECEIPTS_PER_SESSION:]}
                records.write(self._store, sessions.receipts(run.user_id), run.session_id, value)
        except Exception as error:  # noqa: BLE001 - passed to every connection that follows the turn
            failure = explain(error)
            emit(("error", failure))
            return failure
        return reply

    def _answer(self, run: Run, emit: Callable[[Event], object]) -> Reply:
        given = {"question": run.question, "attachments": run.attachments}
        config: RunnableConfig = {
            "configurable": {
                "user_id": run.user_id,
                "thread_id": run.session_id,
                "profile": run.profile,
                "only_databases": run.databases,
            }
        }
        found: Json = {"session_id": run.session_id, "message_id": None}
        for mode, chunk in self._graph.stream(given, config, stream_mode=["custom", "updates"]):
            if mode == "custom":
                if "step" in chunk:
                    emit(("step", chunk["step"]))
                continue
            for update in chunk.values():
                if (update or {}).get("aside"):
                    found["aside"] = update["aside"]
                if not (update or {}).get("answer"):
                    continue
                is_first = "answer" not in found
                found["answer"] = update["answer"]
                if update.get("messages"):
                    found["message_id"] = update["messages"][-1].id
                if is_first:
                    emit(("answer", Reply.model_validate(found)))
        return Reply.model_validate(found)

    def _kept(self, run: Run) -> list[Json]:
        found = records.read(self._store, sessions.receipts(run.user_id), run.session_id)
        return list(found["receipts"]) if found else []

    def _replayed(self, run: Run) -> Reply | None:
        receipt = next((one for one in self._kept(run) if one["key"] == run.key), None) if run.key else None
        if receipt is None or sessions.find(self._store, run.user_id, run.session_id) is None:
            return None
        if receipt["id"] is None:
            return Reply.model_validate(receipt)
        for message in conversations.load(self._graph, run.user_id, run.session_id).messages:
            if message.id == receipt["id"] and message.answer:
                return Reply(session_id=run.session_id, message_id=message.id, answer=message.answer)
        return None
