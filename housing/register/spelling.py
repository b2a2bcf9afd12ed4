"""Repairs what OCR commonly gets wrong in a register's fixed words, amounts and ranks."""

import re
from collections.abc import Sequence
from functools import cache, partial

from housing.register.fields import AMOUNT_LABELS, RANK, find_date, squeeze, terms
from housing.register.model import Cell, Line, Row


def respell(line: Line) -> Line:
    cells = [Cell(text=_mend(cell.text), kept=_mend(cell.kept)) for cell in line.cells]
    if len(cells) == 5 and (rank := re.match(rf"\W*({RANK})\W*(?:\(전.*)?$", squeeze(cells[0].text))):
        cells[0] = Cell.of(rank[1])
    if len(cells) == 5 and re.search(r"번.*등기말\W*$", squeeze(cells[1].text)):
        cells[1].add(Cell.of("소"))
    return line.model_copy(update={"cells": cells})


def _mend(text: str) -> str:
    text = re.sub(r"(?<![가-힣])(?:[가-힣] ){2,}[가-힣](?![가-힣])", lambda run: squeeze(run[0]), text)
    for word, pattern in _near_misses():
        text = pattern.sub(partial(_restored, word), text)
    text = re.sub(r"(?m)^[^\w\n]*[소스수]?\s?유\s?[자지]\s?(?=[가-힣(])", "소유자 ", text)
    text = re.sub(
        r"(?m)^\W*[가기][압입앙왕]류\W*$", "가압류", re.sub(r"(?m)^\W*[압입앙왕]\s?류\W*$", "압류", text)
    )
    digits = r"\d{1,3}(?:\s?[,.;:]+\s?\d{3})+"
    amount = rf"({AMOUNT_LABELS}|거래가액)\W*[금급글]?\s*({digits})\s*[원인윈월완운]"
    return re.sub(amount, lambda found: f"{found[1]} 금{','.join(re.findall('[0-9]+', found[2]))}원", text)


@cache
def _near_misses() -> list[tuple[str, re.Pattern[str]]]:
    """Each word, and a pattern for it with any one letter changed."""
    return [
        (word, re.compile("|".join(" ?".join([*word[:i], r"\S", *word[i + 1 :]]) for i in range(len(word)))))
        for word in terms()["vocabulary"]
    ]


def _restored(word: str, seen: re.Match[str]) -> str:
    """The word, if the odd letter is debris or differs in one jamo: 체 for 채, but not 설 for 자."""
    for ours, theirs in zip(word, squeeze(seen[0]), strict=True):
        if (
            "가" <= theirs <= "힣"
            and sum(a != b for a, b in zip(_jamo(ours), _jamo(theirs), strict=True)) > 1
        ):
            return seen[0]
    return word


def _jamo(syllable: str) -> tuple[int, int, int]:
    code = ord(syllable) - ord("가")
    return code // 588, code // 28 % 21, code % 28


def starts_entry(line: Line) -> bool:
    """A recognised row with its own 접수 date is an entry, even where its rank was not read."""
    rank, purpose, receipt = (cell.text for cell in line.cells[:3])
    return line.ocr and bool(find_date(receipt) or (rank and purpose and receipt))


def infer_ranks(rows: Sequence[Row]) -> None:
    """A lone digit is what OCR drops most. In a full copy the ranks run on without a gap."""
    last = 0
    for index, row in enumerate(rows):
        hangs = re.match(r"(\d+)번.*(?:변경|권이전|경정)$", squeeze(row.purpose.text))
        if row.ocr and hangs and not row.rank.startswith(f"{hangs[1]}-") and int(hangs[1]) == last:
            row.rank = f"{last}-{sum(earlier.main == str(last) for earlier in rows[:index])}"
        elif row.ocr and "-" not in row.rank and row.rank != str(last + 1):
            following = next((r.rank for r in rows[index + 1 :] if "-" not in r.rank), None)
            if (
                row.rank == "?"
                or int(row.main.partition("(")[0]) > len(rows) + 10
                or following == str(last + 2)
            ):
                row.rank = str(last + 1)
        last = int(row.main) if row.main.isdigit() else last
