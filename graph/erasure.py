"""Deleting a conversation, and forgetting a user. Each returns whether the bytes have left the disk yet."""

from core import records, sessions, tickets, unanswered
from core.storage import Storage
from core.storage.locks import held
from graph.guarded import GuardedGraph


def delete_thread(graph: GuardedGraph, user_id: str, thread_id: str) -> bool:
    """Erase one of a user's conversations, with its tickets."""
    storage = storage_of(graph)
    with held(graph.services.locks, thread_id):
        erase_held_thread(storage, user_id, thread_id)
    return storage.scrub()


def forget_user(graph: GuardedGraph, user_id: str) -> bool:
    """Erase a user's conversations, tickets and every record in their namespace."""
    storage = storage_of(graph)
    for session in sessions.list_all(storage.store, user_id):
        with held(graph.services.locks, session.id):
            erase_held_thread(storage, user_id, session.id)
    tickets.erase(storage.store, user_id)
    unanswered.erase(storage.store, user_id)
    records.erase_all(storage.store, records.user_space(user_id))
    return storage.scrub()


def erase_held_thread(storage: Storage, user_id: str, thread_id: str) -> None:
    """The listing goes last, so that an erasure that was cut short can be asked for again."""
    sessions.check_access(storage.store, user_id, thread_id)
    storage.checkpointer.delete_thread(thread_id)
    tickets.erase(storage.store, user_id, thread_id)
    unanswered.erase(storage.store, user_id, thread_id)
    sessions.drop(storage.store, user_id, thread_id)


def storage_of(graph: GuardedGraph) -> Storage:
    assert graph.storage is not None, "needs a graph from build_graph()"
    return graph.storage
