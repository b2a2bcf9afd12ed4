"""Writes the draft, mends a rejected one, or asks for more tools while rounds remain."""

from dataclasses import replace

from core.reasoning import Draft, Plan, Turn
from core.state import MAX_CALLS_PER_ROUND, MAX_RETRIES, MAX_TOOL_ROUNDS, SPARE_TOOL_ROUNDS, State, advanced

_SPENT = "AI 모델의 답변이 근거와 맞는지 확인되지 않아 내장 엔진으로 답했습니다."


def compose(state: State, turn: Turn) -> State:
    plan = state["plan"] or Plan(refine_question=turn.question, intention="")
    progress, verdict = state["progress"], state["verdict"]
    if verdict and progress.retries >= MAX_RETRIES and not turn.usage.model_is_down:
        turn.usage.model_is_down = True
        turn.usage.fallbacks.insert(0, _SPENT)
    written = turn.reasoner.compose(
        replace(turn, rejected=verdict),
        plan,
        state["observations"],
        feedback=verdict.reason if verdict else None,
        may_call=_may_call(state, plan, turn),
    )
    if isinstance(written, Draft):
        retries = min(progress.retries + bool(verdict), MAX_RETRIES)
        return {"draft": written, "progress": advanced(state, retries=retries)}
    calls = written[:MAX_CALLS_PER_ROUND] if _may_call(state, plan, turn) else []
    return {"draft": None, "progress": advanced(state, calls=calls)}


def _may_call(state: State, plan: Plan, turn: Turn) -> bool:
    """The embedded reasoner, standing in, needs rounds of its own."""
    allowed = MAX_TOOL_ROUNDS if turn.usage.model_is_down else len(plan.tool_plan) + SPARE_TOOL_ROUNDS
    return state["progress"].rounds < min(allowed, MAX_TOOL_ROUNDS)
