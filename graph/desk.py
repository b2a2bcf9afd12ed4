"""The operator's side of a hand-off. Front doors decide who may call these."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from langchain_core.messages import AIMessage, AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.store.base import BaseStore

from core import attachments, sessions, tickets
from core.errors import InputError
from core.privacy import mask_secrets
from core.settings import MAX_QUESTION_CHARS
from core.state import State
from core.storage.locks import held
from core.tickets import Ticket
from graph.admission import cleaned
from graph.guarded import GuardedGraph

PAGE = 200


def inbox(graph: GuardedGraph, closed: bool = False, page: int = 1) -> list[Ticket]:
    """Open tickets, the most urgent first and then the oldest; or closed ones, the latest first."""
    return tickets.listed(_store(graph), closed, PAGE, (page - 1) * PAGE)


def ticket(graph: GuardedGraph, ticket_id: str) -> Ticket:
    """An open ticket shows the conversation as it stands; a closed one, as it stood at the close."""
    found = tickets.find(_store(graph), cleaned(ticket_id))
    if found is None:
        raise InputError("그 번호의 문의가 없습니다. 번호가 틀렸거나 이용자가 대화를 지웠을 수 있습니다.")
    if found.status == "open" and (messages := _messages(graph, found)):
        found.transcript = tickets.transcript_of(messages)
    return found


def files(graph: GuardedGraph, ticket_id: str) -> list[attachments.Attachment]:
    """Those attached in the conversation and not deleted since, for as long as its ticket is open."""
    found = ticket(graph, ticket_id)
    messages = _messages(graph, found) if found.status == "open" else []
    ids = dict.fromkeys(
        one for message in messages for one in message.response_metadata.get("attachments", [])
    )
    return [file for one in ids if (file := attachments.find(_store(graph), found.user_id, one))]


def open_ticket(graph: GuardedGraph, user_id: str, thread_id: str) -> Ticket | None:
    return tickets.open_in(_store(graph), user_id, thread_id)


def reply(graph: GuardedGraph, ticket_id: str, text: str) -> Ticket:
    """Add a person's message to the ticket's conversation."""
    if len(text) > MAX_QUESTION_CHARS:
        raise InputError(f"답변이 너무 깁니다. {MAX_QUESTION_CHARS:,}자 이내로 나누어 보내 주세요.")
    if not (text := mask_secrets(cleaned(text))):
        raise InputError("답변이 비어 있습니다. 보낼 내용을 적어 주세요.")
    with _editing(graph, ticket_id) as found:
        if found.status == "closed":
            raise InputError("이미 종료된 문의라 답변을 보낼 수 없습니다.")
        if not _messages(graph, found):
            raise InputError("이 문의의 대화가 남아 있지 않아 답변을 보낼 수 없습니다. 문의를 종료해 주세요.")
        found.updated = graph.settings.now().isoformat()
        about = {tickets.OPERATOR: {"ticket": found.id, "at": found.updated}}
        message = AIMessage(text, id=str(uuid.uuid4()), name=tickets.OPERATOR, response_metadata=about)
        _write(graph, found, {"messages": [message]})
        sessions.mark_unread(_store(graph), found.user_id, found.thread_id)
        found.transcript += tickets.transcript_of([message])
        found.replies += 1
        tickets.save(_store(graph), found)
    return found


def close(graph: GuardedGraph, ticket_id: str, text: str = "") -> Ticket:
    """Give the conversation back to the bot, after any last reply. Closing twice is harmless."""
    if text.strip():
        reply(graph, ticket_id, text)
    with _editing(graph, ticket_id) as found:
        if found.status == "open":
            found.status, found.updated = "closed", graph.settings.now().isoformat()
            tickets.save(_store(graph), found)
            if _messages(graph, found):
                _write(graph, found, {"handoff": None})
    return found


@contextmanager
def _editing(graph: GuardedGraph, ticket_id: str) -> Iterator[Ticket]:
    with held(graph.services.locks, ticket(graph, ticket_id).thread_id):
        yield ticket(graph, ticket_id)  # It may have changed during the wait.


def _messages(graph: GuardedGraph, found: Ticket) -> list[AnyMessage]:
    if sessions.owner(_store(graph), found.thread_id) != found.user_id:
        return []
    return list(graph.get_state(_config(found)).values.get("messages", []))


def _write(graph: GuardedGraph, found: Ticket, update: State) -> None:
    graph.append(_config(found), update)


def _config(found: Ticket) -> RunnableConfig:
    return {"configurable": {"user_id": found.user_id, "thread_id": found.thread_id}}


def _store(graph: GuardedGraph) -> BaseStore:
    return cast(BaseStore, graph.store)
