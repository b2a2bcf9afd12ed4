"""Opens the checkpointer, the store and the locks that hold all per-user data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from core.errors import SetupError
from core.settings import Settings
from core.storage.locks import FileLocks, Locks
from core.storage.scrubbing import Scrubber


@dataclass(frozen=True)
class Storage:
    checkpointer: BaseCheckpointSaver[str]
    store: BaseStore
    scrub: Callable[[], bool] = lambda: False
    """Clears what deleted rows leave on disk, as far as that holds nobody up. True if all of it went."""
    close: Callable[[], None] = lambda: None
    catch_up: Callable[[], None] = lambda: None
    """Does what a `scrub` left for later."""
    sweep: Callable[[], None] = lambda: None
    """Drops the messages of threads that were deleted behind this project's back."""


def open_storage(
    settings: Settings, checkpointer: BaseCheckpointSaver[Any] | None = None, store: BaseStore | None = None
) -> Storage:
    """What the caller brings is used as it is, and is the caller's to close."""
    if checkpointer is not None and store is not None:
        return Storage(checkpointer, store)
    own = _open(settings)
    return replace(
        own,
        checkpointer=own.checkpointer if checkpointer is None else checkpointer,
        store=own.store if store is None else store,
    )


def _open(settings: Settings) -> Storage:
    if settings.database_url:
        require_postgres()
        from core.storage.postgres import open_postgres

        shared, records = open_postgres(settings.database_url.get_secret_value())
        return Storage(shared, records, shared.scrub, shared.pool.close, shared.catch_up, shared.sweep)

    from core.storage.sqlite import FILE_NAME, open_sqlite

    saver, store = open_sqlite(settings)
    scrubber = Scrubber(settings.home / FILE_NAME)
    scrubber.catch_up()

    def close() -> None:
        scrubber.close()
        saver.conn.close()
        store.conn.close()

    return Storage(saver, store, scrubber.scrub, close, scrubber.catch_up)


def open_locks(settings: Settings) -> Locks:
    if settings.database_url:
        require_postgres()
        from core.storage.postgres_locks import AdvisoryLocks

        return AdvisoryLocks(settings.database_url.get_secret_value())
    return FileLocks(settings.folder("locks"))


def require_postgres() -> None:
    if not all(map(find_spec, ("psycopg", "psycopg_pool", "langgraph.checkpoint.postgres"))):
        raise SetupError("JIPSABU_DATABASE_URL needs the Postgres extra: pip install '.[postgres]'")
