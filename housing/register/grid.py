"""Puts positioned text into table cells by the page's own ruling."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from housing.register.fields import RANK, find_date, squeeze
from housing.register.model import Cell, Line


@dataclass(frozen=True)
class Glyph:
    """A character, or a word from OCR. y grows down the page."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    struck: bool = False

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(frozen=True)
class Stroke:
    """A straight line: its position across, and its extent along."""

    at: float
    start: float
    end: float


def lay_out(
    glyphs: Sequence[Glyph], across: Sequence[Stroke], down: Sequence[Stroke], page: int
) -> list[Line]:
    """Lines in reading order. Text between the same rules becomes one row."""
    lines: list[Line] = []
    last: tuple[float, int] | None = None
    for printed in _printed_lines(glyphs):
        y, height = printed[0].y, printed[0].height
        edges = _inner_edges([s.at for s in down if s.start - 1 <= y <= s.end + 1], printed, height)
        cells = [_cell([g for g in printed if bisect(edges, g.x) == i]) for i in range(len(edges) + 1)]
        ruled_off = last is None or any(
            last[0] < s.at < y and edges and s.start < edges[0] - height and s.end > edges[0] - 2 * height
            for s in across
        )
        if edges and last and last[1] == len(cells) and not ruled_off and not _opens_row(lines[-1], cells):
            for cell, more in zip(lines[-1].cells, cells, strict=True):
                cell.add(more)
        else:
            lines.append(Line(cells=cells, page=page))
        last = y, len(cells)
    return lines


def _opens_row(row: Line, cells: list[Cell]) -> bool:
    """Some copies draw no rule between an entry and the next, or under the column headings."""
    if squeeze(row.cells[0].text) == "순위번호":
        return True
    runs_on = len(cells) == 5 and row.cells[2].text and find_date(cells[2].text)
    return bool((row.cells[0].text or runs_on or "-" in cells[0].text) and re.fullmatch(RANK, cells[0].text))


def _inner_edges(positions: list[float], printed: list[Glyph], height: float) -> list[float]:
    """Column edges, less the table's frame, which a copy may or may not draw."""
    edges: list[float] = []
    for position in sorted(positions):
        if not edges or position - edges[-1] > height:
            edges.append(position)
    if len(edges) < 3:
        return []
    framed = len(edges) != 4 or (edges[0] < printed[0].x and printed[-1].x < edges[-1])
    return edges[1:-1] if framed else edges


def _printed_lines(glyphs: Sequence[Glyph]) -> list[list[Glyph]]:
    lines: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda g: g.y):
        if lines and glyph.y - lines[-1][0].y < 0.45 * max(glyph.height, lines[-1][0].height):
            lines[-1].append(glyph)
        else:
            lines.append([glyph])
    return [sorted(line, key=lambda g: g.x) for line in lines]


def _cell(glyphs: list[Glyph]) -> Cell:
    kept = [_words(list(run)) for struck, run in groupby(glyphs, lambda g: g.struck) if not struck]
    return Cell(text=_words(glyphs), kept=" ".join(kept))


def _words(glyphs: list[Glyph]) -> str:
    gaps = [b.left - a.right > 0.18 * b.height for a, b in zip(glyphs[:1] + glyphs, glyphs, strict=False)]
    return "".join(" " * gap + glyph.text for gap, glyph in zip(gaps, glyphs, strict=True))
