"""The LangGraph server's `auth` handler.

With no token configured the server is one person's tool, open to this machine and to Studio. With tokens,
each caller reaches their own threads and nothing else.
"""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from langgraph_sdk import Auth

from core import sessions
from graph.callers import ANONYMOUS
from graph.server import counsellor, shared_storage
from jipsabu.identity import Tokens, is_loopback, presented

auth = Auth()

_STUDIO = re.compile(r"https://(?:[a-z]+\.)?smith\.langchain\.com")
_THREAD_IN_PATH = re.compile(r"/threads/([^/]+)")
# These pass a request on through an inner client that skips authentication.
_RELAYED = re.compile(r"/(?:a2a|mcp)(?:/|$)")
_Refusal = Auth.exceptions.HTTPException


@cache
def _tokens() -> Tokens:
    return Tokens(counsellor.settings)


@auth.authenticate
async def authenticate(scope: dict[str, Any], path: str) -> str:
    tokens = await asyncio.to_thread(_tokens)
    if not tokens.configured and not tokens.has_operator:
        if not _is_local(scope):
            raise _Refusal(401, "Without JIPSABU_API_TOKENS this server answers only its own machine.")
        return ANONYMOUS
    user = tokens.user(presented(_headers(scope)))
    if user is None:
        raise _Refusal(401, "Send a token from JIPSABU_API_TOKENS as `Authorization: Bearer` or `X-Api-Key`.")
    if _RELAYED.search(path):
        raise _Refusal(403, "The server's own A2A and MCP routes are closed once tokens are configured.")
    _refuse_other_spellings(path)
    return user


def _headers(scope: Mapping[str, Any]) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def _is_local(scope: Mapping[str, Any]) -> bool:
    """The server allows every origin, so any page in the user's browser could otherwise read the store."""
    headers = _headers(scope)
    origin = headers.get("origin", "http://localhost")
    try:
        hosts = [(scope.get("client") or [""])[0], urlsplit(f"//{headers.get('host', '')}").hostname]
        hosts += [] if _STUDIO.fullmatch(origin) else [urlsplit(origin).hostname]
    except ValueError:
        return False
    return all(is_loopback(host or "") for host in hosts)


def _refuse_other_spellings(path: str) -> None:
    """The server authorises a thread by its UUID, but reads checkpoints by the id as it is spelled.

    In capitals or without hyphens, one's own thread id could name a conversation that began elsewhere.
    """
    with suppress(ValueError):
        if (found := _THREAD_IN_PATH.search(path)) and str(UUID(found[1])) != found[1]:
            raise _Refusal(403, "Write the thread id in lower case, with its hyphens.")


@auth.on
async def everything_else(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """The store holds every user's memory, files and tickets, and assistants and crons are shared."""
    looks_up_a_graph = ctx.resource == "assistants" and ctx.action in ("read", "search")
    return ctx.user.identity == ANONYMOUS or looks_up_a_graph


@auth.on.threads
async def own_threads(ctx: Auth.types.AuthContext, value: Any) -> dict[str, Any] | None:
    user = ctx.user.identity
    if user == ANONYMOUS:
        return None
    # The server's thread list knows nothing of conversations from the page, the CLI or Python.
    for thread_id in filter(None, [value.get("thread_id"), *(value.get("thread_ids") or [])]):
        if await asyncio.to_thread(_owner, str(thread_id)) not in (None, user):
            raise _Refusal(404, "Thread not found.")
    # A copy and a state write are the events that carry an id alone. Both bypass the graph's admission.
    if ctx.action in ("create", "update") and set(value) == {"thread_id"}:
        raise _Refusal(403, "A thread's state is written only by its runs.")
    if ctx.action == "create_run" and value["kwargs"].get("webhook"):
        raise _Refusal(403, "Run webhooks are turned off.")
    if ctx.action in ("create", "create_run", "update") and value.get("metadata") is not None:
        value["metadata"]["owner"] = user
    return {"owner": user}


def _owner(thread_id: str) -> str | None:
    return sessions.owner(shared_storage().store, thread_id)
