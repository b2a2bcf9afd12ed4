"""Gives a result the form asked for: a table, a pivot table or a chart."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from analytics import chart_specs
from analytics.chart_specs import Point
from analytics.display import is_number
from core.evidence import Json, Table

MAX_BARS, MAX_SERIES, MAX_SLICES, MAX_PIVOT_COLUMNS = 40, 12, 12, 60
_TIME_NAME = re.compile(
    r"(?i:year|month|date|day|hour|quarter|week|period)|연도|년|월$|분기|날짜|일자|시간대"
)


@dataclass
class Layout:
    """Which columns label a row, which are drawn, and which labels run in time."""

    keys: list[int]
    values: list[int]
    ordered: list[int]
    shares: bool = False
    totals: list[int] = field(default_factory=list)
    """A pivot's totals: of its rows, of its columns and of all."""
    stack: str = ""
    colour: str = ""


@dataclass
class Shaped:
    table: Table | None = None
    chart: Json | None = None
    notes: list[str] = field(default_factory=list)


def guess_layout(table: Table) -> Layout:
    """For SQL that someone else wrote: labels come first, numbers after."""
    places = range(len(table.columns))
    numeric = [i for i in places if all(row[i] is None or is_number(row[i]) for row in table.rows)]
    timed = [
        i
        for i in places[:-1]
        if (all(re.match(r"(19|20)\d\d($|[-년])", str(row[i])) for row in table.rows) and i not in numeric)
        or (
            _TIME_NAME.search(table.columns[i])
            and all(
                isinstance(row[i], str) or (isinstance(row[i], int) and row[i] < 2100) for row in table.rows
            )
        )
    ]
    keys = [
        i
        for i in places
        if i not in numeric or (i in timed and i < 2) or (i == 0 and len(table.rows) > 1 and len(places) > 1)
    ]
    return Layout(keys, [i for i in numeric if i not in keys], [i for i in timed if i in keys])


def _label(value: Any) -> str:
    return "(없음)" if value is None else str(value)


def _in_time_order(labels: list[str]) -> list[str]:
    def place(label: str) -> list[int]:
        weekday = "월화수목금토일".find(label[0]) if label.endswith("요일") else -1
        return [weekday, *map(int, re.findall(r"\d+", label))]

    return sorted(labels, key=place)


def _pivot(table: Table, layout: Layout) -> Shaped:
    if len(layout.keys) < 2 or not layout.values:
        wide = layout.keys and len(layout.values) > 1
        return Shaped(
            table, notes=[] if wide else ["피벗 테이블에는 행과 열 두 기준이 필요해 일반 표로 보여 드립니다."]
        )
    *down, across = layout.keys
    heads = list(dict.fromkeys(_label(row[across]) for row in table.rows))
    heads = _in_time_order(heads) if across in layout.ordered else heads
    cells = {(tuple(row[i] for i in down), _label(row[across])): row for row in table.rows}
    if len(heads) > MAX_PIVOT_COLUMNS or len(cells) < len(table.rows):
        return Shaped(table, notes=["열이 너무 많거나 한 칸에 값이 여럿이라 일반 표로 보여 드립니다."])
    values = [i for i in range(len(table.columns)) if i not in layout.keys + layout.totals]
    pairs = [(head, value) for value in values for head in heads]
    names = [head if len(values) == 1 else f"{head} {table.columns[value]}" for head, value in pairs]
    rows = [
        [*key, *(cells[key, head][value] if (key, head) in cells else None for head, value in pairs)]
        for key in dict.fromkeys(key for key, _ in cells)
    ]
    if layout.totals:
        of_row, of_column, of_all = layout.totals
        ends = {key: row[of_row] for (key, _), row in cells.items()}
        feet = {(head, values[0]): row[of_column] for (_, head), row in cells.items()}
        rows = [[*row, end] for row, end in zip(rows, ends.values(), strict=True)]
        rows.append(["합계", *[""] * (len(down) - 1), *map(feet.get, pairs), table.rows[0][of_all]])
        names.append("합계" if len(values) == 1 else f"{table.columns[values[0]]} 합계")
    pivoted = Table(columns=[table.columns[i] for i in down] + names, rows=rows, truncated=table.truncated)
    return Shaped(pivoted, notes=[f"표의 값: {table.columns[values[0]]}"] if len(values) == 1 else [])


def _points(table: Table, layout: Layout) -> tuple[list[Point], str, str]:
    """The points, with the names of the axis and of the series."""
    names = table.columns
    if not layout.keys:
        return [Point(names[i], "", table.rows[0][i]) for i in layout.values], "", ""
    axis = layout.ordered[-1] if layout.ordered else layout.keys[0]
    rest = [i for i in layout.keys if i != axis]
    points = [
        Point(
            _label(row[axis]),
            " · ".join([_label(row[i]) for i in rest] + [names[v]] * (len(layout.values) > 1)),
            row[v],
        )
        for row in table.rows
        for v in layout.values
    ]
    if layout.ordered:
        order = {
            label: i for i, label in enumerate(_in_time_order(list(dict.fromkeys(p.label for p in points))))
        }
        points.sort(key=lambda point: order[point.label])
    return points, names[axis], " · ".join(names[i] for i in rest)


def _chart(table: Table, form: str, title: str, layout: Layout) -> Shaped:
    points, axis, legend = _points(table, layout)
    points = [point for point in points if point.value is not None]
    if not points:
        return Shaped(table, notes=["차트로 그릴 숫자가 없어 표로 보여 드립니다."])
    labels, series = (list(dict.fromkeys(point[i] for point in points)) for i in (0, 1))
    notes = []
    if form == "chart":
        sliced = layout.shares and len(labels) <= 8 and len(series) == 1
        form = "line" if layout.ordered and len(labels) > 2 else "pie" if sliced else "bar"
    if form == "pie" and (len(series) > 1 or any(point.value < 0 for point in points)):
        form = "bar"
        notes.append("음수가 있거나 기준이 둘이라 원그래프 대신 막대그래프로 그렸습니다.")
    if form == "pie" and len(points) > MAX_SLICES:
        points.sort(key=lambda point: -point.value)
        points[MAX_SLICES - 1 :] = [Point("그 밖의 항목", "", sum(p.value for p in points[MAX_SLICES - 1 :]))]
        notes.append("작은 항목은 차트에서 하나로 묶었습니다. 표에는 모두 있습니다.")
    elif len(series) > MAX_SERIES or (len(labels) > MAX_BARS and not layout.ordered):
        size = {name: sum(abs(p.value) for p in points if p.series == name) for name in series}
        largest = sorted(series, key=lambda name: -size[name])[:MAX_SERIES]
        kept = set(labels if layout.ordered else labels[:MAX_BARS])
        points = [point for point in points if point.series in largest and point.label in kept]
        notes.append("항목이 많아 차트에는 일부만 그렸습니다. 표에는 모두 있습니다.")
    units = re.search(r"\(([^()]+)\)$", first := table.columns[layout.values[0]])
    measure = first if len(layout.values) == 1 else units[1] if units else ""
    titles = chart_specs.Titles(title, axis, measure, legend)
    if layout.colour and (len(series) > 1 or form == "pie"):
        notes.append("항목을 색으로 구분해야 해서 말씀하신 색 하나로는 그리지 않았습니다.")
    look = chart_specs.Look(bool(layout.ordered), layout.stack, layout.colour)
    return Shaped(table, chart_specs.spec(form, points, titles, look), notes)


def shape(table: Table, form: str, title: str, layout: Layout) -> Shaped:
    """`chart` picks a line for time, a pie for a few shares, and else bars."""
    if form == "stack":
        form, layout = "bar", replace(layout, stack="zero")
    if form == "pivot" and len(layout.totals) != 1:
        return _pivot(table, layout)
    if layout.totals:  # The sentence gives the total.
        end = layout.totals[0]
        table = table.model_copy(
            update={"columns": table.columns[:end], "rows": [r[:end] for r in table.rows]}
        )
    return _chart(table, form, title, layout) if form in ("bar", "line", "pie", "chart") else Shaped(table)
