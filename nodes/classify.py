"""Begins a turn: gathers what may be known, and decides which way the question goes."""

from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.config import get_config, get_store

from checks import policy
from core import memory
from core.reasoning import Draft, Exchange, Route, Turn
from core.services import Services
from core.state import Sealed, State, Work
from core.tickets import OPERATOR
from nodes import person
from prompts.loader import load_profile

_LABELS = {
    "simple": "간단한 대화",
    "tools": "근거가 필요한 질문",
    "decline": "상담 범위 밖",
    "handoff": "담당자 연결",
}


def classify(services: Services, state: State) -> State:
    turn = _begin(services, state)
    if person.has_the_thread(turn) or person.is_accepted(turn, state["messages"]):
        route = Route(kind="handoff", follows=True)
    elif refusal := policy.refusal(turn.question):
        route = Route(kind="decline", intent="fraud", reply=Draft(text=refusal, status="out_of_scope"))
    else:
        route = turn.reasoner.classify(turn)

    update: State = {
        "answer": None,
        "files": list(turn.attachments),
        "steps": [{"result": _LABELS[route.kind]}],
    }
    if not route.follows and route.kind != "simple":
        update["topic_start"] = len(state["messages"]) - 1
        if turn.profile.related_turns_only:
            turn = replace(turn, history=(), last_query=None)
            update["last_query"] = None
    update["work"] = Sealed(Work(turn, route))
    return update


def _begin(services: Services, state: State) -> Turn:
    config, store, settings = get_config()["configurable"], get_store(), services.settings
    profile = load_profile(settings, config["profile"])
    start = state.get("topic_start", 0) if profile.related_turns_only else 0
    new = state.get("attachments", [])
    return Turn(
        settings=settings,
        store=store,
        reasoner=services.reasoner,
        profile=profile,
        user_id=config["user_id"],
        thread_id=config["thread_id"],
        today=settings.now().date(),
        question=state["question"],
        history=_exchanges(state["messages"][start:], profile.history_window),
        memory=memory.recall(store, config["user_id"]) if profile.memory_fields else (),
        case=state.get("case", {}),
        pending=state.get("pending"),
        last_query=state.get("last_query"),
        attachments=list(dict.fromkeys([*state.get("files", []), *new])),
        new_attachments=new,
    )


def _exchanges(messages: Sequence[AnyMessage], window: int) -> list[Exchange]:
    """The last answered turns. A question whose turn was cut short has no answer, and is passed over."""
    found: list[Exchange] = []
    for place in range(len(messages) - 1, 0, -1):
        if len(found) == window:
            break
        question, reply = messages[place - 1], messages[place]
        if isinstance(question, HumanMessage) and isinstance(reply, AIMessage) and reply.name != OPERATOR:
            kept = reply.response_metadata
            answer = {**kept.get("answer", {}), "text": reply.text}
            found.append(Exchange(str(question.text), str(reply.text), answer, kept.get("plan") or {}))
    return found[::-1]
