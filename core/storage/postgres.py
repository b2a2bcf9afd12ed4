"""LangGraph's own Postgres checkpointer and store, in their standard tables, which Aegra reads too."""

import atexit
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from typing import Any

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.base import Op, PutOp, Result
from langgraph.store.postgres import PostgresStore
from psycopg.rows import DictRow
from psycopg_pool import ConnectionPool

from core.errors import StorageError
from core.evidence import Json
from core.records import FORMAT, Namespace, Row, View
from core.storage import postgres_history, views
from core.storage.adapters import ThreadedSaver, masked, masked_ops
from core.storage.locks import held
from core.storage.postgres_connection import WAIT_SECONDS, Connection, connect, explained, options
from core.storage.postgres_locks import AdvisoryLocks

POOL_SIZE = 8
TABLES = (
    "checkpoints",
    "checkpoint_blobs",
    "checkpoint_writes",
    "store",
    "jipsabu_messages",
    "jipsabu_heads",
)
Pool = ConnectionPool[Connection]
# The parents queue every call behind one lock, which only a shared connection needs.
_NO_LOCK: Any = nullcontext()


class Saver(ThreadedSaver, PostgresSaver):
    def __init__(self, pool: Pool) -> None:
        PostgresSaver.__init__(self, pool)
        self.pool, self.lock = pool, _NO_LOCK
        self._owes_vacuum = False

    @contextmanager
    def _cursor(self, *, pipeline: bool = False) -> Iterator[psycopg.Cursor[DictRow]]:
        with explained(), super()._cursor(pipeline=pipeline) as cursor:
            yield cursor

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        found = super().get_tuple(config)
        return found and self._with_messages([found])[0]

    def _with_messages(self, found: Sequence[CheckpointTuple]) -> Sequence[CheckpointTuple]:
        if older := [one for one in found if postgres_history.lacks_messages(one.checkpoint)]:
            with self._cursor() as cursor:
                postgres_history.restore(cursor, older)
        return found

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        # The parent holds a connection while it yields, so read to the end first.
        return iter(self._with_messages([*super().list(config, filter=filter, before=before, limit=limit)]))

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        stored: Checkpoint = {**checkpoint, "channel_values": masked(checkpoint["channel_values"])}
        saved = super().put(config, stored, metadata, new_versions)
        if "messages" in stored["channel_values"]:
            # The step is saved by now, and what this leaves undone only takes space.
            with suppress(StorageError), self._cursor() as cursor:
                postgres_history.compact(cursor, self.serde, saved, stored)
        return saved

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        super().put_writes(config, [(name, masked(value)) for name, value in writes], task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        super().delete_thread(thread_id)
        with self._cursor() as cursor:
            postgres_history.erase(cursor, str(thread_id))

    def scrub(self) -> bool:
        """A vacuum takes longer as the tables grow, and the server's log and backups are out of reach."""
        self._owes_vacuum = True
        return False

    def catch_up(self) -> None:
        if self._owes_vacuum:
            self._owes_vacuum = False
            with self._cursor() as cursor:
                cursor.execute(f"VACUUM (SKIP_LOCKED) {', '.join(TABLES)}")

    def sweep(self) -> None:
        with self._cursor() as cursor:
            postgres_history.erase_orphans(cursor)


class Store(PostgresStore):
    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        self.lock = _NO_LOCK

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with explained():
            return super().batch(
                op._replace(value=_without_nul(op.value)) if isinstance(op, PutOp) else op
                for op in masked_ops(ops)
            )

    def select(self, view: View, value: str | int, limit: int, offset: int) -> list[Json]:
        with explained(), self._cursor() as cursor:
            cursor.execute(views.query(view, _field, "%s"), (str(value), limit, offset))
            return [row["value"] for row in cursor.fetchall()]

    def rows_after(self, space: Namespace, key: str, limit: int) -> list[Row]:
        query = "SELECT * FROM store WHERE (prefix, key) > (%s, %s) ORDER BY prefix, key LIMIT %s"
        with explained(), self._cursor() as cursor:
            found = cursor.execute(query, (".".join(space), key, limit)).fetchall()
        return [Row(tuple(r["prefix"].split(".")), r["key"], r["value"], r["updated_at"]) for r in found]


def _field(name: str) -> str:
    return f"""((value ->> '{name}') COLLATE "C")"""


def _without_nul(value: Any) -> Any:
    """JSONB cannot hold the character, and text from a PDF sometimes has it."""
    if isinstance(value, dict):
        return {key: _without_nul(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nul(item) for item in value]
    return value.replace("\0", "") if isinstance(value, str) else value


def open_postgres(url: str) -> tuple[Saver, Store]:
    # Instances that start together take turns, and a bad address fails here with its own cause.
    with closing(AdvisoryLocks(url)) as locks, held(locks, "\0setup"), explained():
        with connect(url) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS jipsabu_format (version integer PRIMARY KEY)")
            connection.execute("INSERT INTO jipsabu_format VALUES (%s) ON CONFLICT DO NOTHING", (FORMAT,))
            PostgresSaver(connection).setup()
            PostgresStore(connection).setup()
            for table in postgres_history.SCHEMA:
                connection.execute(table)
            for view in views.VIEWS:
                # Asked first, since even IF NOT EXISTS waits for the table's writers.
                if not connection.execute("SELECT to_regclass(%s) AS found", (view.name,)).fetchall()[0][
                    "found"
                ]:
                    connection.execute(views.index(view, _field))
        pool: Pool = ConnectionPool(
            kwargs=options(url),
            min_size=1,
            max_size=POOL_SIZE,
            timeout=WAIT_SECONDS,
            check=lambda connection: _check(pool, connection),
            open=True,
        )
    atexit.register(pool.close)
    return Saver(pool), Store(pool)


def _check(pool: Pool, connection: Connection) -> None:
    """After a restart every idle connection is dead, and the pool would pause longer after each one."""
    try:
        pool.check_connection(connection)
    except psycopg.OperationalError:
        pool.drain()
        raise
