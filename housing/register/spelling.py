"""Repairs what OCR commonly gets wrong in a register's fixed words, amounts and ranks."""

import re
from collections.abc import Sequence
from functools import cache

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
    for word in terms()["vocabulary"]:
        text = _restore(word, text)
    text = re.sub(r"^\W*(집합건물)\W+(?=[가-힣]{2})", r"[\1] ", text)
    text = re.sub(
        r"(?<![가-힣])[재체](?=\d+[증중층호동])", "제", re.sub(r"([제재]\d+)[증중충]", r"\1층", text)
    )
    text = re.sub(
        r"(\d{4})\s?[년넌녀]\s?(\d{1,2})\s?[월윌원]\s?(\d{1,2})\s?[일잉임입익알]", r"\1년\2월\3일", text
    )
    text = re.sub(r"(?m)^[^\w\n]*[소스수]?\s?유\s?[자지]\s?(?=[가-힣(])", "소유자 ", text)
    text = re.sub(
        r"(?m)^\W*[가기][압입앙왕]류\W*$", "가압류", re.sub(r"(?m)^\W*[압입앙왕]\s?류\W*$", "압류", text)
    )
    digits = r"\d{1,3}(?:\s?[,.;:]+\s?\d{3})+"
    amount = rf"({AMOUNT_LABELS}|거래가액)\W*[금급글]?\s*({digits})\s*[원인윈월완운]"
    return re.sub(amount, lambda found: f"{found[1]} 금{','.join(re.findall('[0-9]+', found[2]))}원", text)


def _restore(word: str, text: str) -> str:
    """Put the word where the letters are at most two slips from it: 체 for 채 is one, and 설 for 자 three."""
    places = [index for index, letter in enumerate(text) if letter != " "]
    others = "|".join(other for other in terms()["vocabulary"] if other not in word)
    # 저당권설정 is two slips from 지상권설정, so a word that is already right is left alone.
    right = {index for found in re.finditer(others, text) for index in range(*found.span())}
    for at in range(len(places) - len(word) + 1):
        span = places[at : at + len(word)]
        seen = [text[index] for index in span]
        if sum(map(_slips, word, seen)) <= 2 and "\n" not in seen and right.isdisjoint(span):
            return text[: span[0]] + word + _restore(word, text[span[-1] + 1 :])
    return text


@cache
def _slips(ours: str, theirs: str) -> int:
    if not "가" <= theirs <= "힣":
        return 2
    wrong = sum(a != b for a, b in zip(_jamo(ours), _jamo(theirs), strict=True))
    return wrong if wrong < 2 else 3


def _jamo(syllable: str) -> tuple[int, int, int]:
    code = ord(syllable) - ord("가")
    return code // 588, code // 28 % 21, code % 28


def starts_entry(line: Line) -> bool:
    """A recognised row is an entry if its rank cell holds any ink, or if it has a 접수 date of its own."""
    rank, purpose, receipt = (squeeze(cell.text) for cell in line.cells[:3])
    return line.ocr and bool((rank and "전" not in rank) or (find_date(receipt) and "번신탁" not in purpose))


def infer_ranks(rows: Sequence[Row]) -> None:
    """OCR drops lone digits and hyphens most. In a full copy the ranks run on without a gap."""
    last = 0
    for index, row in enumerate(rows):
        following = next((r.rank for r in rows[index + 1 :] if "-" not in r.rank), None)
        has_own_rank = row.rank == str(last + 1) or (row.rank == "?" and following == str(last + 2))
        wedged = str(last) if last and following == str(last + 1) and "-" not in row.rank else None
        if row.ocr and not has_own_rank and (above := _hangs_from(row, last) or wedged):
            siblings = sum(earlier.rank.rpartition("-")[0] == above for earlier in rows[:index])
            row.rank = f"{above}-{siblings + 1}"
        elif row.ocr and not re.search("[-(]", row.rank):
            number = 0 if row.rank == "?" else int(row.rank)
            if number <= last or number > len(rows) + 10 or following == str(last + 2):
                row.rank = str(last + 1)
        last = int(row.main) if row.main.isdigit() else last


def _hangs_from(row: Row, last: int) -> str | None:
    """The rank that the row is a 부기 to, if it reads like one to the last entry."""
    purpose = squeeze(row.purpose.text)
    if "말소" in purpose or not last:
        return None
    if named := re.match(rf"({last}(?:-\d+)*)번(?!.*지분).*(?:변경|이전|경정|질권)$", purpose):
        return named[1]
    worded = re.search("금지사항|주의사항|임대주택|표시변경", purpose) or squeeze(row.details.text).endswith(
        "부기"
    )
    return str(last) if worded or re.fullmatch(rf"{last}[1-9]", row.rank) else None


def align_summary(summary: Sequence[Row], body: Sequence[Row]) -> None:
    """A summary skips ranks, so there the 접수 has to tell which entry a row is."""
    ranks = {squeeze(row.receipt.text): row.rank for row in body if row.receipt.text}
    for row in (row for row in summary if row.ocr):
        unhyphened = next((r.rank for r in body if r.rank.replace("-", "") == row.rank), row.rank)
        row.rank = ranks.get(squeeze(row.receipt.text), unhyphened)
