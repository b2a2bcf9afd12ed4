"""Finds the table in a sheet: its header, its units and its rows of data. It says what it left out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from analytics.sheets import cells, files, totals
from analytics.sheets.totals import Line
from core.errors import InputError

MAX_COLUMNS = 200
_UNITS = rf"{'|'.join(cells.WON)}|%|달러|천달러|개|건|명|대|회|점|시간|평|㎡|kg|km|톤"
_UNIT_CELL = re.compile(rf"[(\[].{{0,8}}[)\]]|-?|{_UNITS}")
_STATED = re.compile(r"단위\s*[:：]?\s*([^)\]]+)|[(\[]((?:[천만억]|[백천]만)? ?원)[)\]]")
_MONTH_COLUMN = re.compile(r"(?:(20\d\d)\s?[-./년]\s?|(?=\d+월))(1[0-2]|0?[1-9])월?")
_TOTAL_COLUMN = re.compile(
    r"(.*[ 간기]|[총합소누연])? ?계|총?합계?|월?평균|total|[1-4]분기|[상하]반기", re.IGNORECASE
)
_SUBJECT = re.compile("매출액?|판매량|판매액|생산량|사용량|예산|비용|지출|급여|재고|인원")
_NOT_MONEY = re.compile(
    r"수$|수량|개수|인원|[율률]|비중|%|면적|나이|연령|연차|층|시간|기간|등급|순위|재고$|량$"
)


@dataclass
class Sheet:
    columns: list[str]
    rows: Sequence[Sequence[Any]]
    units: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What was skipped or converted, in Korean."""


def read(path: Path) -> dict[str, Sheet]:
    found = {name: _sheet(path.name, grid) for name, grid in files.read(path).items()}
    sheets = {name: sheet for name, sheet in found.items() if sheet}
    # A cover or a page of notes beside real tables has one column.
    sheets = {name: sheet for name, sheet in sheets.items() if len(sheet.columns) > 1} or sheets
    if not sheets:
        raise InputError(f"{path.name}: 열 이름 줄과 그 아래 데이터가 한 줄 이상 있어야 합니다.")
    if skipped := [name for name in found if name not in sheets]:
        next(iter(sheets.values())).notes.append(f"표가 없는 시트는 건너뛰었습니다: {', '.join(skipped)}")
    return sheets


def _rows(numbers: Sequence[int]) -> str:
    return f"{', '.join(map(str, numbers[:10]))}행" + (f" 등 {len(numbers):,}개" if len(numbers) > 10 else "")


def _is_value(cell: str) -> bool:
    return bool(cells.figure(cell) or cells.moment(cell))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """A header of two rows: 매출 stands over 상반기 and 하반기."""
    names, over = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        over = above or (over if below else "")
        names.append(over if below == over else f"{over} {below}".strip())
    return names


def _header(lines: list[Line]) -> tuple[int, int, list[str]]:
    """The places of its first line and of the line after it, and its names."""
    filled = [sum(map(bool, row)) for _, row in lines[:50]]
    # Titles and notes above the header fill fewer cells than it does.
    top = next((i for i, count in enumerate(filled) if count > 0.6 * max(filled)), 0)
    while top + 2 < len(lines) and any(re.search(r"\S\s?[:：]\s?\D", cell) for cell in lines[top][1]):
        if filled[top] >= max(filled):
            break
        top += 1
    header = lines[top][1]

    def has_gaps(row: list[str], other: list[str]) -> bool:
        return any(not own and theirs for own, theirs in zip_longest(row, other))

    if top + 2 < len(lines):
        below = lines[top + 1][1]
        worded = not any(_is_value(c) and not re.fullmatch(r"20\d\d", c) for c in below)
        over_values = any(
            cell and not _UNIT_CELL.fullmatch(cell) and _is_value(value)
            for cell, value in zip(below, lines[top + 2][1], strict=False)
        )
        if worded and over_values and has_gaps(header, below):
            return top, top + 2, _joined(header, below)
    if top and filled[top - 1] > 1:
        above = lines[top - 1][1]
        repeats = len(set(filter(None, header))) < filled[top]
        if (
            repeats
            or has_gaps(header, above)
            or any(a and a == b for a, b in zip(above, header, strict=False))
        ):
            return top - 1, top + 1, _joined(above, header)
    return top, top + 1, header


def _stated_units(remarks: Sequence[str]) -> list[str]:
    said = " , ".join(match[1] or match[2] for text in remarks for match in _STATED.finditer(text))
    said = re.sub(r"(?<=[천만억]) (?=원|만)", "", said)
    words = (
        f"{word}원" if word and f"{word}원" in cells.WON else word for word in re.split(r"[\s,·/(]+", said)
    )
    return list(dict.fromkeys(word for word in words if re.fullmatch(_UNITS, word)))


def _unit(file: str, name: str, stated: Sequence[str]) -> tuple[str, bool]:
    """A column's unit, and whether it is the title's. A title's 만원 is not that of a count or a rate."""
    if own := re.search(rf"[(\[]\s*(?:단위\s*:?\s*)?({_UNITS})[)\]]$", re.sub(r" (?=원)", "", name)):
        return own[1], False
    money = [unit for unit in stated if unit in cells.WON or "달러" in unit]
    if cells.names_a_code(name) or name.endswith(")") or (money and _NOT_MONEY.search(name)):
        return "", False
    if len(money) > 1:
        raise InputError(f"{file}: 금액 단위가 여럿입니다. ‘매출(만원)’처럼 열 이름에 단위를 적어 주세요.")
    return (money[0], True) if money else (stated[0], True) if len(stated) == 1 else ("", False)


def _fill_down(body: list[Line], header: Sequence[str]) -> list[str]:
    """In the leading columns, a label written once stands for the blanks below it, as a merged cell does."""
    notes = []
    for i, name in enumerate(header[:-1]):
        column = [row[i] for _, row in body]
        blanks = [number for number, row in body if not row[i]]
        if not any(column) or (not blanks and cells.names_a_code(name)):
            continue
        labels = cells.names_a_code(name) or not any(cells.figure(cell) for cell in column)
        repeated = any(one and one == other for one, other in pairwise(column))
        if not labels or repeated or not column[0] or len(blanks) < max(2, 0.2 * len(body)):
            break
        for (_, above), (_, row) in pairwise(body):
            row[i] = row[i] or above[i]
        notes.append(f"‘{name}’ 열의 빈칸을 바로 위의 값으로 채웠습니다: {_rows(blanks)}")
    return notes


def _body(
    file: str, header: list[str], lines: list[Line], heads: list[list[str]]
) -> tuple[list[Line], list[Line]]:
    """The rows of the table, and the remarks among them. A row of units goes into the header."""
    body: list[Line] = []
    remarks = []
    for number, row in lines:
        if any(row[len(header) :]):
            raise InputError(
                f"{file} {number}행: 칸이 열 이름보다 많습니다. 쉼표가 든 값은 따옴표로 감싸 주세요."
            )
        first, *rest = filter(None, row)
        alone = not rest and (
            (len(header) > 1 and first[0] in "#※*")
            or (sum(map(bool, header)) > 2 and (bool(row[0]) or not cells.figure(first)))
        )
        if not body and all(_UNIT_CELL.fullmatch(cell) and not cells.figure(cell) for cell in row):
            for i, unit in enumerate(cell.strip("()[]-") for cell in row[: len(header)]):
                header[i] += f"({unit})" if re.fullmatch(_UNITS, unit) and unit not in header[i] else ""
        elif alone or row in heads:
            remarks.append((number, row))
        else:
            body.append((number, (row + [""] * len(header))[: len(header)]))
    return body, remarks


def _unpivoted(sheet: Sheet, title: str) -> Sheet:
    """A column for each month becomes a row for each month, so that periods can be asked for."""
    months = {i: found for i, name in enumerate(sheet.columns) if (found := _MONTH_COLUMN.fullmatch(name))}
    figures = {i for i in range(len(sheet.columns)) if all(not isinstance(row[i], str) for row in sheet.rows)}
    sums = {i for i in figures if _TOTAL_COLUMN.fullmatch(sheet.columns[i])}
    labels = [i for i in range(len(sheet.columns)) if i not in months and i not in sums]
    units = {sheet.units.get(sheet.columns[i], "") for i in months}
    amounts = [i for i in labels if i in figures and not cells.names_a_code(sheet.columns[i])]
    if len(months) < 3 or amounts or set(months) - figures or len(units) > 1 or "월" in sheet.columns:
        return sheet
    years = set(re.findall(r"(20\d\d)\s?년", title))
    # A fiscal year that runs past December has no one year.
    in_order = [int(m[2]) for m in months.values()] == sorted(int(m[2]) for m in months.values())
    year = years.pop() if len(years) == 1 and in_order else None
    keys = {
        i: f"{m[1] or year}-{int(m[2]):02}" if m[1] or year else f"{int(m[2])}월" for i, m in months.items()
    }
    unit, said = units.pop(), _SUBJECT.search(title)
    name = said[0] if said and said[0] not in sheet.columns else "금액" if unit in cells.WON else "실적"
    rows = [(*(row[i] for i in labels), key, row[month]) for row in sheet.rows for month, key in keys.items()]
    notes = [*sheet.notes, f"달마다 있던 {len(months)}개 열을 ‘월’과 ‘{name}’ 두 열로 바꿨습니다."]
    notes += [f"‘{sheet.columns[i]}’ 열은 다시 계산할 수 있어 건너뛰었습니다." for i in sorted(sums)]
    return Sheet([*(sheet.columns[i] for i in labels), "월", name], rows, {name: unit} if unit else {}, notes)


def _sheet(file: str, grid: files.Grid) -> Sheet | None:
    lines = [(number, row) for number, row in enumerate(grid.rows, 1) if any(row)]
    if len(lines) < 2:
        return None
    top, start, written = _header(lines)
    header = [" ".join(name.translate(cells.NARROW).split())[:60] for name in written]
    if any(header[MAX_COLUMNS:]):
        raise InputError(f"{file}: 열이 {MAX_COLUMNS}개를 넘습니다. 필요한 열만 남겨 주세요.")
    if any(cells.moment(name) for name in header) and any(cells.figure(name) for name in header):
        raise InputError(f"{file}: 첫 줄이 열 이름이 아니라 데이터로 보입니다. 열 이름 줄을 넣어 주세요.")
    body, remarks = _body(file, header, lines[start:], [row for _, row in lines[top:start]])
    remarks = lines[:top] + remarks
    body, summed, doubtful = totals.split(body, {i for i, n in enumerate(header) if cells.names_a_code(n)})
    if not body:
        return None
    said = {
        "제목이나 메모로 보고 건너뛰었습니다": [number for number, _ in remarks],
        "합계·소계로 보고 건너뛰었습니다": summed,
        "합계처럼 보이지만 데이터로 읽었습니다(합계라면 ‘합계’라고 적어 주세요)": doubtful,
    }
    notes = [f"{what}: {_rows(numbers)}" for what, numbers in said.items() if numbers]
    notes += [*grid.notes, *_fill_down(body, header)]
    stated = _stated_units([" ".join(row) for _, row in remarks])
    columns: dict[str, cells.Column] = {}
    for i, heading in enumerate(header):
        if not heading and not any(row[i] for _, row in body):
            continue
        name = heading or f"열{i + 1}"
        while name.lower() in (taken.lower() for taken in columns):
            name = f"{name}_{i + 1}"
        unit, from_title = _unit(file, name, stated)
        if from_title and any(
            (f := cells.figure(row[i])) and f.unit not in ("", *cells.WON) for _, row in body
        ):
            unit, from_title = "", False
        column = columns[name] = cells.typed(file, name, [(number, row[i]) for number, row in body], unit)
        if from_title and column.unit:
            notes.append(f"‘{name}’ 열: 표에 적힌 대로 단위를 {unit}(으)로 읽었습니다.")
        if column.note:
            notes.append(f"‘{name}’ 열: {column.note}")
    rows = list(zip(*(column.values for column in columns.values()), strict=True))
    sheet = Sheet(list(columns), rows, {name: c.unit for name, c in columns.items() if c.unit}, notes)
    return _unpivoted(sheet, " ".join([file, *(cell for _, row in lines[:top] for cell in row)]))
