"""Today's date and the time in Seoul."""

from core.evidence import Evidence, ToolResult
from core.reasoning import Args, Turn
from tools.base import tool


@tool(Args)
def get_current_datetime(_: Args, turn: Turn) -> ToolResult:
    """Return today's date, weekday and the time in Korea."""
    now = turn.settings.now()
    weekday = "월화수목금토일"[now.weekday()]
    text = f"{now.year}년 {now.month}월 {now.day}일 {weekday}요일 {now:%H:%M}"
    evidence = Evidence(kind="fact", title="현재 날짜와 시각", text=text, effective=now.date().isoformat())
    return ToolResult(summary=text, evidence=[evidence], data={"now": now.isoformat(timespec="seconds")})
