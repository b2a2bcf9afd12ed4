"""Rebuilds table rows from text that has lost its ruling."""

import re
import unicodedata
from collections.abc import Sequence

from housing.register.columns import DETAILS, Printed, cut, readings
from housing.register.fields import DATE, RANK, squeeze
from housing.register.model import SECTIONS, Cell, Line
from housing.register.sheet import heading, is_furniture, sort_lines

_START = re.compile(rf"({RANK})(?:\s+|$)(.*)")
_FORMER_RANK = re.compile(r"\(\s*전\s*[\d-]+\s*\)")
_LOOK_AHEAD = 45


def in_cells(lines: Sequence[Line]) -> Sequence[Line]:
    """Lines that no ruling cut, because it was absent or only a picture, are read as a paste is."""
    sheet, ocr = sort_lines(lines), any(line.ocr for line in lines)
    lost_rules = "갑구" in sheet.rows and (not sheet.rows["갑구"] or {*sheet.strays} & {*SECTIONS})
    if any(len(line.cells) == 5 for line in lines) and (ocr or not lost_rules):
        return lines
    return text_lines("\n".join(line.text for line in lines), ocr=ocr)


def text_lines(text: str, *, ocr: bool = False) -> list[Line]:
    printed = _printed(text)
    lines: list[Line] = []
    # A row may run on over a page break, so the furniture waits until the row is closed.
    held: list[Line] = []
    rank, in_rights = "", False
    row: list[Printed] | None = None

    def close() -> None:
        for index, cells in enumerate(cut(row) if row else ()):
            parts = ["" if index else rank, *cells]
            lines.append(Line(cells=[Cell.of(part) for part in parts], ocr=ocr, pasted=True))
        lines.extend(held)
        held.clear()

    for index, line in enumerate(printed):
        loose = Line(cells=[Cell.of(line.text)], ocr=ocr, pasted=True)
        if part := heading(squeeze(line.text)):
            close()
            rank, row, in_rights = "", None, part.endswith(("갑구", "을구"))
            lines.append(loose)
        elif is_furniture(squeeze(line.text)):
            (lines if row is None else held).append(loose)
        elif in_rights and (start := _opening(printed[index : index + _LOOK_AHEAD], rank)):
            close()
            rank, row = start[1], [Printed(start[2])]
        elif row is None:
            lines.append(loose)
        else:
            row.append(line)
    close()
    return lines


def _printed(text: str) -> list[Printed]:
    text = re.sub(r"[\u200b-\u200f\u2060\ufeff\u00ad]", "", unicodedata.normalize("NFKC", text))
    text = re.sub(r"[‐‑‒–—−]", "-", text).replace("|", " ")
    text = re.sub(r"열\s+람\s+용|열람용(?!이)", " ", text)
    # Two copies pasted together, or a page number glued to the next page's first line.
    text = re.sub(r"(?<=\S)[ \t]*(?=【|\[(?:집합건물|건물|토지)\]|등기사항전부증명서|열람일시)", "\n", text)
    lines = [" ".join(_FORMER_RANK.sub("", raw).split()) for raw in text.splitlines()]
    lines = [line for line in lines if line]
    return [
        Printed(line, after_break=is_furniture(squeeze(above)))
        for above, line in zip(["", *lines], lines, strict=False)
    ]


def _opening(lines: Sequence[Printed], last: str) -> re.Match[str] | None:
    """The rank and the rest of the first line, if it opens a row. An address may wrap on to a number too."""
    found = _START.fullmatch(lines[0].text)
    if not found:
        return None
    following = [line for line in lines[1:] if not is_furniture(squeeze(line.text))]
    if not found[2] and (not following or _START.fullmatch(following[0].text)):
        return None
    row = [Printed(found[2]), *following] if found[2] else following
    expected = _comes_next(last, found[1])
    if not found[2] and not expected and re.match(rf"(?:{RANK}번\s*)?신탁|소유권이전", row[0].text) and last:
        return None
    for purpose, rest in readings("PURPOSE", row):
        if expected or any(readings("RECEIPT", rest)) or "-" in found[1] or squeeze(purpose).endswith("말소"):
            return found
    if DETAILS.match(row[0].text):
        return None
    if expected and "-" in found[1] and re.match(rf"{RANK}번\s*등기|공동|{DATE}", row[0].text):
        return found
    # A 등기목적 of no known form is still followed by its 접수.
    words = r"[가-힣][^\n]{1,24}" if not expected else r"[^\n]{2,30}(?:\n[^\n]{1,30}){0,2}?"
    head = "\n".join(line.text for line in row[:5])
    return (
        found if found[2] and re.match(rf"{words}\s{DATE}[^\n]*\n[^\n]{{0,30}}제\s*\d+\s*호", head) else None
    )


def _comes_next(last: str, rank: str) -> bool:
    before, (*parent, number) = (
        [int(part) for part in re.sub(r"\(\d+\)", "", name).split("-")] for name in (last or "0", rank)
    )
    return before[: len(parent)] == parent and number == [*before, 0][len(parent)] + 1
