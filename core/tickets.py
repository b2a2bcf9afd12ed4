"""Tickets: threads that were handed to a person."""

import uuid
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from core import records
from core.evidence import Json

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

_TICKETS = ("tickets",)


class Ticket(BaseModel):
    id: str
    user_id: str
    thread_id: str
    profile: str
    reason: str
    summary: str
    transcript: list[Json]
    urgency: int = 1
    opened: str
    status: Literal["open", "closed"] = "open"


def new_id() -> str:
    return uuid.uuid4().hex


def save(store: "BaseStore", ticket: Ticket) -> None:
    records.write(store, _TICKETS, ticket.id, ticket.model_dump(mode="json"))


def find(store: "BaseStore", ticket_id: str) -> Ticket | None:
    value = records.read(store, _TICKETS, ticket_id)
    return Ticket.model_validate(value) if value else None


def list_all(store: "BaseStore") -> list[Ticket]:
    return [Ticket.model_validate(value) for value in records.read_all(store, _TICKETS).values()]


def erase(store: "BaseStore", user_id: str, thread_id: str | None = None) -> None:
    """Erase a user's tickets, or those of one of their threads."""
    for ticket in list_all(store):
        if ticket.user_id == user_id and thread_id in (None, ticket.thread_id):
            store.delete(_TICKETS, ticket.id)
