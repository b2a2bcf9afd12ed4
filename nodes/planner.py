"""Restates the question and chooses the first tool calls."""

from core.state import MAX_CALLS_PER_ROUND, State, advance, work_of


def planner(state: State) -> State:
    work = work_of(state)
    plan = work.turn.reasoner.plan(work.turn, work.route)
    calls = tuple(plan.tool_plan[:MAX_CALLS_PER_ROUND])
    update = advance(work, plan=plan, calls=calls, draft=None, verdict=None)
    update["steps"] = [{"result": ", ".join(call.tool[:40] for call in calls) or "도구 없이 답변"}]
    return update
