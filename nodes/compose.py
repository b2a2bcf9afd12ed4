"""Writes the draft, or asks for more tools while rounds remain."""

from core.reasoning import Draft
from core.state import MAX_CALLS_PER_ROUND, MAX_TOOL_ROUNDS, SPARE_TOOL_ROUNDS, State, advance, work_of


def compose(state: State) -> State:
    work = work_of(state)
    assert work.plan is not None
    may_call = work.rounds < min(len(work.plan.tool_plan) + SPARE_TOOL_ROUNDS, MAX_TOOL_ROUNDS)
    feedback = work.verdict.reason if work.verdict else None
    written = work.turn.reasoner.compose(
        work.turn, work.plan, work.seen, feedback=feedback, may_call=may_call
    )
    if isinstance(written, Draft):
        return advance(work, draft=written, retries=work.retries + (feedback is not None))
    if may_call and written:
        return advance(work, calls=tuple(written[:MAX_CALLS_PER_ROUND]), draft=None)
    return advance(work, draft=None)
