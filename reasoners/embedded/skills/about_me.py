"""Says what is remembered, and acknowledges a message that only tells about the user."""

import re
from collections.abc import Sequence

from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from reasoners.embedded import facts


def plan(turn: Turn) -> Plan | None:
    rules = beside(__file__)
    if re.search(rules["erases"], turn.question):
        return _plan(turn, "erase")
    if re.search(rules["asks"], turn.question, re.X) and not re.search(rules["unless"], turn.question):
        return _plan(turn, "recall")
    return acknowledgement(turn) if facts.only_tells(turn.question) else None


def acknowledgement(turn: Turn) -> Plan | None:
    """For a message that has facts and asks nothing. It is also the last resort before a decline."""
    asks = re.search(beside(__file__)["wants_more"], turn.question)
    return (
        _plan(turn, "introduce")
        if turn.pending is None and not asks and facts.extract(turn.question)
        else None
    )


def _plan(turn: Turn, intention: str) -> Plan:
    calls = [ToolCall(tool="get_user_summary")]
    return Plan(refine_question=turn.question, intention=intention, tool_plan=calls, skill="about_me")


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    rules = beside(__file__)
    uses = [Evidence(kind="fact", title="말씀해 주신 내용", text="")]
    if plan.intention == "erase":
        return Draft(text=f"## 핵심 요약\n{rules['erase']}", uses=[])
    told = facts.extract(turn.question, turn.memory) if plan.intention == "introduce" else []
    known = [fact for fact in {fact.key: fact for fact in [*turn.memory, *told]}.values() if fact.value]
    if told and not any(fact.value for fact in told):
        return Draft(text=f"## 핵심 요약\n{rules['withdrawn']}", uses=uses)
    if not known:
        return Draft(text=rules["nothing"], status="needs_info", uses=[])
    lines = "\n".join(f"- {fact.label}: {fact.value}" for fact in known)
    text = f"## 핵심 요약\n{rules[plan.intention]}\n{lines}\n\n## 추가 확인\n{rules['next']}"
    return Draft(text=text, uses=uses)
