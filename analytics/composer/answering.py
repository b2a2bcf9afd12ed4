"""Answers a question from the catalogue: understand, write the SQL, run it, present the result."""

from collections.abc import Sequence

from analytics import connection, display, facts, shapes
from analytics.composer import sql, understanding, wording
from analytics.composer.selects import Query
from analytics.composer.understanding import OFFERED, PENDING, Reading
from analytics.lexer import cue
from analytics.request import TIME, Last, Request, UnclearError
from core.evidence import Carry, Evidence, Table, ToolResult
from core.reasoning import Turn

_REMEMBERED_ROWS = 50


def answer(turn: Turn, readings: Sequence[Reading]) -> ToolResult:
    try:
        return _answer(turn, *understanding.request_of(turn, readings))
    except UnclearError as error:
        others = [
            answer(turn, [rival]) for rival in readings[0].rivals if error.key in ("no_data", "other_unit")
        ]
        answered = [result for result in others if result.sql]
        return answered[0] if len(answered) == 1 else _asking(readings[0], error)


def _asking(reading: Reading, error: UnclearError) -> ToolResult:
    rest, at, messages = reading.without(*error.entry.get("drop", ())), error.at, {}
    for option in error.options:
        placed = reading.text[: at.start] + option + reading.text[at.stop :] if at else f"{rest} {option}"
        messages[option] = rest if cue("agreed", option) else placed.strip()
    waiting = {PENDING: None if error.entry.get("afresh") else rest, OFFERED: list(messages.values())}
    return ToolResult(
        summary="조건을 되묻습니다",
        missing=str(error),
        evidence=[Evidence(kind="fact", title="확인이 필요한 조건", text=str(error))],
        data={"choices": [{"label": label, "message": message} for label, message in messages.items()]},
        carry=Carry(pending=waiting),
    )


def _answer(turn: Turn, reading: Reading, request: Request) -> ToolResult:
    database, catalogue = reading.database, reading.database.catalogue
    query = sql.write(request, catalogue, database.dialect)
    span = facts.span(database, request.table)
    for period in query.periods:
        if span and ((period.end and period.end <= span[0]) or (period.start and period.start > span[1])):
            options = ["전체 기간", f"{span[1].year}년", f"{span[1].year}년 {span[1].month}월"]
            raise UnclearError(
                "no_data", period.label, catalogue.title, wording.coverage(span), options=options
            )
    found = connection.run(database, query.sql)
    rows = [
        [wording.label(c, v, catalogue) for c, v in zip(query.columns, row, strict=True)]
        for row in found.rows
    ]
    title = wording.title(request, query, catalogue)
    shaped, now = None, turn.settings.now().replace(tzinfo=None)
    if any(value is not None for row in rows for value in row):
        parts = [wording.headline(request, query, rows, catalogue, now, cut=found.truncated)]
        shaped = _shape(request, query, found.model_copy(update={"rows": rows}), title)
        if shaped.table and _form(request, query, len(rows)) != "sentence":
            parts.append(display.markdown(shaped.table, places=request.decimals))
    else:
        parts = [f"조건에 맞는 기록이 없습니다({title})."]
    notes = wording.basis(request, query, catalogue, span, now)
    notes[0] = notes[0].replace("조회 조건:", f"조회 조건: {display.literal(catalogue.title)} 데이터 /", 1)
    notes += shaped.notes if shaped else []
    if reading.asides:
        notes.append(f"‘{display.literal(' '.join(reading.asides))}’ 부분은 조회 조건으로 보지 않았습니다.")
    parts.append("\n".join(f"- {note}" for note in notes))
    shown = {
        key.group: list(dict.fromkeys(row[i] for row in found.rows if row[i] is not None))[:_REMEMBERED_ROWS]
        for i, key in enumerate(query.of("key"))
        if key.group in request.groups
    }
    last = Last(
        database=database.name, sql=query.sql, request=request, shown={k: v for k, v in shown.items() if v}
    )
    return ToolResult(
        summary=f"{database.title}: {len(rows):,}행",
        evidence=[Evidence(kind="query", title=database.title, text="\n\n".join(parts))],
        notices=display.notices(database, found),
        sql=query.sql,
        table=shaped.table if shaped else None,
        chart=shaped.chart if shaped else None,
        data={"database": database.name, **found.model_dump()},
        carry=Carry(last_query=last.model_dump(mode="json")),
    )


def _form(request: Request, query: Query, rows: int) -> str:
    keys = query.of("key")
    single = not keys or (len(keys) == 1 and rows == 1 and bool(request.limit))
    single = single or wording.reads_as_a_list(request, query, rows)
    form = request.form or "sentence"
    return "table" if request.detail or (form == "sentence" and not single) else form


def _shape(request: Request, query: Query, table: Table, title: str) -> shapes.Shaped:
    keys = query.of("key")
    table.columns = [
        f"{c.name}({c.unit})" if c.unit and not c.name.endswith(f"({c.unit})") else c.name
        for c in query.columns
    ]
    drawn = query.of("running") or (query.of("share") if request.part else [])
    over_time = request.previous is not None and request.times
    drawn = drawn or (query.of("rate") if over_time else []) or query.of("value")
    times = [i for i, key in enumerate(keys) if key.group.startswith(TIME)]
    layout = shapes.Layout(
        keys=list(range(len(keys))),
        values=[query.columns.index(column) for column in drawn if column.unit == drawn[0].unit],
        ordered=[] if request.order and len(keys) == 1 else times,
        shares=request.share,
        totals=[query.columns.index(column) for column in query.of("total")],
        stack=request.stack,
        colour=request.colour,
    )
    shaped = shapes.shape(table, _form(request, query, len(table.rows)), title, layout)
    if shaped.chart and (left := [column.name for column in drawn if column.unit != drawn[0].unit]):
        shaped.notes.append(f"단위가 다른 값({', '.join(left)})은 표에만 실었습니다.")
    return shaped
