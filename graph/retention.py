"""Erases what is older than `JIPSABU_RETENTION_DAYS`, by namespace, so that new kinds expire too."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from core import records, sessions, sign_outs, tickets, unanswered
from core.errors import AccessDeniedError
from core.records import Row
from core.storage import Storage
from core.storage.locks import FileLocks, held
from graph import erasure
from graph.guarded import GuardedGraph


def purge(graph: GuardedGraph) -> Counter[str]:
    """Counts the `conversations`, `files` and other `records` that went. Without the setting, none does."""
    storage, erased = erasure.storage_of(graph), Counter[str](conversations=0, files=0, records=0)
    if days := graph.settings.retention_days:
        cutoff = graph.settings.now() - timedelta(days)
        present = _expire_conversations_and_files(graph, storage, cutoff, erased)
        for row in records.scan(storage.store):
            if _is_left_behind(storage, row, present, cutoff):
                storage.store.delete(row.space, row.key)
                erased["records"] += 1
    for row in records.scan(storage.store, sign_outs.SPACE):
        if row.written < datetime.now(UTC) - timedelta(1):  # Its cookie has expired by now.
            storage.store.delete(row.space, row.key)
    if isinstance(locks := graph.services.locks, FileLocks):
        locks.sweep()
    storage.sweep()
    storage.scrub()
    storage.catch_up()
    return erased


def _expire_conversations_and_files(
    graph: GuardedGraph, storage: Storage, cutoff: datetime, erased: Counter[str]
) -> set[records.Namespace]:
    """Returns the spaces of the users who have been here since the cut-off."""
    present = set()
    for row in records.scan(storage.store):
        if row.space[0] != "users":
            continue
        if row.space[2:] == ("sessions",):
            has_expired = _before(row.value["updated"], cutoff) and _expire(graph, storage, row, cutoff)
            erased["conversations"] += has_expired
        elif row.space[2:] == ("attachments",):
            if has_expired := _before(row.value["added"], cutoff):
                storage.store.delete(row.space, row.key)
            erased["files"] += has_expired
        else:
            has_expired = row.written < cutoff
        if not has_expired:
            present.add(row.space[:2])
    return present


def _expire(graph: GuardedGraph, storage: Storage, row: Row, cutoff: datetime) -> bool:
    store, thread_id = storage.store, row.key
    with held(graph.services.locks, thread_id):
        # Read again: the user may have come back since the row was listed.
        session = records.read(store, row.space, thread_id)
        if session and not _before(session["updated"], cutoff):
            return False
        user = sessions.owner(store, thread_id)
        if user and records.user_space(user) == row.space[:2]:
            if any(not _before(one.updated, cutoff) for one in tickets.of_user(store, user, thread_id)):
                return False
            with suppress(AccessDeniedError):
                erasure.erase_held_thread(storage, user, thread_id)
        store.delete(row.space, thread_id)
    return True


def _is_left_behind(storage: Storage, row: Row, present: set[records.Namespace], cutoff: datetime) -> bool:
    if row.space[0] == "users":
        is_dated = row.space[2:] in (("sessions",), ("attachments",))
        is_away = not is_dated and row.space[:2] not in present and row.written < cutoff
        return is_away and not storage.store.search((*row.space[:2], "sessions"), limit=1)
    if row.space == records.TICKETS:  # One whose conversation was deleted through another server.
        return _before(row.value["updated"], cutoff) and not sessions.owner(
            storage.store, row.value["thread_id"]
        )
    return row.space == unanswered.SPACE and _before(row.value["sent"], cutoff)


def _before(moment: str, cutoff: datetime) -> bool:
    return datetime.fromisoformat(moment) < cutoff
