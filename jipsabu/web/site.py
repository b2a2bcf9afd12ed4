"""What the routes share, and how they get it."""

from collections.abc import Callable
from typing import Annotated, TypeVar, cast

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from langgraph.store.base import BaseStore

from graph.guarded import GuardedGraph
from jipsabu.identity import Cookies, Tokens
from jipsabu.web.access import Access
from jipsabu.web.changes import Changes
from jipsabu.web.law_sync import LawSync
from jipsabu.web.metrics import Metrics
from jipsabu.web.readiness import Readiness
from jipsabu.web.turns import Turns

T = TypeVar("T")
_READERS, _DRAWERS = 4, 2


class Site:
    def __init__(self, graph: GuardedGraph, *, public: bool = False) -> None:
        self.graph = graph
        self.settings = graph.settings
        self.store = cast(BaseStore, graph.store)
        self.tokens = Tokens(self.settings)
        self.cookies = Cookies(self.settings, self.tokens)
        # A named host means a proxy in front, and tokens mean that not every caller is trusted.
        self.is_public = public or bool(self.settings.allowed_hosts) or self.tokens.configured
        self.changes = Changes()
        self.turns = Turns(graph, self.changes)
        self.readiness = Readiness(graph, self.turns)
        self.metrics = Metrics(self.turns.count)
        self.law_sync = LawSync(self.settings)
        self._readers, self._drawers = CapacityLimiter(_READERS), CapacityLimiter(_DRAWERS)

    async def read_file(self, work: Callable[[], T]) -> T:
        """OCR and indexing queue here, so that they cannot take the threads that serve pages."""
        return await to_thread.run_sync(work, limiter=self._readers)

    async def draw(self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(work, limiter=self._drawers)


async def _site(request: Request) -> Site:
    return cast(Site, request.app.state.site)


async def _user(request: Request) -> str:
    return cast(str, request.state.user)


async def _access(request: Request) -> Access:
    return cast(Access, request.state.access)


Allowed = Annotated[Access, Depends(_access)]
Here = Annotated[Site, Depends(_site)]
User = Annotated[str, Depends(_user)]
BEARER = Depends(HTTPBearer(auto_error=False))
"""For the OpenAPI document alone: the gate has checked the token by the time a route runs."""
