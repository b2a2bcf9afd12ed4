"""What every request passes before its body is read: Host, Origin, identity, rate and size."""

import asyncio
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core import sign_outs
from core.settings import MAX_UPLOAD_BYTES
from jipsabu.identity import bearer, is_loopback
from jipsabu.web.access import Access
from jipsabu.web.failures import too_many
from jipsabu.web.rates import Budget
from jipsabu.web.rendering import failure_response, route_path
from jipsabu.web.site import Site

VISITOR_COOKIE, OPERATOR_COOKIE = "jipsabu_visitor", "jipsabu_operator"
MAX_BODY_BYTES = 512 * 1024
_FORM_ROOM = 64 * 1024
_VISITOR_SECONDS = 400 * 24 * 60 * 60
_READS_PER_WRITE, _USERS_PER_ADDRESS, _GUESSES_PER_MINUTE = 10, 10, 30
_READING = ("GET", "HEAD", "OPTIONS")
_OPEN = ("/static/", "/api/health", "/api/ready", "/openapi.json")
_UPLOADS = ("/api/uploads", "/api/operator/collections/")
_HEADERS = {
    # Inline styles are for the charts' SVG; no script or image may come from anywhere else.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    response.set_cookie(name, value, seconds, httponly=True, secure=request.url.scheme == "https")


def _unauthorised(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _host_name(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _is_beyond_loopback(request: Request) -> bool:
    bound = (request.scope.get("server") or [""])[0]
    return _is_address(bound) and not is_loopback(bound)


class Gate:
    """Sets `request.state.user`, `.operator` and `.access`. Here any failure becomes a response."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._named = {_host_name(host.strip()) for host in site.settings.allowed_hosts.split(",")} - {""}
        rate = site.settings.requests_per_minute
        self._writes, self._reads = Budget(rate), Budget(rate * _READS_PER_WRITE)
        self._addresses, self._guesses = Budget(rate * _USERS_PER_ADDRESS), Budget(_GUESSES_PER_MINUTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, started, cookie = Request(scope), False, Response()

        async def decorated(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                headers.update(_HEADERS)
                is_asset = route_path(request).startswith("/static/")
                headers.setdefault("Cache-Control", "no-cache" if is_asset else "no-store")
                if "set-cookie" in cookie.headers:
                    headers.append("Set-Cookie", cookie.headers["set-cookie"])
            await send(message)

        try:
            self._check_place(request)
            if not route_path(request).startswith(_OPEN):
                await self._admit(request, cookie)
            await self._app(scope, _bounded(request, receive), decorated)
        except Exception as error:
            if started:
                raise
            await failure_response(request, error)(scope, receive, decorated)

    def _check_place(self, request: Request) -> None:
        host = request.headers.get("host", "")
        name = _host_name(host)
        # Rebinding a name to this machine takes a name, so a bare address is harmless.
        if not (is_loopback(name) or _is_address(name) or name in self._named):
            raise HTTPException(
                400, "허용되지 않은 Host입니다. JIPSABU_ALLOWED_HOSTS에 이 이름을 넣어 주세요."
            )
        origin = request.headers.get("origin")
        source = (origin or "").partition("://")[2]
        foreign = (
            origin is not None and source.lower() != host.lower() and _host_name(source) not in self._named
        )
        forged = request.method not in _READING and request.headers.get("sec-fetch-site") == "cross-site"
        if foreign or forged:
            raise HTTPException(403, "다른 사이트(Origin)에서 보낸 요청은 받지 않습니다.")
        # `serve` refuses to start like this, but another server may have been told to bind anywhere.
        if _is_beyond_loopback(request) and not self._site.tokens.has_operator:
            raise HTTPException(403, "다른 컴퓨터에서 접속하려면 JIPSABU_OPERATOR_TOKEN을 설정해 주세요.")

    async def _admit(self, request: Request, cookie: Response) -> None:
        site, path = self._site, route_path(request)
        address = request.client.host if request.client else ""
        token = bearer(request.headers.get("authorization"))
        visitor = None if token else site.cookies.visitor(request.cookies.get(VISITOR_COOKIE))
        user = site.tokens.user(token) if token else visitor
        session = None if token else site.cookies.operator_session(request.cookies.get(OPERATOR_COOKIE))
        signed_in = session is not None and not await asyncio.to_thread(sign_outs.has, site.store, session)
        request.state.operator = signed_in or site.tokens.is_operator(token)
        request.state.user = user
        is_staff = request.state.operator or bool(token and user)
        request.state.access = Access(site.settings, is_staff, site.is_public or _is_beyond_loopback(request))
        self._spend(request, "operator" if request.state.operator else user and f"user {user}", address)

        if path.startswith("/api/operator"):
            self._check_operator(request, token, address)
        elif path.startswith(("/mcp", "/operator")):
            pass  # The MCP server checks its own bearer; the operator's pages ask to sign in.
        elif token and not user:
            raise _unauthorised(
                "API 토큰이 올바르지 않습니다. JIPSABU_API_TOKENS에 등록한 토큰을 보내 주세요."
            )
        elif not user and site.tokens.configured and path.startswith(("/api/", "/page/")):
            raise _unauthorised("Authorization: Bearer 토큰이 필요합니다. 브라우저라면 새로 고침해 주세요.")
        elif not user or (visitor and path == "/"):
            request.state.user = user or site.cookies.new_visitor()
            signed = site.cookies.sign_visitor(request.state.user)
            set_cookie(request, cookie, VISITOR_COOKIE, signed, _VISITOR_SECONDS)

    def _spend(self, request: Request, caller: str | None, address: str) -> None:
        # MCP sends everything by POST, its handshake and listings too.
        writes = request.method not in _READING and route_path(request) != "/mcp"
        seconds = (self._writes if writes else self._reads).spend(caller or f"address {address}")
        # A cookie costs nothing to replace, so an address has a ceiling of its own.
        if writes and not seconds and not is_loopback(address):
            seconds = self._addresses.spend(address)
        if seconds:
            raise too_many(seconds)

    def _check_operator(self, request: Request, token: str | None, address: str) -> None:
        if token and (seconds := self._guesses.wait(address)):
            raise too_many(seconds)
        if request.state.operator:
            return
        if not self._site.tokens.has_operator:
            raise HTTPException(403, "운영자 기능은 JIPSABU_OPERATOR_TOKEN을 설정해야 열립니다.")
        if token and request.state.user:
            raise HTTPException(403, "운영자만 쓸 수 있는 기능입니다.")
        if token:
            self._guesses.spend(address)
        raise _unauthorised("운영자 토큰이 올바르지 않습니다. JIPSABU_OPERATOR_TOKEN의 값을 넣어 주세요.")


def _bounded(request: Request, receive: Receive) -> Receive:
    """Refuses by the declared length at once, and counts a body that declares none."""
    if route_path(request).startswith(_UPLOADS):
        limit = MAX_UPLOAD_BYTES + _FORM_ROOM
        detail = f"파일이 너무 큽니다. {MAX_UPLOAD_BYTES // 2**20}MB 이하로 줄이거나 나눠서 올려 주세요."
    else:
        limit, detail = MAX_BODY_BYTES, "요청이 너무 큽니다. 긴 글은 파일로 첨부해 주세요."
    declared, seen = request.headers.get("content-length", ""), 0
    if declared.isdecimal() and int(declared) > limit:
        raise HTTPException(413, detail)

    async def counted() -> Message:
        nonlocal seen
        message = await receive()
        seen += len(message.get("body", b""))
        if seen > limit:
            raise HTTPException(413, detail)
        return message

    return counted
