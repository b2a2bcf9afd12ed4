"""CSV, JSON Lines and worksheets. A table of questions and answers gets a page for each row."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from core.errors import InputError
from core.files import decode
from ingest.readers import delimited, limits, outline, tables
from ingest.readers.page import Budget, Page

_QUESTION = re.compile(
    r"q|faq|q?(?:faq)?questions?(?:text)?|q?(?:faq|자주[묻하]는|고객|예상|주요)?(?:질문|문의|질의|물음)(?:내용|사항|제목)?q?"
)
_ANSWER = re.compile(
    r"a|(?:faq)?answers?(?:text)?|response|reply"
    r"|a?(?:faq|표준|모범|상담원?|고객)?(?:답변?|대답|응답|응대|회신|안내)(?:내용|문구|사항|스크립트)?a?"
)
_TITLE, _CONTENT = re.compile("제목|title"), re.compile("내용|본문|설명|content|body")
_TOPIC = re.compile(
    r"[대중소]?분류|구분|카테고리|(?:문의)?유형|주제|키워드|태그|유사질문|category|topic|keywords?|tags?"
)
_REMARK = re.compile(r"[유주]의사항|예외|추가(?:안내|답변)|답변?\d")
_MEMO, _EXCEPTION = re.compile(r"비고|참고(?:사항)?"), re.compile(r"\s*(?:단[,\s]|다만|※)|.*(?:제외|불가)")
_TITLE_ROWS = 30


def _columns(headings: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    names = (re.sub(r"\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", name).lower()) for name in headings)
    return [i for i, name in enumerate(names) if pattern.fullmatch(name)]


def _faq(grid: tables.Grid) -> list[Page]:
    for top, headings in enumerate(grid[:_TITLE_ROWS]):
        asks, answers = _columns(headings, _QUESTION), _columns(headings, _ANSWER)
        if asks or answers:
            asks, answers = asks or _columns(headings, _TITLE), answers or _columns(headings, _CONTENT)
        if asks and answers:
            return _faq_rows(
                headings, [row for row in grid[top + 1 :] if row != headings], asks[0], answers[0]
            )
    return []


def _faq_rows(headings: Sequence[str], rows: tables.Grid, asks: int, answers: int) -> list[Page]:
    """A row whose question is blank, or merged with the one above, goes on with that answer."""
    pages, skipped, last = list[Page](), 0, ""
    topics, remarks = _columns(headings, _TOPIC), _columns(headings, _REMARK)
    memos = _columns(headings, _MEMO)
    # Past the last heading is the rest of an answer whose separators were not quoted.
    spilled = answers + 1 if not any(headings[answers + 1 :]) else len(headings)
    for row in rows:
        question = " ".join(row[asks].split())
        answer = _rejoined([cell.strip() for cell in (row[answers], *row[spilled:]) if cell.strip()])
        notes = [row[i].strip() for i in remarks if i != answers and re.search(r"\w", row[i])]
        # A memo may be for the staff, so only one that makes an exception is part of the answer.
        notes += [row[i].strip() for i in memos if _EXCEPTION.match(row[i])]
        if answer and question == " ".join(answer.split()):
            continue  # A group's name, merged across the table.
        if answer and last and question in ("", last):
            new = [line for line in (answer, *notes) if f"\n{line}\n" not in f"{pages[-1].text}\n"]
            pages[-1] = replace(pages[-1], text="\n".join([pages[-1].text, *new]))
        elif question and answer:
            text, topic = "\n".join([question, answer, *notes]), " ".join(row[i] for i in topics).strip()
            pages.append(Page(len(pages) + 1, text, question=question, topic=topic))
            last = question
        elif question or answer:
            skipped, last = skipped + 1, ""
    return [*pages[:-1], *(replace(page, skipped=skipped) for page in pages[-1:])]


def _rejoined(cells: Sequence[str]) -> str:
    """3 and 000원 were 3,000원."""
    pairs = pairwise(["", *cells])
    marks = (
        "" if not a else "," if re.search(r"\d,\d{3}(?!\d)", f"{a[-1]},{b[:4]}") else ", " for a, b in pairs
    )
    return "".join(mark + cell for mark, cell in zip(marks, cells, strict=True))


def to_text(grid: tables.Grid) -> str:
    """A table inside a document. The questions of a FAQ become headings."""
    if faq := _faq(grid):
        return "\n\n".join(outline.MARK * outline.DEEPEST + page.text for page in faq)
    return tables.to_text([[" ".join(cell.split()) for cell in row] for row in grid])


def to_pages(sheets: Iterable[tuple[str, tables.Grid]]) -> list[Page]:
    """From each sheet's title and its rows, which may differ in length."""
    pages: list[Page] = []
    for title, rows in sheets:
        width = max(map(len, rows), default=0)
        limits.check_cells(width * len(rows))
        grid = [[*row, *[""] * (width - len(row))] for row in rows]
        if faq := _faq(grid):
            pages += [replace(page, number=n) for n, page in enumerate(faq, len(pages) + 1)]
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
