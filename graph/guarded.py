"""The compiled graph, with what must happen before LangGraph stores anything."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph._internal._config import ensure_config
from langgraph._internal._constants import CONFIG_KEY_CHECKPOINTER, CONFIG_KEY_RUNTIME, CONFIG_KEY_TASK_ID
from langgraph.store.base import BaseStore
from langgraph.types import Command, StateSnapshot, StateUpdate

from core import attachments, sessions
from core.context import Context
from core.errors import InputError
from core.privacy import may_continue
from core.reasoning import Turn
from core.services import Services
from core.settings import Settings
from core.storage import Storage
from core.storage.locks import aheld, held
from graph import blocks
from graph.admission import Request, admit, edited
from graph.callers import Caller, identify
from graph.visibility import DiscreetGraph
from housing.files.attach import attach
from prompts.loader import load_profile

# The longest path: six tool rounds and four drafts, with room to spare.
_RECURSION_LIMIT = 40
_Supersteps = Sequence[Sequence[StateUpdate]]


class GuardedGraph(DiscreetGraph):
    """Each run and each edit is masked, checked for ownership and given its thread's lock.

    `invoke`, `ainvoke` and the event streams all pass through `stream` or `astream`.
    """

    def __init__(
        self, *, services: Services, profile: str, storage: Storage | None, show_drafts: bool, **compiled: Any
    ) -> None:
        super().__init__(**compiled)
        self.services, self.profile, self.storage, self.show_drafts = services, profile, storage, show_drafts

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    def serves_end_users(self) -> bool:
        return self.storage is None and bool(self.settings.api_tokens or self.settings.operator_token)

    def turn(self, *, user_id: str = sessions.LOCAL_USER, profile: str | None = None) -> Turn:
        """The context for calling a tool outside a conversation. Internal."""
        return Turn(
            settings=self.settings,
            store=self._store,
            reasoner=self.services.reasoner,
            profile=load_profile(self.settings, profile or self.profile),
            user_id=user_id,
            today=self.settings.now().date(),
        )

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        caller, config = self._configured(config, options.get("context"))
        request = _request(input, config)
        with held(self.services.locks, caller.thread_id):
            if request and self._may_clash(request, config):
                request = request.apart_from(super().get_state(config).values.get("messages", []))
            given, options = self._enter(caller, request or input, config, options)
            yield from super().stream(given, config, **options)

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        caller, config = self._configured(config, options.get("context"))
        request, locks = await asyncio.to_thread(lambda: (_request(input, config), self.services.locks))
        async with aheld(locks, caller.thread_id):
            if request and self._may_clash(request, config):
                request = request.apart_from((await super().aget_state(config)).values.get("messages", []))
            given, options = await asyncio.to_thread(self._enter, caller, request or input, config, options)
            run: Any = super().astream(given, config, **options)
            async with aclosing(run):
                async for chunk in run:
                    yield chunk

    def get_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        return _signed(self._reader(config), super().get_state(config, **options))

    async def aget_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        user = await asyncio.to_thread(self._reader, config)
        return _signed(user, await super().aget_state(config, **options))

    def get_state_history(self, config: RunnableConfig, **options: Any) -> Iterator[StateSnapshot]:
        return map(partial(_signed, self._reader(config)), super().get_state_history(config, **options))

    async def aget_state_history(
        self, config: RunnableConfig, **options: Any
    ) -> AsyncIterator[StateSnapshot]:
        user = await asyncio.to_thread(self._reader, config)
        async for snapshot in super().aget_state_history(config, **options):
            yield _signed(user, snapshot)

    def bulk_update_state(self, config: RunnableConfig, supersteps: _Supersteps) -> RunnableConfig:
        with held(self.services.locks, str(config["configurable"]["thread_id"])):
            user, edits = self._edits(config, supersteps)
            return _as(user, super().bulk_update_state(config, edits))

    async def abulk_update_state(self, config: RunnableConfig, supersteps: _Supersteps) -> RunnableConfig:
        locks = await asyncio.to_thread(lambda: self.services.locks)
        async with aheld(locks, str(config["configurable"]["thread_id"])):
            user, edits = await asyncio.to_thread(self._edits, config, supersteps)
            return _as(user, await super().abulk_update_state(config, edits))

    def append(self, config: RunnableConfig, values: Any) -> None:
        """Write as the last node, so that no step waits. The caller holds the thread's lock. Internal."""
        super().bulk_update_state(config, [[StateUpdate(values, "memory_update")]])

    @property
    def _store(self) -> BaseStore:
        return cast(BaseStore, self.store)

    def _configured(self, config: RunnableConfig | None, context: object) -> tuple[Caller, RunnableConfig]:
        config = ensure_config(self.config, config)
        given = config["configurable"]
        if context is None and _is_nested(config):
            context = getattr(given.get(CONFIG_KEY_RUNTIME), "context", None)
        caller = identify(given, context, hosted=self.storage is None)
        configurable = {**given, "user_id": caller.user_id, "thread_id": caller.thread_id}
        return caller, {**config, "configurable": configurable, "recursion_limit": _RECURSION_LIMIT}

    def _may_clash(self, request: Request, config: RunnableConfig) -> bool:
        depends = request.message_id or may_continue(request.question)
        return bool(depends and self.checkpointer and not _is_nested(config))

    def _enter(
        self, caller: Caller, given: Request | Command[Any] | None, config: RunnableConfig, options: Any
    ) -> tuple[Any, dict[str, Any]]:
        """The run's input and options, once the thread is known to be the caller's."""
        store, nested = self._store, _is_nested(config)
        sessions.check_access(store, caller.user_id, caller.thread_id)
        if isinstance(given, Request):
            profile = load_profile(self.settings, caller.profile or self.profile)
            admitted: Any = self._question(caller, given, config)
            self._touch(caller, " ".join(given.question.split()), profile.name)
        else:
            session = sessions.find(store, caller.user_id, caller.thread_id)
            if session is None and not nested:
                raise InputError(
                    "이어서 진행할 대화가 없습니다. thread_id를 확인하거나 question을 보내 주세요."
                )
            profile = load_profile(self.settings, caller.profile or (session or self).profile)
            admitted = given and self._command(caller, given)
        profile = caller.limited(profile)
        context = Context(
            self.settings, store, self.services.reasoner, profile, caller.user_id, caller.thread_id, nested
        )
        options = {**options, "context": replace(context, show_drafts=self.show_drafts)}
        chosen = options.get("durability") or options.get("checkpoint_during") is not None
        return admitted, options if chosen or nested or not self.checkpointer else options | {
            "durability": "exit"
        }

    def _question(self, caller: Caller, request: Request, config: RunnableConfig) -> dict[str, Any]:
        for attachment_id in request.attachments:
            attachments.load(self._store, caller.user_id, attachment_id)
        message = request.message(partial(self._attach, caller.user_id))
        return {
            # The thread holds the history, and no caller writes the bot's part. A subgraph has no thread.
            "messages": [*(request.earlier if _is_nested(config) else ()), message],
            "question": request.question,
            "attachments": message.response_metadata.get("attachments", []),
        }

    def _command(self, caller: Caller, command: Command[Any]) -> Command[Any]:
        if self.serves_end_users and (command.update or command.goto):
            raise InputError("이 서버에서는 대화의 상태를 고치거나 단계를 건너뛸 수 없습니다.")
        return replace(command, update=edited(command.update, partial(self._attach, caller.user_id)))

    def _edits(self, config: RunnableConfig, supersteps: _Supersteps) -> tuple[str | None, _Supersteps]:
        reader, thread_id = self._reader(config), str(config["configurable"]["thread_id"])
        owner = sessions.owner(self._store, thread_id)
        user = owner or reader or sessions.LOCAL_USER
        keep = partial(self._attach, user)
        edits = [[one._replace(values=edited(one.values, keep)) for one in step] for step in supersteps]
        if owner is None:
            self._touch(Caller(user, thread_id), "", self.profile)
        return reader, edits

    def _attach(self, user_id: str, file: blocks.File) -> str:
        return attach(self.settings, self._store, user_id, file.name, file.data).id

    def _touch(self, caller: Caller, title: str, profile: str) -> None:
        now = self.settings.now().isoformat()
        session = sessions.Session(id=caller.thread_id, title=title, profile=profile, updated=now)
        sessions.touch(self._store, caller.user_id, session)

    def _reader(self, config: RunnableConfig) -> str | None:
        """A server passes no identity when it reads or edits; its `auth` handler has checked by then.

        Nor does a parent graph that reads its subgraph's state, which is in the parent's own checkpoints.
        """
        if (
            self.serves_end_users
            or self.storage is None
            or config["configurable"].get(CONFIG_KEY_CHECKPOINTER)
        ):
            return None
        caller, _ = self._configured(config, None)
        sessions.check_access(self._store, caller.user_id, caller.thread_id)
        return caller.user_id


def _request(given: object, config: RunnableConfig) -> Request | None:
    """None for a run that goes on from a checkpoint."""
    return None if given is None or isinstance(given, Command) else admit(given, nested=_is_nested(config))


def _is_nested(config: RunnableConfig) -> bool:
    return CONFIG_KEY_TASK_ID in config["configurable"]


def _as(user_id: str | None, config: RunnableConfig) -> RunnableConfig:
    return {**config, "configurable": {**config["configurable"], "user_id": user_id}} if user_id else config


def _signed(user_id: str | None, snapshot: StateSnapshot) -> StateSnapshot:
    """A snapshot's configs name their reader, so that they can be replayed as they are."""
    parent = snapshot.parent_config and _as(user_id, snapshot.parent_config)
    return snapshot._replace(config=_as(user_id, snapshot.config), parent_config=parent)
