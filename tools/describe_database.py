"""Picks the database for a question, and gives its schema and catalogue."""

from pydantic import Field

from core.evidence import Evidence, ToolResult
from core.reasoning import Args, Turn
from tools.base import tool


class Subject(Args):
    question: str = Field(default="", max_length=2000, description="The question, restated to stand alone.")
    database: str | None = Field(default=None, max_length=40, description="A database's name, if known.")
    list_all: bool = Field(default=False, description="List every database in brief instead.")


@tool(Subject)
def describe_database(args: Subject, turn: Turn) -> ToolResult:
    """Pick the database that fits a question and return its SQL dialect, tables, joins, measures and
    stored values. Call it before query_database. If no one database fits, it lists them to choose from."""
    from analytics import choice, describing, registry

    offered = turn.profile.databases
    known = registry.databases(turn.settings, offered)
    if not known:
        return ToolResult.failure("등록된 데이터베이스가 없습니다. `jipsabu db add`로 등록해 주세요.")
    question = args.question or turn.question
    best = (
        [registry.get(turn.settings, args.database, offered)]
        if args.database
        else choice.by_keyword(question, known)
    )
    if len(best) > 1:
        best = [d for d in best if d.name == (turn.last_query or {}).get("database")] or best
    database = None
    if not args.list_all:
        database = best[0] if len(best) == 1 else choice.by_meaning(turn.settings, question, best)
    if database is None:
        evidence = Evidence(kind="fact", title="등록된 데이터베이스", text=describing.overview(known))
        return ToolResult(summary=f"데이터베이스 {len(known)}개", evidence=[evidence])
    parts = describing.describe(database, question, known)
    return ToolResult(
        summary=f"{database.title} 선택",
        evidence=[Evidence(kind="fact", title=database.title, text=part) for part in parts],
        data={"database": database.name},
    )
