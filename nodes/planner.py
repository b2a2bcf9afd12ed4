"""Restates the question and chooses the first tool calls."""

from core.privacy import mask_json
from core.reasoning import Turn
from core.state import MAX_CALLS_PER_ROUND, State, advanced, route_of


def planner(state: State, turn: Turn) -> State:
    plan = turn.reasoner.plan(turn, route_of(state))
    plan = plan.model_copy(update={"tool_plan": plan.tool_plan[:MAX_CALLS_PER_ROUND]})
    tools = ", ".join(call.tool[:40] for call in plan.tool_plan)
    return {
        "plan": plan,
        "draft": None,
        "verdict": None,
        "progress": advanced(state, calls=None),
        "steps": [{"result": tools or "도구 없이 답변", "plan": mask_json(plan.shown())}],
    }
