"""Stores each message once, so that a thread grows linearly.

A message's row points at the one before it, and a checkpoint holds only the newest row's digest.
Old checkpoints and forks stay readable, since a changed message begins a new branch.
"""

import hashlib
import sqlite3
from collections import OrderedDict
from collections.abc import Sequence

import orjson
from langchain_core.messages import BaseMessage, message_to_dict, messages_from_dict

from core.errors import StorageError
from core.storage.adapters import masked

SCHEMA = """CREATE TABLE IF NOT EXISTS messages (
    thread_id TEXT NOT NULL, digest TEXT NOT NULL, parent TEXT NOT NULL, body BLOB NOT NULL,
    PRIMARY KEY (thread_id, digest)
)"""
BROKEN = "대화 기록의 일부를 읽을 수 없습니다. 백업을 복원하거나 새 대화를 시작해 주세요."
_CACHED_THREADS = 64
_Chain = list[tuple[str, BaseMessage]]


def link(parent: str, message: BaseMessage) -> tuple[str, str, bytes]:
    """A message's row: its digest, its parent's and its body."""
    body = orjson.dumps(message_to_dict(message), option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(parent.encode() + body).hexdigest()[:32], parent, body


def opened(body: bytes) -> BaseMessage:
    return messages_from_dict([orjson.loads(body)])[0]


class History:
    """Not thread-safe: the saver calls it under its own lock."""

    def __init__(self) -> None:
        self._recent: OrderedDict[str, _Chain] = OrderedDict()

    def save(self, cursor: sqlite3.Cursor, thread_id: str, messages: Sequence[BaseMessage]) -> str:
        """Write the messages that are new, and return the digest that stands for the whole list."""
        chain: _Chain = []
        for known, message in zip(self._recent.get(thread_id, ()), messages, strict=False):
            if vars(known[1]) != vars(message):
                break
            chain.append(known)
        head = chain[-1][0] if chain else ""
        for message in map(masked, messages[len(chain) :]):
            head, parent, body = link(head, message)
            cursor.execute(
                "INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?)", (thread_id, head, parent, body)
            )
            chain.append((head, message))
        cursor.connection.commit()
        self._keep(thread_id, chain)
        return head

    def load(self, cursor: sqlite3.Cursor, thread_id: str, head: str) -> list[BaseMessage]:
        known = self._recent.get(thread_id, [])
        places = {digest: place for place, (digest, _) in enumerate(known, start=1)}
        newer: _Chain = []
        while head and head not in places:
            query = "SELECT parent, body FROM messages WHERE thread_id = ? AND digest = ?"
            row = cursor.execute(query, (thread_id, head)).fetchone()
            if row is None:
                raise StorageError(BROKEN)
            newer.append((head, opened(row[1])))
            head = row[0]
        chain = known[: places.get(head, 0)] + newer[::-1]
        self._keep(thread_id, chain)
        return [message.model_copy() for _, message in chain]

    def drop(self, thread_id: str) -> None:
        self._recent.pop(thread_id, None)

    def _keep(self, thread_id: str, chain: _Chain) -> None:
        self._recent[thread_id] = chain
        self._recent.move_to_end(thread_id)
        if len(self._recent) > _CACHED_THREADS:
            self._recent.popitem(last=False)
