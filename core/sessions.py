"""Who owns a thread, and each user's list of conversations."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

from core import records
from core.errors import AccessDeniedError

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

LOCAL_USER = "local"
_OWNERS = ("owners",)
_TITLE_CHARS = 60


class Session(BaseModel):
    id: str
    title: str
    profile: str
    updated: str
    unread: bool = False
    """A person at the desk has replied since the user last had it open."""


def owner(store: "BaseStore", thread_id: str) -> str | None:
    found = records.read(store, _OWNERS, thread_id)
    return str(found["user_id"]) if found else None


def check_access(store: "BaseStore", user_id: str, thread_id: str) -> None:
    if owner(store, thread_id) not in (None, user_id):
        raise AccessDeniedError(
            "다른 사용자가 시작한 대화입니다. 그 대화를 시작한 user_id를 쓰거나 새 대화를 시작해 주세요."
        )


def touch(store: "BaseStore", user_id: str, session: Session) -> None:
    """Claim a new thread or mark an old one as used. The caller holds the thread's lock."""
    check_access(store, user_id, session.id)
    known = records.read(store, _space(user_id), session.id)
    title = (known or {}).get("title") or session.title[:_TITLE_CHARS]
    records.write(
        store, _space(user_id), session.id, {**session.model_dump(exclude={"unread"}), "title": title}
    )
    mark_read(store, user_id, session.id)
    if owner(store, session.id) is None:
        records.write(store, _OWNERS, session.id, {"user_id": user_id})


def find(store: "BaseStore", user_id: str, thread_id: str) -> Session | None:
    found = records.read(store, _space(user_id), thread_id)
    return Session.model_validate(found) if found else None


def list_all(store: "BaseStore", user_id: str) -> list[Session]:
    """Most recently used first."""
    unread = records.read_all(store, _unread(user_id))
    kept = records.read_all(store, _space(user_id)).items()
    found = (Session.model_validate({**value, "unread": key in unread}) for key, value in kept)
    return sorted(found, key=lambda session: session.updated, reverse=True)


def mark_unread(store: "BaseStore", user_id: str, thread_id: str) -> None:
    records.write(store, _unread(user_id), thread_id, {"unread": True})


def mark_read(store: "BaseStore", user_id: str, thread_id: str) -> None:
    """The mark is a record of its own, so that reading needs no lock."""
    if records.read(store, _unread(user_id), thread_id):
        store.delete(_unread(user_id), thread_id)


def drop(store: "BaseStore", user_id: str, thread_id: str) -> None:
    store.delete(receipts(user_id), thread_id)
    mark_read(store, user_id, thread_id)
    store.delete(_OWNERS, thread_id)
    store.delete(_space(user_id), thread_id)


def receipts(user_id: str) -> records.Namespace:
    """By thread, the requests that were answered, so that a repeated one is not run again."""
    return records.user_space(user_id, "receipts")


def _unread(user_id: str) -> records.Namespace:
    return records.user_space(user_id, "unread")


def _space(user_id: str) -> records.Namespace:
    return records.user_space(user_id, "sessions")
