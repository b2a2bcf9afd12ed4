"""Says what is remembered, and acknowledges a message that only tells about the user."""

import re
from collections.abc import Sequence

from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from reasoners.embedded import facts


def plan(turn: Turn) -> Plan | None:
    rules = beside(__file__)
    if re.search(rules["asks"], turn.question):
        intention = "recall"
    elif (
        turn.pending is None
        and not re.search(rules["wants_more"], turn.question)
        and facts.extract(turn.question)
    ):
        intention = "introduce"
    else:
        return None
    return Plan(
        refine_question=turn.question, intention=intention, tool_plan=[ToolCall(tool="get_user_summary")]
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    rules = beside(__file__)
    told = facts.extract(turn.question) if plan.intention == "introduce" else []
    known = [fact for fact in {fact.key: fact for fact in [*turn.memory, *told]}.values() if fact.value]
    if not known:
        return Draft(text=rules["nothing"], status="needs_info", uses=[])
    lines = "\n".join(f"- {fact.label}: {fact.value}" for fact in known)
    text = f"## 핵심 요약\n{rules[plan.intention]}\n{lines}\n\n## 추가 확인\n{rules['next']}"
    return Draft(text=text, uses=[Evidence(kind="fact", title="말씀해 주신 내용", text="")])
