"""Lays out the lines of calculators and letters under the answer's headings."""

from collections.abc import Mapping, Sequence

from core.case import Open
from core.evidence import Carry
from core.reasoning import Draft, Observation, Turn
from housing.case import in_hand


def sections(sheets: Sequence[Mapping[str, Sequence[str]]], *, asking: bool = False) -> str:
    def gathered(*names: str) -> list[str]:
        return list(dict.fromkeys(line for name in names for sheet in sheets for line in sheet.get(name, ())))

    def bullets(*names: str) -> str:
        return "\n".join(f"- {line}" for line in gathered(*names))

    def titled(title: str, body: str) -> str:
        return f"{title}\n{body}" if body else ""

    if asking:
        return "\n\n".join(filter(None, [f"**{gathered('summary')[0]}**", bullets("inputs", "rule")]))
    letter = "\n".join(f"> {line}  " if line else ">" for sheet in sheets for line in sheet.get("letter", ()))
    detail = [
        letter,
        bullets("rule"),
        titled("### 계산", bullets("working")),
        titled("### 일정", bullets("timeline")),
    ]
    parts = [
        titled("## 핵심 요약", bullets("summary", "inputs")),
        titled("## 상세 설명", "\n\n".join(filter(None, detail))),
        titled("## 주의사항", bullets("caution")),
        titled("## 추가 확인", bullets("next")),
    ]
    return "\n\n".join(filter(None, parts))


def refusal(turn: Turn, failed: Observation) -> Draft:
    """Says why the arguments were refused, and keeps them, so that the reply has only to correct one."""
    cause = failed.result.summary
    if "Value error, " in cause:
        cause = cause.partition("Value error, ")[2].partition(";")[0] + "."
    elif " should " in cause:
        cause = "말씀하신 내용 가운데 계산할 수 있는 범위를 벗어난 것이 있습니다."
    topic = turn.route.asked[0].topic if turn.route and turn.route.asked else None
    pending = Open(
        topic=topic or "", home=in_hand.home(turn), supposed=in_hand.not_kept(turn, {})
    ).model_dump()
    text = f"{cause} 확인해서 다시 알려 주시겠어요?"
    return Draft(text=text, status="needs_info", uses=[], carry=Carry(pending=pending))
