"""Writes the draft, or asks for more tools while rounds remain."""

from core.reasoning import Draft, Plan, Turn
from core.state import MAX_CALLS_PER_ROUND, MAX_TOOL_ROUNDS, SPARE_TOOL_ROUNDS, State, advanced


def compose(state: State, turn: Turn) -> State:
    plan = state["plan"] or Plan(refine_question=turn.question, intention="")
    progress, verdict = state["progress"], state["verdict"]
    may_call = progress.rounds < min(len(plan.tool_plan) + SPARE_TOOL_ROUNDS, MAX_TOOL_ROUNDS)
    feedback = verdict.reason if verdict else None
    written = turn.reasoner.compose(turn, plan, state["observations"], feedback=feedback, may_call=may_call)
    if isinstance(written, Draft):
        return {"draft": written, "progress": advanced(state, retries=progress.retries + bool(verdict))}
    return {
        "draft": None,
        "progress": advanced(state, calls=written[:MAX_CALLS_PER_ROUND] if may_call else []),
    }
