"""Tells today's date and the time."""

import re
from collections.abc import Sequence

from core.reasoning import Draft, Observation, Plan, ToolCall, Turn

_ASKS = re.compile(
    r"(?:오늘|지금|현재)[은이]?(?:날짜|시간|시각|몇월며칠|며칠|몇일|몇시|무슨요일)[가-힣]{0,8}"
)


def plan(turn: Turn) -> Plan | None:
    bare = re.sub(r"\W", "", turn.question)
    if not _ASKS.fullmatch(bare) or not re.search("며칠|몇|무슨|알려|뭐|어떻게|날짜[는요]?$", bare):
        return None
    return Plan(
        refine_question=turn.question, intention="date", tool_plan=[ToolCall(tool="get_current_datetime")]
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    result = seen[0].result
    if not result.ok:
        return Draft(text=result.summary, status="unverified", uses=[])
    return Draft(text=f"## 핵심 요약\n지금은 한국 시간으로 {result.summary}입니다.", uses=result.evidence)
