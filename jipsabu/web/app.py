"""The one app behind `jipsabu serve` and the LangGraph server's custom routes."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from graph.guarded import GuardedGraph
from jipsabu.mcp_server import http_endpoint
from jipsabu.web import rendering
from jipsabu.web.access import Access
from jipsabu.web.gate import Gate
from jipsabu.web.housekeeping import keeping_house
from jipsabu.web.routes import answers, asking, feedback, operator, operator_pages, pages, personal
from jipsabu.web.schemas import Problem
from jipsabu.web.site import BEARER, Site


def create_app(graph: GuardedGraph, *, public: bool = False) -> FastAPI:
    """Reads files, so call it off the event loop. `public` says that it listens beyond loopback."""
    site, mcp = Site(graph, public=public), http_endpoint(graph)
    Access(site.settings, is_staff=False, is_public=True).profiles()  # A wrong name fails at the start.
    rendering.preload()
    # Windows can register .js as plain text, which a browser refuses to run as a module.
    mimetypes.add_type("text/javascript", ".js")

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.running():
            with site.metrics.counting(), keeping_house(graph):
                yield
        site.changes.close()
        await site.turns.close()

    # No Swagger page: it would load from a CDN.
    app = FastAPI(
        title="집사부", version=version("jipsabu"), lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.state.site = site
    app.add_middleware(Gate, site=site)
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _failed)

    @app.get("/api/health", tags=["health"])
    async def health() -> dict[str, str]:
        reasoner = "model" if site.settings.has_model else "embedded"
        return {"status": "ok", "version": app.version, "reasoner": reasoner}

    @app.get("/api/ready", tags=["health"], responses={503: {"model": Problem}})
    async def ready() -> dict[str, str]:
        """200 when a turn could be stored, else 503 with the cause."""
        if problem := await site.readiness.problem():
            raise HTTPException(503, problem)
        return {"status": "ready"}

    for router in (asking.router, answers.router, feedback.router, personal.router, operator.router):
        app.include_router(
            router, prefix="/api", dependencies=[BEARER], responses={"4XX": {"model": Problem}}
        )
    for router in (pages.router, operator_pages.router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.router.routes.append(Route("/mcp", mcp))
    return app


async def _failed(request: Request, error: Exception) -> Response:
    return rendering.failure_response(request, error)
