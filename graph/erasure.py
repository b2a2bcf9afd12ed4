"""Deleting a conversation, and forgetting a user."""

from core import records, sessions, tickets
from core.storage import Storage
from core.storage.locks import held
from graph.guarded import GuardedGraph


def delete_thread(graph: GuardedGraph, user_id: str, thread_id: str) -> None:
    """Erase one of a user's conversations, with its tickets."""
    storage = _storage(graph)
    _delete(graph, storage, user_id, thread_id)
    tickets.erase(storage.store, user_id, thread_id)
    storage.scrub()


def forget_user(graph: GuardedGraph, user_id: str) -> None:
    """Erase a user's conversations, memory, attachments and tickets."""
    storage = _storage(graph)
    for session in sessions.list_all(storage.store, user_id):
        _delete(graph, storage, user_id, session.id)
    tickets.erase(storage.store, user_id)
    records.erase_all(storage.store, records.user_space(user_id))
    storage.scrub()


def _delete(graph: GuardedGraph, storage: Storage, user_id: str, thread_id: str) -> None:
    with held(graph.services.locks, thread_id):
        sessions.check_access(storage.store, user_id, thread_id)
        storage.checkpointer.delete_thread(thread_id)
        sessions.drop(storage.store, user_id, thread_id)


def _storage(graph: GuardedGraph) -> Storage:
    assert graph.storage is not None, "needs a graph from build_graph()"
    return graph.storage
