"""The compiled graph, with what must happen before LangGraph stores a run's input."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore
from langgraph.types import StateSnapshot

from core import attachments, sessions
from core.reasoning import Turn
from core.services import Services
from core.settings import Settings
from core.state import Input, Output, State
from core.storage import Storage
from core.storage.locks import aheld, held
from graph.admission import Caller, admit, identify
from prompts.loader import load_profile

# The longest path: six tool rounds and four drafts, with room to spare.
_RECURSION_LIMIT = 40


class GuardedGraph(CompiledStateGraph[State, None, Input, Output]):
    """Each run is validated, masked, checked for ownership and given its thread's lock.

    `invoke`, `ainvoke` and the event streams all pass through `stream` or `astream`.
    """

    def __init__(self, *, services: Services, profile: str, storage: Storage | None, **compiled: Any) -> None:
        super().__init__(**compiled)
        self.services = services
        self.profile = profile
        self.storage = storage

    @property
    def settings(self) -> Settings:
        return self.services.settings

    def turn(self, *, user_id: str = sessions.LOCAL_USER, profile: str | None = None) -> Turn:
        """The context for calling a tool outside a conversation. Internal."""
        return Turn(
            settings=self.settings,
            store=cast(BaseStore, self.store),
            reasoner=self.services.reasoner,
            profile=load_profile(self.settings, profile or self.profile),
            user_id=user_id,
            today=self.settings.now().date(),
        )

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        admitted, (caller, config) = admit(input), self._configured(config)
        with held(self.services.locks, caller.thread_id):
            self._enter(caller, admitted, config)
            yield from super().stream(admitted, config, **self._options(options))

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        admitted, (caller, config) = admit(input), self._configured(config)
        locks = await asyncio.to_thread(lambda: self.services.locks)
        async with aheld(locks, caller.thread_id):
            await asyncio.to_thread(self._enter, caller, admitted, config)
            run: Any = super().astream(admitted, config, **self._options(options))
            async with aclosing(run):
                async for chunk in run:
                    yield chunk

    def get_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        self._check_reader(config)
        return super().get_state(config, **options)

    async def aget_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        await asyncio.to_thread(self._check_reader, config)
        return await super().aget_state(config, **options)

    def get_state_history(self, config: RunnableConfig, **options: Any) -> Iterator[StateSnapshot]:
        self._check_reader(config)
        return super().get_state_history(config, **options)

    async def aget_state_history(
        self, config: RunnableConfig, **options: Any
    ) -> AsyncIterator[StateSnapshot]:
        await asyncio.to_thread(self._check_reader, config)
        async for snapshot in super().aget_state_history(config, **options):
            yield snapshot

    def _configured(self, config: RunnableConfig | None) -> tuple[Caller, RunnableConfig]:
        given = {**(self.config or {}).get("configurable", {}), **(config or {}).get("configurable", {})}
        caller = identify(given, hosted=self.storage is None)
        profile = str(given.get("profile") or self.profile)
        configurable = {**given, "user_id": caller.user_id, "thread_id": caller.thread_id, "profile": profile}
        return caller, {**(config or {}), "configurable": configurable, "recursion_limit": _RECURSION_LIMIT}

    def _enter(self, caller: Caller, admitted: Input, config: RunnableConfig) -> None:
        profile = load_profile(self.settings, config["configurable"]["profile"])
        store = cast(BaseStore, self.store)
        for attachment_id in admitted["attachments"]:
            attachments.load(store, caller.user_id, attachment_id)
        session = sessions.Session(
            id=caller.thread_id,
            title=" ".join(admitted["question"].split()),
            profile=profile.name,
            updated=self.settings.now().isoformat(),
        )
        sessions.touch(store, caller.user_id, session)

    def _options(self, options: dict[str, Any]) -> dict[str, Any]:
        """One checkpoint a turn. Work in progress is not stored, so one in mid-turn could not be resumed."""
        if self.checkpointer is None:
            return options
        return {
            **{key: value for key, value in options.items() if key != "checkpoint_during"},
            "durability": "exit",
        }

    def _check_reader(self, config: RunnableConfig) -> None:
        """A server reads state with no identity in the config; its `auth` handler has checked by then."""
        if self.storage is not None:
            caller, _ = self._configured(config)
            sessions.check_access(self.storage.store, caller.user_id, caller.thread_id)
