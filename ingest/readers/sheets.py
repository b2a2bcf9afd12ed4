"""CSV, JSON Lines and worksheets. A table of questions and answers gets a page for each row."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from core.errors import InputError
from core.files import decode
from ingest.readers import delimited, limits, tables
from ingest.readers.page import Budget, Page

_QUESTION = re.compile(
    r"q|(?:faq)?questions?(?:text)?|(?:자주[묻하]는|고객|예상)?(?:질문|문의|질의)(?:내용|사항)?"
)
_ANSWER = re.compile(r"a|(?:faq)?answers?(?:text)?|response|reply|(?:답변?|응답|회신)(?:내용)?")
_TITLE_ROWS = 30


def _column(headings: Sequence[str], pattern: re.Pattern[str]) -> int | None:
    names = (re.sub(r"\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", name).lower()) for name in headings)
    return next((i for i, name in enumerate(names) if pattern.fullmatch(name)), None)


def _faq(grid: tables.Grid) -> list[tuple[str, str]]:
    for top, headings in enumerate(grid[:_TITLE_ROWS]):
        asks, answers = _column(headings, _QUESTION), _column(headings, _ANSWER)
        if asks is not None and answers is not None:
            rows = [row for row in grid[top + 1 :] if row != headings]
            pairs = [(" ".join(row[asks].split()), row[answers].strip()) for row in rows]
            return [(question, answer) for question, answer in pairs if question and answer]
    return []


def to_pages(sheets: Iterable[tuple[str, tables.Grid]]) -> list[Page]:
    """From each sheet's title and its rows, which may differ in length."""
    pages: list[Page] = []
    for title, rows in sheets:
        width = max(map(len, rows), default=0)
        limits.check_cells(width * len(rows))
        grid = [[*row, *[""] * (width - len(row))] for row in rows]
        if faq := _faq(grid):
            pages += [Page(n, f"{q}\n{a}", question=q) for n, (q, a) in enumerate(faq, len(pages) + 1)]
        else:
            text = tables.to_text([[" ".join(cell.split()) for cell in row] for row in grid], is_data=True)
            pages.append(Page(len(pages) + 1, f"{title}\n{text}" if text else ""))
    return pages


def read_csv(data: bytes, _: Budget) -> list[Page]:
    text = decode(data)
    limits.check_characters(len(text))
    filled = (cells for _, cells in delimited.rows(text, strict=False) if any(cells))
    return to_pages([("", list(islice(filled, limits.CELLS + 1)))])


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_flat(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_flat, value))
    return "" if value is None else str(value)


def read_json(data: bytes, _: Budget) -> list[Page]:
    """One value a line, or a list of them."""
    text = decode(data)
    limits.check_characters(len(text))
    decoder, position, start = json.JSONDecoder(strict=False), 0, re.compile(r"[^\s\ufeff]")
    values: list[Any] = []
    while found := start.search(text, position):
        try:
            value, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            line = text.count("\n", 0, found.start()) + 1 if values else error.lineno
            raise InputError(f"{line}번째 줄이 올바른 JSON이 아닙니다. 그 줄을 고쳐 주세요.") from error
        values += value if isinstance(value, list) else [value]
    if len(values) == 1 and isinstance(values[0], dict) and len(values[0]) == 1:
        (wrapped,) = values[0].values()
        values = wrapped if isinstance(wrapped, list) else values
    records = [value if isinstance(value, dict) else {"": value} for value in values]
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_cells(len(keys) * len(records))
    rows = [[_flat(record.get(key)) for key in keys] for record in records]
    if _faq([keys, *rows]):
        return to_pages([("", [keys, *rows])])
    return [Page(1, "\n".join(tables.labelled(zip(keys, row, strict=True)) for row in rows))]
