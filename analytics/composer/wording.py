"""Says in Korean what a query found, and under which conditions."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from analytics import display
from analytics.catalogue import Catalogue
from analytics.composer.conditions import implied
from analytics.composer.periods import day_label
from analytics.composer.selects import Column, Query, figure_name
from analytics.request import TIME, Request
from korean.particles import particle

_OPERATORS = {">=": "이상", "<=": "이하", ">": "초과", "<": "미만"}
_COUNTERS = ("건", "회", "대", "개", "명", "곳", "종")
_SUFFIXES = {"@month": "월", "@quarter": "분기", "@hour": "시"}


def label(column: Column, value: Any, catalogue: Catalogue) -> Any:
    if value is None:
        return "(없음)" if column.group else None
    if column.group == "@weekday":
        return "월화수목금토일"[value - 1] + "요일"
    if column.group.startswith(TIME) and isinstance(value, int):
        return "상하"[value - 1] + "반기" if column.group == "@half" else f"{value}{_SUFFIXES[column.group]}"
    if not column.group or column.group.startswith(TIME):
        return value
    return catalogue.dimension(column.group).label(value)


def _amount(value: Any, column: Column, places: int) -> str:
    return "값 없음" if value is None else display.number(value, places) + column.unit


def conditions(request: Request, catalogue: Catalogue, *, brief: bool = False) -> list[str]:
    said = []
    for condition in request.filters:
        dimension = catalogue.dimension(condition.dimension)
        values = "·".join(display.literal(dimension.label(value)) for value in condition.values)
        shown = condition.dimension in (request.part, request.contrast, *request.groups)
        if condition.negated or not (brief and shown):
            said.append(
                ("" if brief else f"{dimension.name} ") + values + (" 제외" if condition.negated else "")
            )
    cycles = [c for c in request.cycles if not (brief and (c in request.apart or c.grain == request.part))]
    said += [cycle.label for cycle in cycles]
    for bound in (bound for bound in request.bounds if not (brief and bound.name == request.part)):
        entry = (
            catalogue.dimension(bound.name)
            if bound.on == "dimension"
            else catalogue.measure(request.table, bound.name)
        )
        each = (
            "" if brief or bound.on == "dimension" else "기록 한 건의 " if bound.on == "rows" else "항목별 "
        )
        said.append(
            f"{each}{bound.name} {display.number(bound.number)}{entry.unit} {_OPERATORS[bound.operator]}"
        )
    for name, value in implied(request, catalogue).items():
        if not brief and not request.filter_on(name):
            said.append(f"{name} {catalogue.dimension(name).label(value)}")
    return said


def title(request: Request, query: Query, catalogue: Catalogue) -> str:
    words = [
        *_scope(request, query, catalogue),
        *(f"{k.name.removesuffix('별')}별" for k in query.of("key") if not request.detail),
    ]
    if request.detail:
        order = f"{request.figures[0].measure} {'낮은' if request.order == 'low' else '높은'} 순"
        return " ".join([*words, *[order] * bool(request.order), "내역"])
    words.append("·".join(figure_name(figure, catalogue, request.table) for figure in request.figures))
    if request.order_by != "figure":
        words.append("증감률" if request.order_by == "rate" else "증감")
    if request.part:
        words[-1] += f" 중 {query.of('value')[-1].side} 비중"
    if request.moved:
        words[-1] += f" 중 {'늘어난' if request.moved == 'rose' else '줄어든'} 항목"
    if request.limit:
        side = "하위" if request.order == "low" else "상위"
        words.append(f"{side} {request.limit}{'위' if request.nth else '개'}")
    return " ".join(words)


def _scope(request: Request, query: Query, catalogue: Catalogue) -> list[str]:
    sides = {column.side for column in query.columns}
    dates = "·".join(period.label for period in request.periods if period.label not in sides)
    return [
        *filter(None, [dates]),
        *(f"{p.label} 제외" for p in request.skipped),
        *conditions(request, catalogue, brief=True),
    ]


def _one_row(request: Request, query: Query, row: dict[str, Any], catalogue: Catalogue, now: datetime) -> str:
    def say(column: Column) -> str:
        return (
            f"{particle(column.name, '은', '는')} **{_amount(row[column.name], column, request.decimals)}**"
        )

    scope = " ".join(_scope(request, query, catalogue))
    scope += "의" if scope and query.of("change") and request.filters and not scope.endswith("제외") else ""
    text = f"{scope} {', '.join(map(say, query.of('value')))}입니다.".strip()
    text += "".join(f" {say(column)}입니다." for column in query.of("share"))
    values, rates = query.of("value"), iter(query.of("rate"))
    for i, change in enumerate(query.of("change")):
        old, new, gap = values[2 * i], values[2 * i + 1], row[change.name]
        rate = None if change.unit == "%p" else row[next(rates).name]
        if gap is None or row[old.name] is None or row[new.name] is None:
            continue
        size = _amount(abs(gap), change, request.decimals) + (
            f"({display.number(abs(rate), request.decimals)}%)" if rate is not None else ""
        )
        measure = catalogue.measure(request.table, request.figures[i].measure)
        unfinished = measure.additive and any(p.end and p.end > now for p in query.periods)
        better = None if unfinished else measure.better
        text += (
            f" {particle(change.name.removesuffix(' 증감'), '은', '는')}"
            if len(values) > 2 and not (request.contrast or request.apart)
            else ""
        )
        if not gap:
            text += " 두 값이 같습니다."
        elif request.contrast or request.apart:
            stands = "높습니다" if gap > 0 else "낮습니다"
            text += f" {particle(new.name, '이', '가')} {old.side}보다 **{size}** {stands}."
        else:
            judged = better == "lower" or (better and old.unit == "%")
            moved = ("늘어", "늘었습니다") if gap > 0 else ("줄어", "줄었습니다")
            verdict = (
                f"{moved[0]} **{'나아졌습니다' if (gap > 0) == (better == 'higher') else '나빠졌습니다'}**"
            )
            text += f" {old.side}보다 **{size}** {verdict if judged else moved[1]}."
            text += " 다만 아직 끝나지 않은 기간과 견준 값입니다." * (unfinished and not request.apart)
    return text


def _spoken(key: Column, value: Any) -> str:
    """2013-11 as a sentence says it."""
    text = display.literal(value)
    if key.group.startswith(TIME) and (date := re.fullmatch(r"(\d{4})(?:-(Q?)(\d+))?(?:-(\d\d))?", text)):
        part = f" {int(date[3])}{'분기' if date[2] else '월'}" if date[3] else ""
        return f"{date[1]}년{part}" + (f" {int(date[4])}일" if date[4] else "")
    return text


def _extreme(column: Column, request: Request) -> str:
    low = request.order == "low" or request.moved == "fell"
    counted = column.unit in _COUNTERS and column.role == "value"
    return (("많은", "적은") if counted else ("높은", "낮은"))[low]


def reads_as_a_list(request: Request, query: Query, rows: int) -> bool:
    """Whether a sentence can hold every row: a few values asked for by name, or a sentence asked for."""
    if len(query.columns) > 3 or len(query.of("key")) != 1 or request.limit == 1 or request.nth:
        return False
    by_name = not request.form and rows <= 3 and request.filter_on(query.columns[0].group)
    return bool(by_name) or (request.form == "sentence" and rows <= 12)


def headline(
    request: Request, query: Query, rows: Sequence[Any], catalogue: Catalogue, now: datetime, *, cut: bool
) -> str:
    """`rows` hold labels already."""
    named = [dict(zip((column.name for column in query.columns), row, strict=True)) for row in rows]
    keys, heading = query.of("key"), title(request, query, catalogue)
    if request.detail:
        return f"{heading} {len(rows):,}건입니다."
    if not keys:
        return _one_row(request, query, named[0], catalogue, now)
    role = "share" if request.part else "change" if request.moved else request.order_by
    role = "rate" if role == "figure" and request.previous is not None and not request.order else role
    per_figure = len(query.of("value")) // len(request.figures)
    main = (query.of(role) or [query.of("value")[per_figure - 1]])[0]

    def is_today(row: dict[str, Any]) -> bool:
        return any(key.group == "@day" and row[key.name] == str(now.date()) for key in keys)

    def who(row: dict[str, Any]) -> str:
        return " · ".join(_spoken(key, row[key.name]) for key in keys) + "(집계 중)" * is_today(row)

    def figure(row: dict[str, Any], column: Column = main) -> str:
        return _amount(row[column.name], column, request.decimals)

    if len(keys) == 1 and (request.limit == 1 or request.nth):
        scope = " ".join([*_scope(request, query, catalogue), particle(main.name, "이", "가")])
        rank = f"{request.limit}번째로" if request.nth else "가장"
        tie = f"{len(rows):,}개가 공동이며 " if len(rows) > 1 else ""
        others = [
            f"{c.name} {figure(named[0], c)}" for c in query.columns[1:] if c is not main and len(rows) == 1
        ]
        return (
            f"{scope} {rank} {_extreme(main, request)} {particle(keys[0].name, '은', '는')} {tie}"
            f"**{', '.join(map(who, named[:5]))}**{' 등' if len(rows) > 5 else ''}이고, "
            f"그 값은 **{figure(named[0])}**입니다." + (f" ({', '.join(others)})" if others else "")
        )
    if reads_as_a_list(request, query, len(rows)):
        extra = [column for column in query.columns[1:] if column is not main]
        items = (
            f"{who(r)} **{figure(r)}**" + "".join(f"({c.name} {figure(r, c)})" for c in extra) for r in named
        )
        return f"{particle(heading, '은', '는')} {', '.join(items)}입니다."
    text = f"{heading}입니다."
    if request.bounds and len(keys) == 1 and not cut and not request.limit:
        text += f" 해당하는 항목은 모두 **{len(rows):,}개**입니다."
        if any(bound.on == "rows" for bound in request.bounds) and main.unit in ("건", "회"):
            text += f" 기록은 모두 **{sum(row[main.name] for row in named):,}{main.unit}**입니다."
    # A day that has hardly begun is neither the best nor the worst.
    valued = [row for row in named if row[main.name] is not None and not is_today(row)]
    if len(valued) > 1 and not cut:
        word = _extreme(main, request)
        best = (min if request.order == "low" or request.moved == "fell" else max)(
            valued, key=lambda row: row[main.name]
        )
        ties = " 등" if sum(row[main.name] == best[main.name] for row in valued) > 1 else ""
        kind = "때는" if all(key.group.startswith(TIME) for key in keys) else "것은"
        text += " 오늘을 빼면" * any(map(is_today, named))
        text += f" {particle(main.name, '이', '가')} 가장 {word} {kind} "
        text += f"**{who(best)}**{ties}({figure(best)})입니다."
    text += "".join(
        f" 표에 나온 항목의 합계는 **{figure(named[0], total)}**입니다." for total in query.of("total")[-1:]
    )
    if request.limit and len(keys) == 1 and len(rows) > request.limit:
        text += " 같은 값으로 순위가 겹친 항목도 함께 실었습니다."
    return text


def coverage(span: Sequence[datetime]) -> str:
    return f"{day_label(span[0])}부터 {day_label(span[1])}까지"


def basis(
    request: Request, query: Query, catalogue: Catalogue, span: Sequence[datetime] | None, now: datetime
) -> list[str]:
    """What was counted, so that a misreading shows."""
    source = catalogue.tables[request.table]
    said = conditions(request, catalogue)
    if span:
        dates = (
            ", ".join(dict.fromkeys(period.label for period in query.periods))
            or f"전체 기간({coverage(span)})"
        )
        said.insert(0, f"{source.date_name} 기준 {dates}")
    lines = [f"조회 조건: {' / '.join(said) or '전체'}"]
    notes = [catalogue.measure(request.table, f.measure).note for f in request.figures if not request.detail]
    if any(figure.per for figure in request.figures):
        notes.append("평균은 기록이 있는 기간이나 항목의 수로 나눈 값입니다.")
    if request.share:
        of_all = request.form != "pie" and request.filter_on(request.groups[-1])
        whole = f"모든 {request.groups[-1]}" if of_all else "조회 조건에 맞는 항목"
        notes.append(f"비중은 {whole}의 합계에 대한 비율입니다.")
    if span and any(
        (p.start and p.start < span[0] - timedelta(1)) or (p.end and min(p.end, now) > span[1] + timedelta(1))
        for p in query.periods
    ):
        notes.append(f"데이터는 {coverage(span)}만 있어 기간의 일부만 집계되었습니다.")
    reaches_today = any(not p.end or now < p.end for p in query.periods) or (
        request.times and not query.periods
    )
    if span and span[1].date() == now.date() and reaches_today:
        notes.append("오늘은 아직 집계 중입니다.")
    return lines + [note for note in dict.fromkeys(notes) if note]
