"""Lines of one PDF page from its text layer and vector strokes."""

import unicodedata
from typing import TYPE_CHECKING, Any

from housing.register.grid import Glyph, Stroke, lay_out
from housing.register.model import Line

if TYPE_CHECKING:
    from pdfplumber.page import Page

_THIN = 2.5
_WATERMARK_SIZE = 26


def page_lines(page: "Page") -> list[Line]:
    across, down = _strokes(page)
    glyphs: dict[tuple[str, int, int], Glyph] = {}
    for char in page.chars:
        if not char["text"].strip() or _is_watermark(char):
            continue
        x, margin = (char["x0"] + char["x1"]) / 2, 0.2 * (char["bottom"] - char["top"])
        struck = _is_red(char["non_stroking_color"]) or any(
            char["top"] + margin < s.at < char["bottom"] - margin and s.start <= x <= s.end for s in across
        )
        text = unicodedata.normalize("NFKC", char["text"])
        # Bold is often faked by printing a character twice.
        key = text, round(char["x0"]), round(char["top"])
        if not any((text, key[1] + dx, key[2] + dy) in glyphs for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
            glyphs[key] = Glyph(text, char["x0"], char["x1"], char["top"], char["bottom"], struck)
    rules = [s for s in across if any(d.at - _THIN <= s.start <= d.at + _THIN / 2 for d in down)]
    rules += [s for s in across if s.end - s.start > page.width / 2]
    return lay_out(list(glyphs.values()), rules, down, page.page_number)


def _strokes(page: "Page") -> tuple[list[Stroke], list[Stroke]]:
    across, down = [], []
    for edge in page.edges:
        width, height = edge["x1"] - edge["x0"], edge["bottom"] - edge["top"]
        if height < _THIN < width:
            across.append(Stroke(edge["top"] + height / 2, edge["x0"], edge["x1"]))
        elif width < _THIN < height:
            down.append(Stroke(edge["x0"] + width / 2, edge["top"], edge["bottom"]))
    return across, down


def _rgb(colour: Any) -> tuple[float, ...]:
    parts = colour if isinstance(colour, tuple | list) else (colour,)
    if not parts or not all(isinstance(part, int | float) for part in parts):
        return (0, 0, 0)
    if len(parts) == 4:
        return tuple((1 - part) * (1 - parts[3]) for part in parts[:3])
    return tuple(parts) if len(parts) == 3 else (parts[0],) * 3


def _is_red(colour: Any) -> bool:
    red, green, blue = _rgb(colour)
    return red > 0.7 and max(green, blue) < 0.3


def _is_watermark(char: dict[str, Any]) -> bool:
    return bool(char["size"] > _WATERMARK_SIZE or min(_rgb(char["non_stroking_color"])) > 0.65)
