"""Questions about the registered databases."""

from collections.abc import Sequence

from core.evidence import Choice
from core.reasoning import Draft, Observation, Plan, Status, ToolCall, Turn

_READ_ONLY = "데이터베이스는 읽기 전용이라 데이터를 바꾸거나 지울 수 없습니다. 조회할 내용을 말씀해 주세요."


def _plan(turn: Turn, intention: str, *calls: ToolCall, follows: bool = False, reply: str = "") -> Plan:
    notes = {"reply": reply} if reply else {}
    return Plan(
        refine_question=turn.question,
        intention=intention,
        tool_plan=list(calls),
        follows=follows,
        notes=notes,
    )


def _statement(turn: Turn) -> Plan | None:
    """SQL typed as it is goes to the database whose tables it names."""
    from analytics import choice, registry

    known = registry.databases(turn.settings, turn.profile.databases)
    best = choice.by_keyword(turn.question, known)
    best = [d for d in best if d.name == (turn.last_query or {}).get("database")] or best
    if not best:
        return None
    return _plan(
        turn,
        "SQL 실행",
        ToolCall(tool="query_database", args={"database": best[0].name, "sql": turn.question}),
    )


def sees(turn: Turn) -> float:
    return 0.9 if plan(turn) else 0


def plan(turn: Turn) -> Plan | None:
    if not turn.profile.databases:
        return None
    from analytics.composer import understanding
    from analytics.lexer import cue

    question = turn.question
    if cue("clock", question):
        return None
    if cue("statement", question):
        return _statement(turn)
    last = understanding.last_query(turn)
    if last and cue("show_sql", question):
        return _plan(turn, "쿼리 보기", ToolCall(tool="show_last_query"), follows=True)
    if cue("overview", question) and not cue("rules", question):
        return _plan(turn, "데이터 안내", ToolCall(tool="describe_database", args={"list_all": True}))
    readings = understanding.understand(turn, question)
    if not readings:
        return None
    reading = readings[0]
    if cue("write", question) and reading.unknown:
        return _plan(turn, "데이터 변경 요청", reply=_READ_ONLY)
    if (
        reading.follows
        and last
        and not last.request
        and all(t.kind in ("form", "again", "refer") for t in reading.tokens)
    ):
        form = next((token.name for token in reading.tokens if token.kind == "form"), "table")
        again = ToolCall(
            tool="query_database", args={"database": last.database, "sql": last.sql, "form": form}
        )
        return _plan(turn, "다른 형태로 보기", again, follows=True)
    call = ToolCall(tool="ask_database", args={"question": question})
    return _plan(
        turn,
        f"{reading.database.catalogue.title} 데이터 조회",
        call,
        follows=reading.follows or reading.resumed,
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft | list[ToolCall]:
    if reply := plan.notes.get("reply"):
        return Draft(text=reply, status="needs_info", uses=[])
    result = seen[-1].result
    if not result.ok:
        return Draft(text=f"조회하지 못했습니다. {result.summary}", status="unverified", uses=[])
    text = result.evidence[0].text
    choices = [Choice.model_validate(choice) for choice in result.data.get("choices", ())]
    status: Status = "needs_info" if result.missing else "answered"
    return Draft(text=text, status=status, uses=result.evidence, choices=choices)
