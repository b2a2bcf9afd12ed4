"""The SQL behind the thread's last data answer."""

from core.evidence import Evidence, ToolResult
from core.reasoning import Args, Turn
from tools.base import tool


@tool(Args)
def show_last_query(_: Args, turn: Turn) -> ToolResult:
    """Return the SQL that the last data answer of this conversation ran, and its database's name."""
    last = turn.last_query or {}
    if not last.get("sql"):
        return ToolResult.failure("이 대화에서 실행한 쿼리가 아직 없습니다.")
    text = f"`{last['database']}` 데이터베이스에서 실행한 쿼리입니다.\n\n````sql\n{last['sql']}\n````"
    evidence = Evidence(kind="query", title="직전 쿼리", text=text)
    return ToolResult(summary="직전 쿼리", evidence=[evidence], sql=last["sql"])
