"""Puts headings on the rows of a PDF's ruled tables.

pdfplumber's geometry finds the cells, but from pdfium's lines and letters: its own parser is eighty times
slower.
"""

from bisect import bisect
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from ingest.readers import tables

Box = tuple[float, float, float, float]
_THIN, _SHORTEST, _MOST_EDGES, _TOLERANCE = 2.5, 4, 1500, 2


def _edge(left: float, low: float, right: float, high: float) -> dict[str, Any]:
    """In pdfplumber's terms, where y runs down the page."""
    flat = right - left > high - low
    x0, x1 = (left, right) if flat else ((left + right) / 2,) * 2
    top, bottom = (-(low + high) / 2,) * 2 if flat else (-high, -low)
    size = {"width": x1 - x0, "height": bottom - top, "orientation": "h" if flat else "v"}
    return {"x0": x0, "x1": x1, "top": top, "doctop": top, "bottom": bottom, **size}


def _edges(page: Any) -> Iterator[dict[str, Any]]:
    for path in page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, low, right, high = path.get_bounds()
        short, long = sorted((right - left, high - low))
        if short <= _THIN and long >= _SHORTEST:
            yield _edge(left, low, right, high)
        elif short >= 2 * _SHORTEST and raw.FPDFPath_CountSegments(path) in (4, 5):
            yield from (_edge(left, y, right, y) for y in (low, high))
            yield from (_edge(x, low, x, high) for x in (left, right))


def _open_sides(edges: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Korean tables often have no outer sides. Close those of rules that one upright joins."""
    flat = [edge for edge in edges if edge["orientation"] == "h"]
    for upright in (edge for edge in edges if edge["orientation"] == "v"):
        top, bottom = upright["top"] - _TOLERANCE, upright["bottom"] + _TOLERANCE
        met = [e for e in flat if top <= e["top"] <= bottom and e["x0"] < upright["x0"] < e["x1"]]
        if len(met) > 1:
            for x in (min(e["x0"] for e in met), max(e["x1"] for e in met)):
                yield _edge(x, -upright["bottom"], x, -upright["top"])


def _find(page: Any) -> list[list[Box]]:
    edges = list(_edges(page))
    upright = sum(edge["orientation"] == "v" for edge in edges)
    if not upright or len(edges) - upright < 3 or len(edges) > 4 * _MOST_EDGES:
        return []
    from pdfplumber import table

    edges = table.merge_edges(edges, *[_TOLERANCE] * 4)
    if len(edges) > _MOST_EDGES // 5:
        return []
    edges = table.merge_edges([*edges, *_open_sides(edges)], *[_TOLERANCE] * 4)
    cells = table.intersections_to_cells(table.edges_to_intersections(edges, _TOLERANCE, _TOLERANCE))
    return table.cells_to_tables(cells) if len(cells) <= _MOST_EDGES else []


def _characters(layer: Any) -> Iterator[tuple[str, float, float]]:
    for index in range(layer.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(layer, index), 0x10FFFF))
        left, low, right, high = (0, 0, 0, 0) if character.isspace() else layer.get_charbox(index)
        yield character, (left + right) / 2, -(low + high) / 2


def with_tables(page: Any, layer: Any) -> str | None:
    """The page's text with its data tables rewritten, or None when it has none."""
    found = [] if page.get_rotation() else _find(page)
    characters = list(_characters(layer)) if found else []
    output, changed = [character for character, _, _ in characters], False
    for boxes in found:
        xs = sorted({x for box in boxes for x in (box[0], box[2])})
        ys = sorted({y for box in boxes for y in (box[1], box[3])})
        cells = [
            tables.Cell(ys.index(t), xs.index(x), "", ys.index(b) - ys.index(t), xs.index(r) - xs.index(x))
            for x, t, r, b in boxes
        ]
        owners = tables.to_grid(cell._replace(text=str(i)) for i, cell in enumerate(cells))
        texts, taken, owner = [""] * len(cells), [], ""
        for index, (character, x, y) in enumerate(characters):
            if not character.isspace():
                inside = xs[0] < x < xs[-1] and ys[0] < y < ys[-1]
                owner = owners[bisect(ys, y) - 1][bisect(xs, x) - 1] if inside else ""
            if owner and output[index] == character:
                texts[int(owner)] += character
                taken.append(index)
        grid = tables.to_grid(cell._replace(text=text) for cell, text in zip(cells, texts, strict=True))
        if taken and (lines := tables.headed_lines(grid)):
            for index in taken:
                output[index] = ""
            output[taken[0]], changed = "\n" + "\n".join(lines) + "\n\n", True
    return "".join(output) if changed else None
