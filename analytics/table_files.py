"""Reads a CSV or XLSX file into typed columns."""

import re
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import InputError
from core.files import decode
from ingest.readers import delimited
from ingest.readers.archives import check_zip

MAX_BYTES = 50 * 1024 * 1024
MAX_ROWS, MAX_COLUMNS = 500_000, 200
_EMPTY = {"", "-", "n/a", "#n/a", "na", "null", "nan", "none"}
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-"), ord("’"): ord("'")}
_TOTAL = re.compile(r"(총|합|소|누)\s*계|총\s*합계?|(grand |sub)?total", re.IGNORECASE)
_NUMBER = re.compile(
    r"([+-]?)[₩$\\]?\s?(-?)((?:[1-9]\d{0,2}(?:[, ']\d{3})+|0|[1-9]\d*|(?=\.))"
    r"(?:\.\d+)?(?:[eE][+-]?\d\d?)?)\s?(?:원|%)?"
)
_COMMA_DECIMAL = re.compile(r"[+-]?\d[\d. ]*,(\d{1,2}|\d{4,})")
_DATE = re.compile(
    r"(\d{4})\s?[-./년]\s?(\d\d?)\s?[-./월]\s?(\d\d?)[.일]?"
    r"(?:[ T]+(오전|오후)?\s?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s?([AP]M)?(?:Z|[+-]\d\d:?\d\d)?)?"
)
_YEAR_LAST = re.compile(
    r"\d\d?[-./ ](\d\d?|[A-Za-z]{3,9})[-./ ]\d{4}\b.*|\d\d?/\d\d?/\d\d|[A-Za-z]{3,9} \d\d?, \d{4}.*"
)
_UNIT = re.compile(r"[(\[].{0,8}[)\]]|[-%]?")
_UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(<v ?/>|<v></v>)?</c>')
_DATE_HEADING = re.compile(r"(일|일자|날짜|일시|date|_dt)$", re.IGNORECASE)


class Sheet(NamedTuple):
    columns: list[str]
    rows: Sequence[Sequence[Any]]


def read(path: Path) -> dict[str, Sheet]:
    """One table for a CSV; one for each visible sheet of a workbook."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".txt", ".xlsx", ".xlsm"):
        raise InputError(
            f"{path.name}: SQLite, CSV, XLSX 파일만 등록할 수 있습니다. 이 형식으로 저장해 주세요."
        )
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name}: 50MB를 넘습니다. SQLite나 PostgreSQL에 넣어 등록해 주세요.")
    grids = _workbook(path) if suffix.startswith(".xls") else {path.stem: _delimited(path)}
    sheets = {name: sheet for name, grid in grids.items() if (sheet := _sheet(path.name, grid))}
    # A cover or a page of notes beside real tables has one column.
    sheets = {name: sheet for name, sheet in sheets.items() if len(sheet.columns) > 1} or sheets
    if not sheets:
        raise InputError(f"{path.name}: 열 이름 줄과 그 아래 데이터가 한 줄 이상 있어야 합니다.")
    return sheets


def _cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    text = "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
    return (
        unicodedata.normalize("NFC", text)
        .replace("\xa0", " ")
        .replace("\u202f", " ")
        .strip(" \t\r\n\ufeff\u200b\x1a")
    )


def _grid(rows: Iterable[Sequence[Any]]) -> list[list[str]]:
    return [[_cell(value) for value in row] for row in islice(rows, MAX_ROWS + 2)]


def _delimited(path: Path) -> list[list[str]]:
    try:
        return _grid(cells for _, cells in delimited.rows(decode(path.read_bytes())))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _workbook(path: Path) -> dict[str, list[list[str]]]:
    import openpyxl

    check_zip(path)
    with zipfile.ZipFile(path) as archive:
        if any(
            _UNCOMPUTED.search(archive.read(name)) for name in archive.namelist() if "worksheets/" in name
        ):
            raise InputError(f"{path.name}: 계산되지 않은 수식이 있습니다. 엑셀에서 열어 다시 저장해 주세요.")
    try:
        book = openpyxl.load_workbook(path, data_only=True)
    except (KeyError, ValueError, OSError, SyntaxError):
        raise InputError(
            f"{path.name}: 손상되었거나 암호가 걸린 XLSX입니다. 암호 없이 다시 저장해 주세요."
        ) from None
    grids = {}
    for page in (page for page in book.worksheets if page.sheet_state == "visible"):
        if page.max_row * page.max_column > 20 * MAX_ROWS:
            raise InputError(f"{path.name}: 시트의 범위가 너무 넓습니다. CSV로 저장해 주세요.")
        grid = grids[page.title] = _grid(page.iter_rows(values_only=True))
        # A label merged down a column belongs to each of its rows; a merged number counts once.
        for merged in page.merged_cells.ranges:
            if isinstance(label := page.cell(merged.min_row, merged.min_col).value, str | date):
                for row in grid[merged.min_row : merged.max_row]:
                    row[merged.min_col - 1] = _cell(label)
    return grids


def _sheet(file: str, grid: list[list[str]]) -> Sheet | None:
    if len(grid) > MAX_ROWS + 1:
        raise InputError(f"{file}: {MAX_ROWS:,}행을 넘습니다. SQLite나 PostgreSQL에 넣어 등록해 주세요.")
    lines = [(number, row) for number, row in enumerate(grid, 1) if any(row)]
    filled = [sum(map(bool, row)) for _, row in lines[:50]]
    # Titles and notes above the header fill fewer cells than it does.
    top = next((i for i, count in enumerate(filled) if count > 0.6 * max(filled)), 0)
    if len(lines) < top + 2:
        return None
    header = lines[top][1]
    if len(header) > MAX_COLUMNS and any(header[MAX_COLUMNS:]):
        raise InputError(f"{file}: 열이 {MAX_COLUMNS}개를 넘습니다. 필요한 열만 남겨 주세요.")
    if any(_date(name) for name in header) and any(_number(name) is not None for name in header):
        raise InputError(f"{file}: 첫 줄이 열 이름이 아니라 데이터로 보입니다. 열 이름 줄을 넣어 주세요.")
    body: list[tuple[int, list[str]]] = []
    for number, row in lines[top + 1 :]:
        if any(row[len(header) :]):
            raise InputError(
                f"{file} {number}행: 칸이 열 이름보다 많습니다. 쉼표가 든 값은 따옴표로 감싸 주세요."
            )
        first = next(filter(None, row))
        is_note = len(header) > 1 and first[0] in "#※*" and not any(row[1:])
        is_note = is_note or (
            not body and all(_UNIT.fullmatch(cell) and _number(cell) is None for cell in row)
        )
        if row != header and not is_note and not _TOTAL.fullmatch(first):
            body.append((number, row + [""] * (len(header) - len(row))))
    names: list[str] = []
    columns = []
    for i, heading in enumerate(header):
        cells = [(number, row[i]) for number, row in body]
        if heading or any(cell for _, cell in cells):
            name = " ".join(heading.translate(_NARROW).split())[:60] or f"열{i + 1}"
            while name.lower() in (taken.lower() for taken in names):
                name = f"{name}_{i + 1}"
            names.append(name)
            columns.append(_typed(file, name, cells))
    return Sheet(names, list(zip(*columns, strict=True))) if body else None


def _number(text: str) -> int | float | None:
    text = text.translate(_NARROW)
    match = _NUMBER.fullmatch(f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text)
    if not match or not match[3]:
        return None
    digits = ("-" if "-" in (match[1], match[2]) else "") + re.sub("[, ']", "", match[3])
    if not re.fullmatch(r"-?\d+", digits):
        return float(digits)
    return int(digits) if len(digits) <= 15 else None


def _date(text: str) -> datetime | None:
    if not (match := _DATE.fullmatch(text)):
        return None
    year, month, day, hour, minute, second = (int(match[i] or 0) for i in (1, 2, 3, 5, 6, 7))
    if half := match[4] or match[8]:
        hour = hour % 12 + (12 if half in ("오후", "PM") else 0)
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def _digits_as_date(text: str) -> datetime | None:
    """Under a date's heading: 20260131, or Excel's count of days."""
    if re.fullmatch(r"[2-5]\d{4}(\.\d+)?", text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    return _date(re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", text))


def _typed(file: str, name: str, cells: list[tuple[int, str]]) -> list[Any]:
    """Dates or numbers if every cell is one. A stray cell among them is an error, not a guess."""
    given = {cell: number for number, cell in reversed(cells) if cell.lower() not in _EMPTY}

    def refuse(cell: str, fix: str) -> InputError:
        return InputError(f"{file} {given[cell]}행 '{name}' 열의 값 '{cell[:12]}': {fix}")

    dates = {
        cell: _date(cell) or (_digits_as_date(cell) if _DATE_HEADING.search(name) else None) for cell in given
    }
    timed = any(moment and moment.time() != datetime.min.time() for moment in dates.values())
    iso = {cell: moment and str(moment if timed else moment.date()) for cell, moment in dates.items()}
    for pattern, fix in (
        (_YEAR_LAST, "날짜는 2026-01-31처럼 연-월-일 순서로"),
        (_COMMA_DECIMAL, "소수점은 마침표로"),
    ):
        odd = [cell for cell in given if pattern.fullmatch(cell)]
        if odd and all(pattern.fullmatch(c) or dates[c] or re.fullmatch(r"[-\d., ]+", c) for c in given):
            raise refuse(odd[-1], f"{fix} 적어 주세요.")
    is_code = any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in given)
    numbers = {cell: None if is_code else _number(cell) for cell in given}
    readings: list[tuple[str, dict[str, Any]]] = [("날짜", iso), ("숫자", numbers)]
    for kind, parsed in readings:
        strays = [cell for _, cell in cells if cell in given and parsed[cell] is None]
        if given and not strays:
            return [parsed.get(cell) for _, cell in cells]
        if given and len(strays) <= 0.2 * sum(cell in given for _, cell in cells):
            raise refuse(strays[0], f"다른 값은 {kind}인데 이 값은 아닙니다. 고치거나 비워 주세요.")
    return [cell or None for _, cell in cells]
