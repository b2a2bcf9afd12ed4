"""What `langgraph.json` exports. The graphs are bare, since the server refuses one with its own checkpointer."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from core.services import Services
from core.settings import Settings
from core.storage import Storage, open_storage
from graph.builder import assemble
from reasoners.fallback import make_reasoner

_services = Services(Settings.load, make_reasoner)

counsellor = assemble(_services, "counsellor", None)
analyst = assemble(_services, "analyst", None)
support = assemble(_services, "support", None)


@cache
def shared_storage() -> Storage:
    """The same file that `build_graph()` opens, so that the server and Python continue one thread."""
    return open_storage(_services.settings)


@asynccontextmanager
async def checkpointer() -> AsyncIterator[BaseCheckpointSaver[str]]:
    yield (await asyncio.to_thread(shared_storage)).checkpointer


@asynccontextmanager
async def store() -> AsyncIterator[BaseStore]:
    yield (await asyncio.to_thread(shared_storage)).store
