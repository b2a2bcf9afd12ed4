"""Gathers all that a step may know, from the state and the run's context."""

from collections.abc import Sequence
from copy import deepcopy
from typing import cast

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from core.context import Context
from core.errors import InputError
from core.reasoning import Exchange, Turn
from core.state import State

THREAD_KEYS = ("case", "pending", "last_query", "topic_start", "files", "handoff")


def inherited(state: State) -> State:
    """A subgraph begins each turn with the messages alone, so its last answer carries the thread's keys."""
    if "files" in state:
        return {}
    kept = (message.response_metadata.get("thread") for message in reversed(state["messages"]))
    return cast(State, next(filter(None, kept), {}))


def turn_of(state: State, context: Context) -> Turn:
    messages, profile = state.get("messages", []), context.profile
    asked = next((message for message in reversed(messages) if isinstance(message, HumanMessage)), None)
    if asked is None:
        raise InputError("질문이 비어 있습니다. 궁금한 내용을 question에 적어 주세요.")
    start = state.get("topic_start", 0) if profile.related_turns_only else 0
    new = asked.response_metadata.get("attachments", [])
    return Turn(
        settings=context.settings,
        store=context.store,
        reasoner=context.reasoner,
        profile=profile,
        user_id=context.user_id,
        thread_id=context.thread_id,
        today=context.settings.now().date(),
        question=str(asked.text),
        message_id=str(asked.id),
        history=_exchanges(messages[start:], profile.history_window),
        memory=context.memory,
        case=state.get("case", {}),
        pending=state.get("pending"),
        last_query=state.get("last_query"),
        attachments=list(dict.fromkeys([*state.get("files", []), *new])),
        new_attachments=new,
        usage=deepcopy(state["progress"].usage),
    )


def _exchanges(messages: Sequence[AnyMessage], window: int) -> list[Exchange]:
    """The last answered turns. One that was cut short, or that someone else answered, is passed over."""
    found: list[Exchange] = []
    for place in range(len(messages) - 1, 0, -1):
        if len(found) == window:
            break
        question, reply = messages[place - 1], messages[place]
        kept = reply.response_metadata
        if isinstance(question, HumanMessage) and isinstance(reply, AIMessage) and "answer" in kept:
            answer = {**kept["answer"], "text": reply.text}
            found.append(Exchange(str(question.text), str(reply.text), answer, kept.get("plan") or {}))
    return found[::-1]
