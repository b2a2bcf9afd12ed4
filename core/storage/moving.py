"""Copies a home's SQLite data to Postgres. The source is only read.

A ledger of hashes says what was copied. A second run therefore brings over only what changed, and does not
bring back what a user has erased since. What has also changed in Postgres is left as it is there.
"""

import hashlib
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Literal

import orjson
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.store.base import BaseStore

from core.errors import InputError
from core.records import Row, scan
from core.settings import Settings
from core.storage import postgres, sqlite
from core.storage.locks import held
from core.storage.postgres_connection import Connection, connect, explained
from core.storage.postgres_locks import AdvisoryLocks

Outcome = Literal["copied", "unchanged", "conflict"]
_LEDGER = "CREATE TABLE IF NOT EXISTS jipsabu_moved (name text PRIMARY KEY, version text NOT NULL)"


def move(settings: Settings, url: str) -> dict[str, Counter[Outcome]]:
    """How many conversations and records were copied, unchanged, or left because of a conflict."""
    if not (settings.home / sqlite.FILE_NAME).is_file():
        raise InputError(
            f"{settings.home}에 옮길 {sqlite.FILE_NAME}이 없습니다. JIPSABU_HOME을 확인해 주세요."
        )
    saver, store = sqlite.open_sqlite(settings)
    with closing(saver.conn), closing(store.conn):
        new_saver, new_store = postgres.open_postgres(url)
        with (
            closing(new_saver.pool),
            closing(AdvisoryLocks(url)) as locks,
            held(locks, "\0move"),
            explained(),
            connect(url) as ledger,
        ):
            ledger.execute(_LEDGER)
            # A thread id that is someone else's there must not be listed for this user, or get messages.
            owners = {item.key: item for item in scan(store, ("owners",))}
            taken = {k for k, own in owners.items() if _value(new_store, own) not in (None, own.value)}
            # Records go first: after an interruption, no conversation is without its owner.
            records = Counter(
                "conflict" if item.key in taken else _move_record(ledger, new_store, item)
                for item in scan(store)
                if item.space != ("probe",)
            )
            threads = Counter[Outcome]()
            for (thread_id,) in saver.conn.execute("SELECT DISTINCT thread_id FROM checkpoints").fetchall():
                with held(locks, thread_id):
                    outcome = (
                        "conflict"
                        if thread_id in taken
                        else _move_thread(ledger, saver, new_saver, thread_id)
                    )
                threads[outcome] += 1
    return {"conversations": threads, "records": records}


def _value(store: BaseStore, row: Row) -> object:
    found = store.get(row.space, row.key)
    return found.value if found else None


def _move_record(ledger: Connection, target: BaseStore, row: Row) -> Outcome:
    copy = partial(target.put, row.space, row.key, row.value)
    return _settle(ledger, [*row.space, row.key], row.value, _value(target, row), copy)


def _move_thread(ledger: Connection, source: sqlite.Saver, target: postgres.Saver, thread_id: str) -> Outcome:
    config: RunnableConfig = {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}
    here, there = source.get_tuple(config), target.get_tuple(config)
    assert isinstance(here, CheckpointTuple)
    copy = partial(target.put, config, here.checkpoint, here.metadata, here.checkpoint["channel_versions"])
    return _settle(ledger, thread_id, here.checkpoint["id"], there.checkpoint["id"] if there else None, copy)


def _settle(
    ledger: Connection, name: object, here: object, there: object, copy: Callable[[], object]
) -> Outcome:
    row = ledger.execute("SELECT version FROM jipsabu_moved WHERE name = %s", (_digest(name),)).fetchone()
    copied_before = row["version"] if row else _digest(None)
    if copied_before == _digest(here):
        return "unchanged"
    if there != here:
        if _digest(there) != copied_before:
            return "conflict"
        copy()
    ledger.execute(
        "INSERT INTO jipsabu_moved VALUES (%s, %s) "
        "ON CONFLICT (name) DO UPDATE SET version = EXCLUDED.version",
        (_digest(name), _digest(here)),
    )
    return "copied"


def _digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()
