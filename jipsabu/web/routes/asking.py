"""REST: asking, and sessions."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query

from core import sessions
from graph.erasure import delete_thread
from jipsabu.web import conversations
from jipsabu.web.schemas import Ask, Conversation, Reply
from jipsabu.web.site import Allowed, Here, User
from jipsabu.web.streams import EventStream, watch
from jipsabu.web.turns import Event
from prompts.loader import load_profile

router = APIRouter()


@router.post("/ask", tags=["ask"])
async def ask(body: Ask, site: Here, user: User, access: Allowed) -> Reply:
    """One turn. It is finished and stored even if the connection drops."""
    return await (await site.turns.start(user, body, access)).reply()


@router.post("/ask/stream", tags=["ask"], response_class=EventStream)
async def ask_streaming(body: Ask, site: Here, user: User, access: Allowed) -> EventStream:
    """The same as events: `start`, each `step`, the `answer`, then `done` once stored, or `error`."""
    run = await site.turns.start(user, body, access)

    async def events() -> AsyncIterator[Event]:
        yield "start", {"session_id": run.session_id}
        async for event in run.follow():
            yield event
        yield "done", {"session_id": run.session_id}

    return EventStream(events())


@router.get("/profiles", tags=["ask"])
def list_profiles(site: Here, access: Allowed) -> list[dict[str, str | list[str]]]:
    shown = {"name", "title", "introduction", "examples", "daily_questions"}
    return [load_profile(site.settings, name).model_dump(include=shown) for name in access.profiles()]


@router.get("/sessions", tags=["sessions"])
def list_sessions(site: Here, user: User) -> list[sessions.Session]:
    """Most recently used first."""
    return sessions.list_all(site.store, user)


@router.get("/sessions/{session_id}", tags=["sessions"])
def read_session(session_id: str, site: Here, user: User) -> Conversation:
    return conversations.load(site.graph, user, session_id)


@router.get("/sessions/{session_id}/events", tags=["sessions"], response_class=EventStream)
def watch_session(
    session_id: str, site: Here, user: User, after: Annotated[int, Query(ge=0)] = 0
) -> EventStream:
    """Each `message` past the first `after`, live while a turn runs or a ticket is open; then `done`."""
    conversations.owned(site.graph, user, session_id)

    async def events() -> AsyncIterator[Event]:
        sent = after
        async for conversation in watch(site, user, session_id):
            for message in conversation.messages[sent:]:
                yield "message", message
            sent = max(sent, len(conversation.messages))
            yield "ping", None
        if not site.changes.closed:
            yield "done", {"session_id": session_id}

    return EventStream(events())


@router.delete("/sessions/{session_id}", tags=["sessions"], status_code=204)
async def delete_session(session_id: str, site: Here, user: User) -> None:
    def erase() -> None:
        conversations.owned(site.graph, user, session_id)
        delete_thread(site.graph, user, session_id)

    await site.turns.settle(user, session_id)
    await asyncio.to_thread(erase)
    site.changes.announce(session_id)
