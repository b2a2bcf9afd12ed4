"""Tickets: threads that were handed to a person. Whoever changes one holds its thread's lock."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from core import records

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage
    from langgraph.store.base import BaseStore

OPERATOR = "operator"
"""The `name` of a message that a person at the desk wrote."""
MAX_LINES = 200
Reason = Literal["requested", "no_answer", "failed_check"]

_TICKETS = records.TICKETS
WAITING = records.View("jipsabu_tickets_waiting", _TICKETS, "status", ("-urgency", "opened"))
LATEST = records.View("jipsabu_tickets_latest", _TICKETS, "status", ("-updated",))
OF_USER = records.View("jipsabu_tickets_of_user", _TICKETS, "user_id", ("id",))
_REASONS = {"requested": "상담원 요청", "no_answer": "근거를 찾지 못함", "failed_check": "답변 검증 실패"}
_URGENCIES = ("낮음", "보통", "높음", "긴급")


class Line(BaseModel):
    role: Literal["user", "bot", "operator"]
    text: str


class Ticket(BaseModel):
    id: str
    user_id: str
    thread_id: str
    profile: str
    reason: Reason
    intent: str
    urgency: int
    summary: str
    transcript: list[Line]
    opened: str
    updated: str
    opening: str = ""
    """The summary as it stood when the ticket was opened."""
    replies: int = 0
    status: Literal["open", "closed"] = "open"

    @property
    def reason_label(self) -> str:
        return _REASONS[self.reason]

    @property
    def urgency_label(self) -> str:
        return _URGENCIES[self.urgency]


def transcript_of(messages: Sequence["BaseMessage"]) -> list[Line]:
    return [
        Line(role="user" if m.type == "human" else "operator" if m.name == OPERATOR else "bot", text=m.text)
        for m in messages[-MAX_LINES:]
    ]


def id_for(store: "BaseStore", thread_id: str, message_id: str) -> str:
    """The same for a message each time that it is answered, so that regenerating opens no second ticket.

    Short enough to type. It grants nothing, so it need not be hard to guess.
    """
    ticket_id = f"{thread_id}\0{message_id}"
    while True:
        ticket_id = hashlib.sha256(ticket_id.encode()).hexdigest()[:8]
        if (taken := find(store, ticket_id)) is None or taken.thread_id == thread_id:
            return ticket_id


def opened_by(store: "BaseStore", thread_id: str, message_id: str) -> Ticket | None:
    return find(store, id_for(store, thread_id, message_id))


def save(store: "BaseStore", ticket: Ticket) -> None:
    # The pointer goes first: after a crash between the two writes it leads nowhere, and no ticket is doubled.
    records.write(store, _latest(ticket.user_id), ticket.thread_id, {"id": ticket.id})
    records.write(store, _TICKETS, ticket.id, ticket.model_dump(mode="json"))


def find(store: "BaseStore", ticket_id: str) -> Ticket | None:
    value = records.read(store, _TICKETS, ticket_id)
    return Ticket.model_validate(value) if value else None


def open_in(store: "BaseStore", user_id: str, thread_id: str) -> Ticket | None:
    """A thread has at most one open ticket."""
    pointer = records.read(store, _latest(user_id), thread_id)
    ticket = find(store, pointer["id"]) if pointer else None
    return ticket if ticket and ticket.status == "open" else None


def listed(store: "BaseStore", closed: bool, limit: int, offset: int) -> list[Ticket]:
    """Open tickets, the most urgent first and then the oldest; or closed ones, the latest first."""
    view, status = (LATEST, "closed") if closed else (WAITING, "open")
    return [*map(Ticket.model_validate, records.select(store, view, status, limit, offset))]


def of_user(store: "BaseStore", user_id: str, thread_id: str | None = None) -> list[Ticket]:
    own = records.select(store, OF_USER, user_id)
    return [Ticket.model_validate(value) for value in own if thread_id in (None, value["thread_id"])]


def erase(store: "BaseStore", user_id: str, thread_id: str | None = None) -> None:
    """Erase a user's tickets, or those of one of their threads."""
    for ticket in of_user(store, user_id, thread_id):
        store.delete(_latest(user_id), ticket.thread_id)
        store.delete(_TICKETS, ticket.id)


def _latest(user_id: str) -> records.Namespace:
    return records.user_space(user_id, "latest_ticket")
