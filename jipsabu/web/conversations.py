"""A user's stored conversations, as the page and REST show them."""

from dataclasses import replace
from typing import cast

from langchain_core.messages import BaseMessage, HumanMessage
from langgraph.store.base import BaseStore

from core import sessions, tickets
from core.answer import Answer
from graph import desk
from graph.guarded import GuardedGraph
from jipsabu.web.failures import not_found
from jipsabu.web.schemas import Conversation, Message
from nodes.person import has_the_thread


def owned(graph: GuardedGraph, user_id: str, session_id: str) -> sessions.Session:
    if session := sessions.find(cast(BaseStore, graph.store), user_id, session_id):
        return session
    raise not_found("대화를")


def load(graph: GuardedGraph, user_id: str, session_id: str) -> Conversation:
    session = owned(graph, user_id, session_id)
    sessions.mark_read(cast(BaseStore, graph.store), user_id, session_id)
    values = graph.get_state({"configurable": {"user_id": user_id, "thread_id": session_id}}).values
    handed_off = desk.open_ticket(graph, user_id, session_id) is not None
    return Conversation(
        **session.model_dump(),
        messages=[shown(message) for message in values.get("messages", [])],
        handed_off=handed_off,
        with_a_person=handed_off
        and has_the_thread(replace(graph.turn(user_id=user_id), thread_id=session_id)),
    )


def shown(message: BaseMessage) -> Message:
    kept, message_id, text = message.response_metadata, str(message.id), str(message.text)
    if isinstance(message, HumanMessage):
        return Message(id=message_id, role="user", text=text, attachments=kept.get("attachments", []))
    if message.name == tickets.OPERATOR:
        return Message(id=message_id, role="operator", text=text)
    answer = Answer.model_validate({**kept["answer"], "text": text}) if "answer" in kept else None
    return Message(id=message_id, role="assistant", text=text, answer=answer)
