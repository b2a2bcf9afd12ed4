"""Tells today's date and the time."""

from collections.abc import Sequence

from core.reasoning import Draft, Observation, Plan, ToolCall, Turn


def plan(turn: Turn) -> Plan:
    return Plan(
        refine_question=turn.question, intention="date", tool_plan=[ToolCall(tool="get_current_datetime")]
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    result = seen[0].result
    if not result.ok:
        return Draft(text=result.summary, status="unverified", uses=[])
    return Draft(text=f"## 핵심 요약\n지금은 한국 시간으로 {result.summary}입니다.", uses=result.evidence)
