"""Server-sent events, and the watch that brings a conversation's new messages."""

import asyncio
import json
from collections.abc import AsyncIterator

from fastapi.encoders import jsonable_encoder
from starlette.responses import StreamingResponse

from jipsabu.web import conversations
from jipsabu.web.failures import explain
from jipsabu.web.schemas import Conversation
from jipsabu.web.site import Site
from jipsabu.web.turns import Event, woken

# This process announces its own changes at once. Only another process's reply waits for the next look.
LOOK_SECONDS = 5


class EventStream(StreamingResponse):
    media_type = "text/event-stream"

    def __init__(self, content: AsyncIterator[Event], status_code: int = 200) -> None:
        super().__init__(_encoded(content), status_code, {"X-Accel-Buffering": "no"})


async def _encoded(events: AsyncIterator[Event]) -> AsyncIterator[str]:
    try:
        async for name, data in events:
            if name == "error":
                raise data
            yield ": ping\n\n" if name == "ping" else _frame(name, data)
    except Exception as error:  # noqa: BLE001 - the status line has gone, so a failure is an event
        failure = explain(error)
        yield _frame("error", {"status": failure.status_code, "detail": failure.detail})


def _frame(name: str, data: object) -> str:
    text = json.dumps(data, ensure_ascii=False, default=jsonable_encoder)
    # Some line readers also break at these, which JSON leaves bare.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return f"event: {name}\ndata: {text}\n\n"


async def watch(site: Site, user_id: str, session_id: str) -> AsyncIterator[Conversation]:
    """The conversation now and at each look, for as long as a turn is running or a person has it."""
    with site.changes.watching(session_id) as changed:
        while not site.changes.closed:
            changed.clear()
            is_working = bool(site.turns.running(user_id, session_id))
            conversation = await asyncio.to_thread(conversations.load, site.graph, user_id, session_id)
            yield conversation
            if not (is_working or conversation.handed_off):
                return
            await woken(changed, LOOK_SECONDS)
