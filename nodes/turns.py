"""Gathers all that a step may know, from the state and the run's context."""

from collections.abc import Sequence
from copy import deepcopy
from typing import cast

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from core.case import Case
from core.context import Context
from core.errors import InputError
from core.evidence import Json
from core.reasoning import Exchange, Turn
from core.state import State
from housing.case import earlier, in_hand, memory
from housing.case.merging import without_turns

THREAD_KEYS = ("case", "pending", "last_query", "topic_start", "files", "handoff")
_NOTES = ("house", "home", "told_how_to_load_laws")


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
    turn = Turn(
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
        kept=_kept(state, context, str(asked.id)),
        case=notes(state),
        open=earlier.opened(state.get("pending")),
        pending=state.get("pending"),
        last_query=state.get("last_query"),
        attachments=list(dict.fromkeys([*state.get("files", []), *new])),
        new_attachments=new,
        usage=deepcopy(state["progress"].usage),
    )
    return in_hand.routed(turn, state.get("route"))


def notes(state: State) -> Json:
    return {key: value for key, value in state.get("case", {}).items() if key in _NOTES}


def stored(context: Context) -> Case:
    """A profile that keeps nothing recalls nothing."""
    if not context.loaded:
        fields = context.profile.memory_fields
        whole = memory.load(context.store, context.user_id) if fields else Case()
        context.loaded["case"] = memory.split(whole, fields)[0]
    return context.loaded["case"]


def _kept(state: State, context: Context, message_id: str) -> Case:
    own = state.get("case", {})
    slots = earlier.from_thread(own) | Case(slots=own.get("slots", {})).slots | stored(context).slots
    # A parent graph may trim its history, which withdraws nothing.
    standing = None if context.nested else {str(message.id) for message in state["messages"]}
    return without_turns(Case(slots=slots), context.thread_id, standing, message_id)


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
