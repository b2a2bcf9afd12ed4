"""Drafts the letter that was asked for from the case, and again when a later message fills a blank."""

import re
from collections.abc import Sequence
from typing import get_args

from core.evidence import Choice
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from housing.letters import Kind, LetterArgs
from reasoners.embedded.worksheets import refusal, sections

_TOOL = "draft_letter"
_RECENT_TURNS = 3


def plan(turn: Turn) -> Plan | None:
    assert turn.route is not None
    kind = (turn.route.asked[0].topic or "").partition(".")[2]
    if _TOOL not in turn.profile.tools or kind not in (*get_args(Kind), "any"):
        return None
    if turn.case.get("role") == "landlord":
        return None
    args = {key: turn.case.get(key) for key in LetterArgs.model_fields}
    args["kind"] = _from_context(turn) if kind == "any" else kind
    args["renewed"] = (
        args["kind"] == "notice_to_leave" and args["renewed"] in ("implied", "requested")
    ) or None
    if args["kind"] == "repair_request":
        story = " ".join([*(past.question for past in turn.history[-_RECENT_TURNS:]), turn.question])
        args["defect"] = ", ".join(dict.fromkeys(re.findall(beside(__file__)["defects"], story))) or None
    if (
        args["kind"] == "deposit_demand"
        and args["deposit"]
        and 0 < turn.case.get("recovered", 0) < args["deposit"]
    ):
        args["deposit"] -= turn.case["recovered"]
    call = ToolCall(tool=_TOOL, args={key: value for key, value in args.items() if value is not None})
    topic = f"letters.{args['kind'] or 'any'}"
    return Plan(
        refine_question=turn.question, intention="문서 작성", tool_plan=[call], follows=True, topic=topic
    )


def _from_context(turn: Turn) -> str | None:
    words = beside(__file__)
    if chosen := next((kind for kind, label in words["choices"].items() if label == turn.question), None):
        return str(chosen)
    for topic in (past.plan.get("topic") or "" for past in reversed(turn.history[-_RECENT_TURNS:])):
        kind = next((kind for kind, rule in words["after"].items() if re.search(rule, topic)), None)
        if kind:
            return (
                "notice_to_leave"
                if kind == "renewal_request" and turn.case.get("wants") == "leave"
                else str(kind)
            )
    return "deposit_demand" if turn.case.get("deposit_returned") in ("no", "part") else None


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    result = seen[0].result
    if not result.ok:
        return refusal(turn, seen[0])
    if result.missing:
        choices = [Choice(label=label, message=label) for label in beside(__file__)["choices"].values()]
        return Draft(text=result.missing, status="needs_info", uses=[], choices=choices)
    return Draft(text=sections([result.data["lines"]]), uses=result.evidence)
