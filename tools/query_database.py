"""Runs one read-only query and gives its result the form asked for."""

import re
from typing import Literal

from pydantic import Field

from core.evidence import Carry, Evidence, ToolResult
from core.reasoning import Args, Turn
from tools.base import tool

_EVIDENCE_ROWS = 40


class Statement(Args):
    database: str = Field(max_length=40, description="The name that describe_database gave.")
    sql: str = Field(
        description="One SELECT. Put label columns first, and compute and round every figure here."
    )
    form: Literal["sentence", "table", "pivot", "bar", "stack", "line", "pie", "chart"] = Field(
        default="table",
        description="As the user asked; `chart` when no type is named, `stack` for stacked bars. "
        "For `pivot` select the row key, the column key and the value. For several series select the axis, "
        "the series and the value.",
    )
    title: str = Field(default="", max_length=100, description="A short Korean title for a chart.")


@tool(Statement)
def query_database(args: Statement, turn: Turn) -> ToolResult:
    """Run one read-only SELECT and show the result as a sentence, table, pivot table or chart. Code
    draws the chart. On an error, correct the SQL from the message and call again."""
    from analytics import connection, display, registry, shapes

    database = registry.get(turn.settings, args.database, turn.profile.databases)
    found = connection.run(database, args.sql)
    shaped = shapes.Shaped()
    if found.rows:
        shaped = shapes.shape(found, args.form, args.title, shapes.guess_layout(found))
    text = "조건에 맞는 기록이 없습니다(0행)."
    if found.rows:
        rows = display.markdown(shaped.table or found, _EVIDENCE_ROWS, places=4)
        text = f"조회 결과는 {len(found.rows):,}행입니다.\n\n{rows}"
    if dates := dict.fromkeys(re.findall(r"'(\d{4}-\d\d(?:-\d\d)?)", args.sql)):
        text += f"\n\n쿼리에 쓰인 날짜: {', '.join(dates)}"
    return ToolResult(
        summary=f"{database.title}: {len(found.rows):,}행",
        evidence=[Evidence(kind="query", title=database.title, text=text)],
        notices=display.notices(database, found) + shaped.notes,
        sql=args.sql,
        table=shaped.table,
        chart=shaped.chart,
        data={"database": database.name, **found.model_dump()},
        carry=Carry(last_query={"database": database.name, "sql": args.sql}),
    )
