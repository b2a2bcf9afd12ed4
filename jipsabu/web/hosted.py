"""What `langgraph.json` mounts: the page and REST under `/app`, clear of the server's own routes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.responses import RedirectResponse
from starlette.routing import Match, Route
from starlette.types import Receive, Scope, Send

from graph import build_graph
from jipsabu.web.app import create_app

PREFIX = "/app"


class _BrowserRoute(Route):
    """Leaves `/` to the server's health check, unless a browser is asking."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope["type"] == "http" and "text/html" in Headers(scope=scope).get("accept", ""):
            return super().matches(scope)
        return Match.NONE, {}


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    inner = app.state.jipsabu = await asyncio.to_thread(lambda: create_app(build_graph()))
    async with inner.router.lifespan_context(inner):
        yield


async def _forward(scope: Scope, receive: Receive, send: Send) -> None:
    await app.state.jipsabu(scope, receive, send)


app = FastAPI(title="집사부", lifespan=_lifespan, openapi_url=None)
app.mount(PREFIX, _forward)
app.router.routes += [
    _BrowserRoute("/", RedirectResponse(f"{PREFIX}/"), include_in_schema=False),
    Route(PREFIX, RedirectResponse(f"{PREFIX}/"), include_in_schema=False),
]
