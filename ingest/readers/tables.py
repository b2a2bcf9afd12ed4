"""Writes a table as lines that can be read alone: each value beside its column's heading.

A passage or a quotation may hold a single row, so the row has to carry its headings. Forms use tables
for layout, and there the cells are only joined.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ingest.readers import limits

Grid = Sequence[Sequence[str]]
SEPARATOR = " | "
_HEADING_CHARS, _HEADING_ROWS = 40, 4
_FIGURE = re.compile(
    r"[-+₩△▲]?\s?\d[\d,.\-/:~\s]*(?:[억천백만]\s?[\d,]*\s?)*(?:원|%|㎡|명|세대|개월|일|점|건|(?<!\d{3})년)?"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_MONEY_UNIT = re.compile(r"(?:[(\[（]|단위\s?:?\s?|\s)(천|만|백만|억)\s?원(?:[)\]）,]|$)")
_MONEY_HEADING = re.compile(r"(?:액|가격|금|료|비|소득|월세|매매가|전세가|분양가)$")
_UNIT = re.compile(r"[(\[][^()]{1,8}[)\]]|[천백만억]*\s?원|[-%㎡명층]|m2|")
_WON = {"천": 1000, "만": 10_000, "백만": 1_000_000, "억": 100_000_000}


class Cell(NamedTuple):
    row: int
    column: int
    text: str
    rows: int = 1
    columns: int = 1


def to_grid(cells: Iterable[Cell], *, keep_lines: bool = False) -> list[list[str]]:
    """A merged cell's text goes to every position that it covers."""
    cells = list(cells)
    height = max((cell.row + cell.rows for cell in cells), default=0)
    width = max((cell.column + cell.columns for cell in cells), default=0)
    limits.check_cells(max(height * width, sum(cell.rows * cell.columns for cell in cells)))
    limits.check_characters(sum(len(cell.text) * cell.rows for cell in cells))
    grid = [[""] * width for _ in range(height)]
    for cell in cells:
        text = cell.text if keep_lines else " ".join(cell.text.split())
        for row in grid[cell.row : cell.row + cell.rows]:
            row[cell.column : cell.column + cell.columns] = [text] * cell.columns
    return grid


def _is_figure(text: str) -> bool:
    return len(text) < _HEADING_CHARS and bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def _distinct(texts: Iterable[str]) -> list[str]:
    return [text for text, _ in groupby(filter(None, texts))]


def _plain(row: Sequence[str]) -> str:
    """Equal neighbours are one merged cell, unless they are figures."""
    runs = [list(run) for _, run in groupby(filter(None, row))]
    return SEPARATOR.join(text for run in runs for text in (run if _is_figure(run[0]) else run[:1]))


def _heading_depth(rows: Grid) -> int:
    """Headings go on while a merged one still covers several columns and the next row divides it."""
    depth = 0
    for row in rows[: min(_HEADING_ROWS, len(rows) - 1)]:
        under_corner = depth and row[0] and row[0] == rows[0][0]  # Here a figure is a heading: a due date.
        if any((_is_figure(text) and not under_corner) or len(text) > _HEADING_CHARS for text in row):
            break
        above = [tuple(upper[i] for upper in rows[:depth]) for i in range(len(row))]
        divides = any(above[i] == above[i - 1] and row[i] != row[i - 1] for i in range(1, len(row)))
        are_units = all(map(_UNIT.fullmatch, row))
        if depth and not (are_units or (divides and row[0] in ("", rows[0][0]))):
            break
        depth += 1
    return depth


def _is_preamble(row: Sequence[str], below: Sequence[str]) -> bool:
    """A title, an export's notes, or sparse group names over a full row of headings."""
    if len(_distinct(row)) < 2:
        return True
    is_over_headings = all(below) and not any(map(_is_figure, below))
    return (not all(row[1:]) and is_over_headings) or (sum(map(bool, row)) * 2 < len(row) and bool(below[0]))


def _headings(rows: Grid, title: str) -> list[str]:
    filled = [list(row) for row in rows]
    for upper, lower in pairwise(filled):
        for i in range(1, len(upper)):  # A CSV leaves the rest of a merged heading blank.
            upper[i] = upper[i] or (upper[i - 1] if lower[i] else "")
    names = [
        " ".join(text for text in _distinct(column) if text != "-") for column in zip(*filled, strict=True)
    ]
    unit = _MONEY_UNIT.search(title) if "단위" in title else None
    return [f"{name}({unit[1]}원)" if unit and _MONEY_HEADING.search(name) else name for name in names]


def _holds_data(headings: Sequence[str], body: Grid) -> bool:
    named = set(filter(None, headings))
    if not all(headings[1:]) or len(named) < 2:
        return False
    mostly_figures = [sum(map(_is_figure, column)) * 2 > len(body) for column in zip(*body, strict=True)]
    if len(named) == 2:  # Usually labels and their values, with no heading row.
        return len(body) > 1 and all(_is_figure(row[-1]) for row in body)
    return any(mostly_figures) or (len(body) > 1 and len(named) == len(headings))


def _with_unit(heading: str, value: str) -> str:
    """82,500 under 거래금액(만원) is 8억 2,500만원, and must not be quoted as 82,500 won."""
    unit = _MONEY_UNIT.search(heading)
    if not unit or not re.fullmatch(r"[\d,]{0,18}\d", value):
        return value
    eok, rest = divmod(int(value.replace(",", "")) * _WON[unit[1]], _WON["억"])
    parts = zip((eok, *divmod(rest, _WON["만"])), ("억", "만", ""), strict=True)
    spelled = " ".join(f"{count:,}{name}" for count, name in parts if count)
    return f"{value} ({spelled}원)" if spelled else value


def labelled(pairs: Iterable[tuple[str, str]]) -> str:
    kept = [pair for pair, _ in groupby(pairs) if pair[1]]
    return SEPARATOR.join(f"{name}: {_with_unit(name, value)}" if name else value for name, value in kept)


def headed_lines(grid: Grid, *, is_data: bool = False) -> list[str] | None:
    """The table's lines, or None when it has no headings. A spreadsheet `is_data` whatever it looks like."""
    rows = [row for row in grid if any(row)]
    used = [i for i in range(len(rows[0]) if rows else 0) if any(row[i] for row in rows)]
    rows = [[row[i] for i in used] for row in rows]
    titles = next((i for i, pair in enumerate(pairwise(rows)) if not _is_preamble(*pair)), len(rows))
    table = rows[titles:]
    depth = _heading_depth(table)
    lines = [_plain(row) for row in rows[:titles]]
    headings = _headings(table[:depth], "\n".join(lines))
    if not depth or not (is_data or _holds_data(headings, table[depth:])):
        return None
    limits.check_characters(len(table) * sum(map(len, headings)))
    for row in table[depth:]:
        is_note = len(_distinct(row)) == 1 and row[0] and not _is_figure(row[0])
        if row not in table[:depth]:
            lines.append(row[0] if is_note else labelled(zip(headings, row, strict=True)))
    return lines


def to_text(grid: Grid, *, is_data: bool = False) -> str:
    return "\n".join(headed_lines(grid, is_data=is_data) or _distinct(map(_plain, grid)))
