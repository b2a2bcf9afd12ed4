"""Reads a CSV or XLSX file into cells of text."""

import re
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from analytics.sheets import cells
from core.errors import InputError
from core.files import decode
from ingest.readers import delimited
from ingest.readers.archives import check_zip

MAX_BYTES, MAX_ROWS = 50 * 1024 * 1024, 500_000
_UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(<v ?/>|<v></v>)?</c>')


class Grid(NamedTuple):
    rows: list[list[str]]
    notes: Sequence[str] = ()


def read(path: Path) -> dict[str, Grid]:
    """One grid for a CSV; one for each visible sheet of a workbook."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".txt", ".xlsx", ".xlsm"):
        raise InputError(
            f"{path.name}: SQLite, CSV, XLSX 파일만 등록할 수 있습니다. 이 형식으로 저장해 주세요."
        )
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name}: 50MB를 넘습니다. SQLite나 PostgreSQL에 넣어 등록해 주세요.")
    if suffix.startswith(".xls"):
        return workbook(path)
    try:
        return {path.stem: Grid(_texts(row for _, row in delimited.rows(decode(path.read_bytes()))))}
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    text = "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
    return re.sub("[\xa0\u202f\u3000]", " ", unicodedata.normalize("NFC", text)).strip(
        " \t\r\n\ufeff\u200b\x1a"
    )


def _texts(rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    found = [[_text(value) for value in row] for row in islice(rows, MAX_ROWS + 2)]
    if len(found) > MAX_ROWS + 1:
        raise InputError(f"{MAX_ROWS:,}행을 넘습니다. 파일을 나누거나 데이터베이스에 넣어 등록해 주세요.")
    return found


def _shown(cell: Any) -> Any:
    """With the unit that the cell's format shows: Excel keeps 15% as 0.15."""
    if type(cell.value) not in (int, float):
        return cell.value
    shape = cell.number_format.partition(";")[0]
    if "%" in re.sub(r'"[^"]*"|\\.', "", shape):
        return f"{cell.value * 100:.15g}%"
    # A comma that ends the digits divides what is shown by 1,000, so its unit is not the value's.
    unit = None if re.search(r"[0#],+(?![#0,])", shape) else re.search(r'[0#]\\? ?"\s*([^"]+)"', shape)
    written = f"{_text(cell.value)}{unit[1] if unit else '원' if '₩' in shape else ''}"
    return written if cells.figure(written) else cell.value


def workbook(path: Path) -> dict[str, Grid]:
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
        rows = _texts(map(_shown, row) for row in page.iter_rows())
        notes = []
        # A label merged down a column belongs to each of its rows; a merged amount counts once.
        for merged in (
            m for m in page.merged_cells.ranges if m.min_row < m.max_row and m.min_row <= len(rows)
        ):
            column = merged.min_col - 1
            label = rows[merged.min_row - 1][column]
            if cells.figure(label) and not any(cells.names_a_code(row[column]) for row in rows[:20]):
                notes.append("여러 행에 걸쳐 병합된 숫자는 첫 행에서 한 번만 셉니다.")
                continue
            notes.append("세로로 병합된 칸의 값을 각 행에 채웠습니다.")
            for row in rows[merged.min_row : merged.max_row]:
                row[column] = label
        if hidden := sum(bool(row.hidden) for row in page.row_dimensions.values()):
            notes.append(f"숨겨졌거나 필터로 가려진 {hidden:,}개 행도 함께 읽었습니다.")
        grids[page.title] = Grid(rows, list(dict.fromkeys(notes)))
    return grids
