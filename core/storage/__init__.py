"""Opens the checkpointer, the store and the locks that hold all per-user data."""

from collections.abc import Callable
from dataclasses import dataclass

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from core.settings import Settings
from core.storage.locks import FileLocks, Locks


@dataclass(frozen=True)
class Storage:
    checkpointer: BaseCheckpointSaver[str]
    store: BaseStore
    scrub: Callable[[], None]
    """Clears what deleted rows leave behind on disk."""
    close: Callable[[], None]


def open_storage(settings: Settings) -> Storage:
    from core.storage.sqlite import open_sqlite

    saver, store = open_sqlite(settings)

    def close() -> None:
        saver.conn.close()
        store.conn.close()

    return Storage(saver, store, saver.scrub, close)


def open_locks(settings: Settings) -> Locks:
    return FileLocks(settings.folder("locks"))
