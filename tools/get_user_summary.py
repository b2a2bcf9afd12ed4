"""What is remembered about the caller."""

from core.evidence import Evidence, ToolResult
from core.reasoning import Args, Turn
from housing.case import memory
from tools.base import tool


@tool(Args)
def get_user_summary(_: Args, turn: Turn) -> ToolResult:
    """Return what the user has said about themselves: areas, budget, constraints, goals and situation."""
    facts = memory.recall(turn.store, turn.user_id)
    if not facts:
        return ToolResult(summary="기억하고 있는 정보가 없습니다.", data={"facts": []})
    # The values stay out of the evidence: a user's own figure never supports a limit.
    labels = ", ".join(dict.fromkeys(fact.label for fact in facts))
    return ToolResult(
        summary=f"기억하고 있는 정보: {labels}",
        evidence=[Evidence(kind="fact", title="기억하고 있는 정보", text=labels)],
        data={"facts": [fact.model_dump() for fact in facts]},
    )
