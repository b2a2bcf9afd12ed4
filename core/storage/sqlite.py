"""The checkpointer and the store, in one SQLite file."""

import asyncio
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

import orjson
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.base import Op, Result
from langgraph.store.sqlite import SqliteStore

from core.errors import StorageError
from core.evidence import Json
from core.records import FORMAT, Namespace, Row, View
from core.settings import Settings
from core.storage import history, views
from core.storage.adapters import ThreadedSaver, masked, masked_ops
from core.storage.locks import FileLocks, held

FILE_NAME = "jipsabu.sqlite"
_BUSY_SECONDS = 60
_CHANGES = "last_message_with"
_CAUSES = {
    sqlite3.SQLITE_FULL: "디스크가 가득 찼습니다. 공간을 확보해 주세요. 앞서 저장된 대화는 그대로 있습니다.",
    sqlite3.SQLITE_IOERR: "디스크에 읽고 쓰지 못했습니다. 디스크의 빈 공간과 상태를 확인해 주세요.",
    sqlite3.SQLITE_BUSY: "다른 프로그램이 오래 잠그고 있습니다. 그 프로그램을 닫고 다시 시도해 주세요.",
    **dict.fromkeys(
        (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
        "파일에 쓸 수 없습니다. JIPSABU_HOME을 쓰기 권한이 있는 폴더로 지정해 주세요.",
    ),
    **dict.fromkeys(
        (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB),
        "파일이 손상되었습니다. JIPSABU_HOME의 이 파일을 백업으로 바꾸거나 다른 곳으로 옮겨 주세요.",
    ),
}


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        # A failed write also fails the COMMIT that follows it, which hides the first cause.
        for failure in (error.__context__, error):
            if cause := _CAUSES.get(getattr(failure, "sqlite_errorcode", 0) & 0xFF):
                raise StorageError(f"저장소({FILE_NAME}) 오류: {cause}") from error
        raise


def _answer_in(message: BaseMessage) -> Json:
    return {"text": message.content, **message.response_metadata.get("answer", {})}


def _shortened(answer: Json, known: Json) -> Json:
    """The last message holds the answer already, so a checkpoint needs only what differs."""
    if known.keys() != answer.keys():
        return answer
    return {_CHANGES: {key: value for key, value in answer.items() if value != known[key]}}


def _field(name: str) -> str:
    return f"json_extract(CAST(value AS TEXT), '$.{name}')"


class Saver(ThreadedSaver, SqliteSaver):
    def __init__(self, connection: sqlite3.Connection) -> None:
        SqliteSaver.__init__(self, connection)
        self._history = history.History()

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        with _explained(), super().cursor(transaction) as cursor:
            yield cursor

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        found = super().get_tuple(config)
        if found is None:
            with self.lock:
                self._history.drop(str(config["configurable"]["thread_id"]))
        return found and self._with_messages(found)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        # The parent holds the lock while it yields, so read to the end first.
        return map(self._with_messages, [*super().list(config, filter=filter, before=before, limit=limit)])

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        values = dict(checkpoint["channel_values"])
        messages = values.pop("messages", None)
        values = masked(values)
        if messages is not None:
            with self.cursor() as cursor:
                head = self._history.save(cursor, str(config["configurable"]["thread_id"]), messages)
            values["messages"] = {"head": head}
            if messages and values.get("answer"):
                values["answer"] = _shortened(values["answer"], _answer_in(masked(messages[-1])))
        return super().put(config, {**checkpoint, "channel_values": values}, metadata, new_versions)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        super().put_writes(config, [(name, masked(value)) for name, value in writes], task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        super().delete_thread(thread_id)
        with self.cursor() as cursor:
            self._history.drop(str(thread_id))
            cursor.execute("DELETE FROM messages WHERE thread_id = ?", (str(thread_id),))

    def _with_messages(self, found: CheckpointTuple) -> CheckpointTuple:
        values = found.checkpoint["channel_values"]
        if "messages" in values:
            with self.cursor(transaction=False) as cursor:
                thread_id = str(found.config["configurable"]["thread_id"])
                values["messages"] = self._history.load(cursor, thread_id, values["messages"]["head"])
            if _CHANGES in (values.get("answer") or ()):
                values["answer"] = deepcopy(_answer_in(values["messages"][-1])) | values["answer"][_CHANGES]
        return found


class Store(SqliteStore):
    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with _explained():
            return super().batch(masked_ops(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def select(self, view: View, value: str | int, limit: int, offset: int) -> list[Json]:
        query = views.query(view, _field, "?", f"INDEXED BY {view.name}")
        with _explained(), self.lock:
            found = self.conn.execute(query, (value, limit, offset)).fetchall()
        return [orjson.loads(row[0]) for row in found]

    def rows_after(self, space: Namespace, key: str, limit: int) -> list[Row]:
        query = (
            "SELECT prefix, key, value, updated_at FROM store "
            "WHERE (prefix, key) > (?, ?) ORDER BY prefix, key LIMIT ?"
        )
        with _explained(), self.lock:
            found = self.conn.execute(query, (".".join(space), key, limit)).fetchall()
        return [
            Row(
                tuple(prefix.split(".")),
                key,
                orjson.loads(value),
                datetime.fromisoformat(at).replace(tzinfo=UTC),
            )
            for prefix, key, value, at in found
        ]


def open_sqlite(settings: Settings) -> tuple[Saver, Store]:
    path = settings.folder() / FILE_NAME
    with _explained(), held(FileLocks(settings.folder("locks")), FILE_NAME):
        first = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
        found = first.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            first.close()
            raise StorageError(
                f"{path}은(는) 더 새로운 버전의 집사부가 만든 파일입니다(형식 {found}, 이 버전은 {FORMAT}). "
                "파일은 건드리지 않았습니다. 집사부를 업그레이드해 주세요."
            )
        second = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False, isolation_level=None)
        for connection in (first, second):
            connection.executescript("PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON;")
        saver, store = Saver(first), Store(second)
        saver.setup()
        store.setup()
        for view in views.VIEWS:
            second.execute(views.index(view, _field))
        if found < FORMAT:
            first.executescript(f"{history.SCHEMA}; PRAGMA user_version={FORMAT};")
    return saver, store
