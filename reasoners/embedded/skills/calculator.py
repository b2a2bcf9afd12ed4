"""Answers a question about a sum or a date with a calculator, and asks for the fact that is missing."""

from collections.abc import Sequence

from core.evidence import Carry, Json
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from reasoners.embedded.reading import doubts
from reasoners.embedded.reading.requests import Request, understand
from reasoners.embedded.worksheets import refusal, sections

_WHICH_FIGURE = (
    "말씀하신 숫자가 어느 항목인가요? "
    "보증금, 월세, 금리, 만기일처럼 항목 이름과 함께 알려 주시면 다시 계산해 드립니다."
)


def plan(turn: Turn) -> Plan | None:
    requests = understand(turn)
    if not requests:
        return None
    doubted = next((request for request in requests if request.doubt and not request.unclear), None)
    return Plan(
        refine_question=turn.question,
        intention="계산",
        tool_plan=[
            ToolCall(tool=f"calc_{request.topic}", args=request.args)
            for request in requests
            if not (request.unclear or doubted)
        ],
        follows=any(request.follows for request in requests),
        notes={"remembered": requests[0].remembered, "doubted": _waiting_on(doubted) if doubted else None},
    )


def _waiting_on(request: Request) -> Json:
    # A proposed amount was told apart from the present one by the same doubtful reading.
    dropped = (request.doubt, f"new_{request.doubt}" if request.topic == "rent_cap" else None)
    args = {field: value for field, value in request.args.items() if field not in dropped}
    return {"tool": f"calc_{request.topic}", "args": args, "needs": request.doubt}


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    if pending := plan.notes.get("doubted"):
        text = doubts.question(pending["tool"].removeprefix("calc_"), pending["needs"])
        return Draft(text=text, status="needs_info", uses=[], carry=Carry(pending=pending))
    if not seen:
        return Draft(text=_WHICH_FIGURE, status="needs_info", uses=[], carry=Carry(pending=turn.pending))
    results = [observation.result for observation in seen if observation.result.ok]
    if not results:
        return refusal(seen[0])
    lines = [result.data["lines"] for result in results]
    if area := plan.notes.get("remembered"):
        lines.append({"inputs": [f"지역은 전에 관심 지역으로 말씀하신 곳({area})으로 보았습니다."]})
    waiting = next((result for result in results if result.missing), None)
    return Draft(
        text=sections(lines, asking=all(result.missing for result in results)),
        status="needs_info" if waiting else "answered",
        uses=[evidence for result in results for evidence in result.evidence],
        carry=Carry(pending=waiting.carry.pending if waiting else None),
    )
