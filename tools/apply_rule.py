"""A guide's rule applied to the user's case."""

from pydantic import Field

from core.evidence import ToolResult
from core.reasoning import Args, Turn
from housing import verdicts
from housing.verdicts.applying import apply
from ingest import guides
from tools.base import tool
from tools.search_korean_law import with_sync_hint


class RuleArgs(Args):
    topic: str = Field(max_length=200, description="A guide's id, such as leaving-early")


@tool(RuleArgs)
def apply_rule(args: RuleArgs, turn: Turn) -> ToolResult:
    """Give a guide, and its verdict for this user's case where code can decide one."""
    guide = guides.get(turn.settings, args.topic, turn.profile.collections)
    if guide is None:
        return ToolResult.failure("그런 안내는 없습니다. search_korean_law로 찾은 안내의 id를 써 주세요.")
    rule = verdicts.for_guide(args.topic)
    # The rules are those of homes. A shop has another act.
    decides = rule and (turn.case.get("property") != "non_housing" or args.topic.startswith("commercial"))
    result = apply(rule, turn) if rule and decides else ToolResult(summary="")
    summary = result.summary if result.evidence else guide.title
    result = result.model_copy(update={"summary": summary, "evidence": [*result.evidence, guide]})
    return with_sync_hint(result, turn)
