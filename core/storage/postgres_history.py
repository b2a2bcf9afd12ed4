"""Keeps a thread linear on Postgres, where each version of `messages` is a whole copy of the conversation.

The newest version stays in LangGraph's own table, which Aegra reads too. Older ones are emptied there, and
are read back from the chain of `history.py`.
"""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint, CheckpointTuple
from langgraph.checkpoint.serde.base import SerializerProtocol
from psycopg import Cursor
from psycopg.rows import DictRow

from core.errors import StorageError
from core.storage import history

SCHEMA = (
    """CREATE TABLE IF NOT EXISTS jipsabu_messages (
        thread_id text, digest text, parent text NOT NULL, body bytea NOT NULL,
        PRIMARY KEY (thread_id, digest)
    )""",
    """CREATE TABLE IF NOT EXISTS jipsabu_heads (
        thread_id text, version text, head text NOT NULL, whole boolean NOT NULL,
        PRIMARY KEY (thread_id, version)
    )""",
)
_BLOB = "thread_id = %(thread)s AND checkpoint_ns = '' AND channel = 'messages'"


def compact(
    cursor: Cursor[DictRow], serde: SerializerProtocol, config: RunnableConfig, checkpoint: Checkpoint
) -> None:
    """Make this checkpoint's messages the thread's one whole copy."""
    if config["configurable"]["checkpoint_ns"]:
        return
    messages = checkpoint["channel_values"]["messages"]
    at: dict[str, Any] = {
        "thread": str(config["configurable"]["thread_id"]),
        "version": str(checkpoint["channel_versions"]["messages"]),
    }
    query = "SELECT whole FROM jipsabu_heads WHERE thread_id = %(thread)s AND version = %(version)s"
    known = cursor.execute(query, at).fetchone()
    if known and known["whole"]:
        return
    with cursor.connection.transaction():
        if known:  # A fork has made an older version the newest again.
            at["type"], at["blob"] = serde.dumps_typed(messages)
            refill = "UPDATE checkpoint_blobs SET type = %(type)s, blob = %(blob)s"
            cursor.execute(f"{refill} WHERE {_BLOB} AND version = %(version)s", at)
        cursor.execute(
            "WITH older AS (UPDATE jipsabu_heads SET whole = false WHERE thread_id = %(thread)s AND whole "
            "RETURNING version) UPDATE checkpoint_blobs SET type = 'empty', blob = NULL "
            f"WHERE {_BLOB} AND version IN (SELECT version FROM older)",
            at,
        )
        cursor.execute(
            "INSERT INTO jipsabu_heads VALUES (%(thread)s, %(version)s, %(head)s, true) "
            "ON CONFLICT (thread_id, version) DO UPDATE SET whole = true",
            at | {"head": _chain(cursor, at["thread"], messages)},
        )


def _chain(cursor: Cursor[DictRow], thread_id: str, messages: Sequence[BaseMessage]) -> str:
    cursor.execute("SELECT digest FROM jipsabu_messages WHERE thread_id = %s", (thread_id,))
    stored, head = {row["digest"] for row in cursor.fetchall()}, ""
    for message in messages:
        head, parent, body = history.link(head, message)
        if head not in stored:
            cursor.execute(
                "INSERT INTO jipsabu_messages VALUES (%s, %s, %s, %s)", (thread_id, head, parent, body)
            )
    return head


def lacks_messages(checkpoint: Checkpoint) -> bool:
    return "messages" in checkpoint["channel_versions"] and "messages" not in checkpoint["channel_values"]


def restore(cursor: Cursor[DictRow], found: Sequence[CheckpointTuple]) -> None:
    for thread_id in {str(one.config["configurable"]["thread_id"]) for one in found}:
        cursor.execute("SELECT version, head FROM jipsabu_heads WHERE thread_id = %s", (thread_id,))
        heads = {row["version"]: row["head"] for row in cursor.fetchall()}
        cursor.execute("SELECT digest, parent, body FROM jipsabu_messages WHERE thread_id = %s", (thread_id,))
        links = {row["digest"]: (row["parent"], history.opened(row["body"])) for row in cursor.fetchall()}
        for one in (one for one in found if str(one.config["configurable"]["thread_id"]) == thread_id):
            head, messages = heads.get(str(one.checkpoint["channel_versions"]["messages"])), []
            while head:
                if head not in links:
                    raise StorageError(history.BROKEN)
                head, message = links[head]
                messages.append(message.model_copy())
            one.checkpoint["channel_values"]["messages"] = messages[::-1]


def erase(cursor: Cursor[DictRow], thread_id: str) -> None:
    cursor.execute("DELETE FROM jipsabu_heads WHERE thread_id = %s", (thread_id,))
    cursor.execute("DELETE FROM jipsabu_messages WHERE thread_id = %s", (thread_id,))


def erase_orphans(cursor: Cursor[DictRow]) -> None:
    """Another server deletes a thread from LangGraph's own tables alone."""
    for table in ("jipsabu_heads", "jipsabu_messages"):
        cursor.execute(
            f"DELETE FROM {table} own "
            "WHERE NOT EXISTS (SELECT FROM checkpoints WHERE thread_id = own.thread_id)"
        )
