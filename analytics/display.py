"""Query results as text that stands on its own in a terminal."""

import re
from typing import Any

from analytics.registry import Database
from core.evidence import Table

SHOWN_ROWS, SHOWN_COLUMNS = 15, 14
_UNGROUPED = re.compile(r"(?i:id|key|year|code|no)$|연도|년도|번호|코드")


def number(value: float, places: int = 2) -> str:
    if value == int(value):
        return f"{int(value):,}"
    text = f"{value:,.{places}f}" if abs(value) >= 10**-places else f"{value:.2g}"
    return re.sub(r"(\.\d\d\d*?)0+$", r"\1", text)


def literal(value: Any) -> str:
    """A cell's text is never Markdown or HTML."""
    text = " ".join(str(value).split())
    return re.sub(
        r"[\\|<>\[\]*`]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text if len(text) <= 120 else text[:120] + "…"
    )


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def cell(value: Any, column: str, places: int = 2) -> str:
    if value is None:
        return "-"
    return number(value, places) if is_number(value) and not _UNGROUPED.search(column) else str(value)


def markdown(table: Table, rows: int = SHOWN_ROWS, places: int = 2) -> str:
    names, shown = table.columns[:SHOWN_COLUMNS], table.rows[:rows]
    lines = [
        [literal(name) for name in names],
        ["---:" if any(is_number(row[i]) for row in shown) else "---" for i in range(len(names))],
        *(
            [literal(cell(value, name, places)) for name, value in zip(names, row, strict=False)]
            for row in shown
        ),
    ]
    if len(table.rows) > rows:
        lines.append([f"… 외 {len(table.rows) - rows:,}행", *[""] * (len(names) - 1)])
    if len(table.columns) > SHOWN_COLUMNS:
        for line, last in zip(
            lines, [f"… 외 {len(table.columns) - SHOWN_COLUMNS}열", "---", *[""] * len(lines)], strict=False
        ):
            line.append(last)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def notices(database: Database, found: Table) -> list[str]:
    said = ["실제 기록이 아니라 예시로 만든 샘플 데이터입니다."] if database.sample else []
    if found.truncated:
        said.append(
            f"결과가 많아 처음 {len(found.rows):,}행까지만 가져왔습니다. 전체를 보려면 조건을 좁혀 주세요."
        )
    return said
