"""What `langgraph.json` exports. The graphs are bare: the server refuses one with a checkpointer."""

import asyncio
import copy
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from core import sessions
from core.services import Services
from core.settings import Settings
from core.storage import Storage, open_storage
from graph import erasure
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
    storage = await asyncio.to_thread(shared_storage)

    async def delete_thread(thread_id: str) -> None:
        await asyncio.to_thread(erase_thread, str(thread_id))

    # The server deletes a thread through its checkpointer alone, which would leave the title and tickets.
    saver = copy.copy(storage.checkpointer)
    saver.adelete_thread = delete_thread  # type: ignore[method-assign]
    yield saver


def erase_thread(thread_id: str) -> None:
    storage = shared_storage()
    if owner := sessions.owner(storage.store, thread_id):
        erasure.delete_thread(assemble(_services, "counsellor", storage), owner, thread_id)
    else:
        storage.checkpointer.delete_thread(thread_id)


@asynccontextmanager
async def store() -> AsyncIterator[BaseStore]:
    yield (await asyncio.to_thread(shared_storage)).store
