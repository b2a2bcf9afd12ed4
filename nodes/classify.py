"""Decides which way the question goes."""

from checks import policy
from core.reasoning import Draft, Route, Turn
from core.state import State
from nodes import person

_LABELS = {
    "simple": "간단한 대화",
    "tools": "근거가 필요한 질문",
    "decline": "상담 범위 밖",
    "handoff": "담당자 연결",
}


def classify(state: State, turn: Turn) -> State:
    if person.keeps_the_bot_quiet(turn) or person.is_accepted(turn, state["messages"]):
        route = Route(kind="handoff", follows=True)
    elif refusal := policy.refusal(turn.question):
        route = Route(kind="decline", intent="fraud", reply=Draft(text=refusal, status="out_of_scope"))
    else:
        route = turn.reasoner.classify(turn)

    update: State = {
        "route": route,
        "files": list(turn.attachments),
        "steps": [{"result": _LABELS[route.kind]}],
    }
    if not route.follows and route.kind != "simple":
        update["topic_start"] = len(state["messages"]) - 1
        if turn.profile.related_turns_only:
            update["last_query"] = None
    return update
