"""The MCP server: the tools of every profile, and `ask` for the whole graph."""

import json
import logging
import uuid
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from core import attachments
from core.errors import InputError, JipsabuError, field_problems
from core.evidence import Json, ToolResult
from core.markdown import unstruck
from core.privacy import mask, mask_json
from core.profile import Profile
from core.reasoning import Args
from core.sessions import LOCAL_USER
from core.settings import MAX_QUESTION_CHARS, Settings
from graph.guarded import GuardedGraph
from housing.case import memory
from jipsabu.identity import Tokens, bearer, is_loopback
from prompts.loader import DEFAULT_PROFILE, load_profile, profile_names
from tools import registry
from tools.base import Tool

log = logging.getLogger("jipsabu.mcp")

# The graph calls these as steps of its own, so no profile lists them.
_CHECKS = ["llm_as_a_judge", "check_policy_and_safety"]
_INSTRUCTIONS = (
    "집사부 is a Korean housing counsellor. Write queries in Korean. `ask` gives a whole answer whose "
    "articles and figures code has checked; the other tools give evidence for an answer of your own."
)
_UNSET = (None, "", "null", "None", "undefined")
_Context = ServerRequestContext[Any, Any]


class AskArgs(Args):
    """Answer a Korean question through the whole graph: tools, code checks, policy and memory.

    To take one of the answer's `choices`, ask its `message` in the same session.
    """

    question: str = Field(description=f"In Korean, at most {MAX_QUESTION_CHARS:,} characters")
    session: str | None = Field(default=None, description="The `session` of an earlier answer, to continue")
    profile: str = DEFAULT_PROFILE
    attachments: list[str] = Field(default_factory=list, description="Ids of files that you have uploaded")


@dataclass(frozen=True)
class _Offered:
    tool: Tool
    profiles: list[Profile]
    """Those that offer it, the default first."""


def _catalogue(settings: Settings) -> dict[str, _Offered]:
    """Read for each request, so that an edited profile counts at once."""
    found: dict[str, _Offered] = {}
    for profile in (load_profile(settings, name) for name in profile_names(settings)):
        for tool in registry.expand([*profile.tools, *_CHECKS]):
            found.setdefault(tool.name, _Offered(tool, [])).profiles.append(profile)
    return found


def _described(name: str, description: str, args: type[Any], profiles: list[str]) -> types.Tool:
    schema = args.model_json_schema()
    schema.pop("description", None)
    if len(profiles) > 1:
        about = "Whose collections, databases and voice to use"
        choice = {"type": "string", "enum": profiles, "default": profiles[0], "description": about}
        schema["properties"] = {**schema.get("properties", {}), "profile": choice}
    # `ask` stores a conversation. Every other tool only reads.
    hints = types.ToolAnnotations(read_only_hint=name != "ask", destructive_hint=False)
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def _set_only(given: Json, args: type[BaseModel]) -> Json:
    """Many clients send "null" or "" for an optional argument that they mean to leave out."""
    required = {name for name, field in args.model_fields.items() if field.is_required()}
    return {name: value for name, value in given.items() if name in required or value not in _UNSET}


def _listing(settings: Settings) -> list[types.Tool]:
    tools = [
        _described(name, one.tool.description, one.tool.args, [profile.name for profile in one.profiles])
        for name, one in _catalogue(settings).items()
    ]
    return [_described("ask", AskArgs.__doc__ or "", AskArgs, profile_names(settings)), *tools]


def _profile_for(offered: _Offered, named: object, collection: object) -> Profile:
    if named is None:
        return next((p for p in offered.profiles if collection in p.collections), offered.profiles[0])
    for profile in offered.profiles:
        if profile.name == named:
            return profile
    raise InputError(
        f"이 도구는 다음 프로필에서만 쓸 수 있습니다: {', '.join(p.name for p in offered.profiles)}"
    )


async def _run_tool(graph: GuardedGraph, user: str, name: str, given: Json) -> types.CallToolResult:
    offered = (await anyio.to_thread.run_sync(_catalogue, graph.settings)).get(name)
    if offered is None:
        raise MCPError(
            types.INVALID_PARAMS, f"'{name[:40]}' 도구는 없습니다. tools/list에서 이름을 확인해 주세요."
        )
    given = _set_only(given, offered.tool.args)
    args = mask_json({key: value for key, value in given.items() if key != "profile"}, mask)
    profile = _profile_for(offered, given.get("profile"), args.get("collection"))

    def run() -> ToolResult:
        turn = graph.turn(user_id=user, profile=profile.name)
        # There is no conversation, so the file tools see the caller's uploads.
        files = [file.id for file in attachments.list_all(turn.store, user)]
        facts = memory.recall(turn.store, user) if profile.memory_fields else ()
        return registry.invoke(offered.tool, args, replace(turn, attachments=files, memory=facts))

    with anyio.move_on_after(offered.tool.seconds):
        result = await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
        shown = result.model_dump(mode="json", exclude={"carry"}, exclude_defaults=True)
        return _reply({"ok": result.ok, **shown}, is_error=not result.ok)
    log.warning("tool_timed_out", extra={"tool": name})
    return _failure("제한 시간 안에 결과를 받지 못했습니다. 잠시 뒤에 다시 시도해 주세요.")


async def _ask(graph: GuardedGraph, user: str, given: Json) -> types.CallToolResult:
    try:
        args = AskArgs.model_validate(_set_only(given, AskArgs))
    except ValidationError as error:
        problems = field_problems(error)
        raise InputError(f"입력값이 올바르지 않습니다. {problems}") from None
    session = args.session or str(uuid.uuid4())
    state = await graph.ainvoke(
        {"question": args.question, "attachments": args.attachments},
        {"configurable": {"user_id": user, "thread_id": session, "profile": args.profile}},
    )
    aside = {"aside": state["aside"]} if state.get("aside") else {}
    return _reply({**state["answer"], "text": unstruck(state["answer"]["text"]), **aside, "session": session})


def _reply(value: Json, *, is_error: bool = False) -> types.CallToolResult:
    """The same JSON twice, since many clients show a model only the text."""
    value = mask_json(value)
    text = types.TextContent(type="text", text=json.dumps(value, ensure_ascii=False))
    return types.CallToolResult(content=[text], structured_content=value, is_error=is_error)


def _failure(message: str) -> types.CallToolResult:
    return _reply({"ok": False, "summary": message}, is_error=True)


def _server(graph: GuardedGraph, caller: Callable[[_Context], str]) -> Server[Any]:
    async def list_tools(_: _Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await anyio.to_thread.run_sync(_listing, graph.settings))

    async def call_tool(context: _Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if params.name == "ask":
                return await _ask(graph, caller(context), params.arguments or {})
            return await _run_tool(graph, caller(context), params.name, params.arguments or {})
        except JipsabuError as error:
            return _failure(str(error))

    return Server(
        "jipsabu",
        title="집사부",
        version=version("jipsabu"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(graph: GuardedGraph) -> None:
    """Serve the user `local` until the client closes standard input."""
    server = _server(graph, lambda _: LOCAL_USER)

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(serve)


class HttpEndpoint:
    """Streamable HTTP as an ASGI app. Whoever mounts it checks Host, Origin, size and rate.

    It keeps no MCP session, so each request proves its own identity and any instance can serve it.
    """

    def __init__(self, graph: GuardedGraph) -> None:
        self._tokens = Tokens(graph.settings)
        self._server = _server(graph, lambda context: str(context.request and context.request.state.mcp_user))

    def running(self) -> AbstractAsyncContextManager[None]:
        """Enter this in the host app's lifespan."""
        self._manager = StreamableHTTPSessionManager(self._server, stateless=True, json_response=True)
        return self._manager.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if user := self._user(request):
            scope["state"] = {**scope.get("state", {}), "mcp_user": user}
            await self._manager.handle_request(scope, receive, send)
            return
        advice = "Send `Authorization: Bearer <token>` with a token from JIPSABU_API_TOKENS."
        await JSONResponse({"detail": advice}, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _user(self, request: Request) -> str | None:
        token = bearer(request.headers.get("authorization"))
        if token or self._tokens.configured or self._tokens.has_operator:
            return self._tokens.user(token)
        return LOCAL_USER if request.client and is_loopback(request.client.host) else None


def http_endpoint(graph: GuardedGraph) -> HttpEndpoint:
    return HttpEndpoint(graph)
