"""The `auth` handler of `aegra.json`.

Aegra shows a handler only the headers, not the caller's address, so here a token is always needed. It keeps
each user to the threads that they made through it; this adds those begun on the page, the CLI or in Python.
"""

import asyncio
from functools import cache
from typing import Any

from langgraph_sdk import Auth

from core import sessions
from graph.server import counsellor, erase_thread, shared_storage
from jipsabu.identity import Tokens, presented

auth = Auth()
_Refusal = Auth.exceptions.HTTPException


@cache
def _tokens() -> Tokens:
    return Tokens(counsellor.settings)


@auth.authenticate
async def authenticate(headers: dict[str, str]) -> Auth.types.MinimalUserDict:
    user = _tokens().user(presented(headers))
    if user is None:
        raise _Refusal(401, "Send a token from JIPSABU_API_TOKENS as `Authorization: Bearer` or `X-Api-Key`.")
    if not counsellor.settings.database_url:
        raise _Refusal(401, "Set JIPSABU_DATABASE_URL to Aegra's DATABASE_URL: threads are locked there.")
    return {"identity": user}


@auth.on
async def only_look_up_graphs(ctx: Auth.types.AuthContext, value: Any) -> bool:
    return ctx.resource == "assistants" and ctx.action in ("read", "search")


@auth.on.threads
async def own_threads(ctx: Auth.types.AuthContext, value: Any) -> None:
    if thread_id := value.get("thread_id"):
        owner = await asyncio.to_thread(lambda: sessions.owner(shared_storage().store, str(thread_id)))
        if owner not in (None, ctx.user.identity):
            raise _Refusal(404, "Thread not found.")
        # Aegra deletes only its own rows, which would leave the title, tickets and older messages.
        if owner and ctx.action == "delete" and "run_id" not in value:
            await asyncio.to_thread(erase_thread, str(thread_id))
    # A state write would bypass the graph's admission, masking and checks.
    if ctx.action == "update" and ("values" in value or "as_node" in value):
        raise _Refusal(403, "A thread's state is written only by its runs.")
