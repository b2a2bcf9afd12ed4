"""Reads one column's cells as dates, figures or text. A doubtful cell is an error, not a guess."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from core.errors import InputError
from core.privacy import mask
from korean.money import parse_won

WON = {"원": 1, "천원": 10**3, "만원": 10**4, "백만원": 10**6, "천만원": 10**7, "억원": 10**8}
NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("−’￦", "-'₩")
_EMPTY = {"", "-", "–", "—", "n/a", "#n/a", "na", "null", "nan", "none"}
_FIGURE = re.compile(
    r"([+-]?)([₩$\\]?)\s?(-?)((?:[1-9]\d{0,2}(?:[, ']\d{3})+|0|[1-9]\d*|(?=\.))(?:\.\d+)?(?:[eE][+-]?\d\d?)?)"
    r"\s?((?:[천만억]|[백천]만)?\s?원|%|달러|개|건|명|대|회|점|권|장|박스|시간|평|㎡|kg|km|톤|[eE][aA])?"
)
_SIGNS = {"₩": "원", "\\": "원", "$": "달러"}
_COMMA_DECIMAL = re.compile(r"[+-]?\d[\d. ]*,(\d{1,2}|\d{4,})")
_DATE = re.compile(
    r"(\d{4})\s?[-./년]\s?(\d\d?)\s?[-./월]\s?(\d\d?)[.일]?(?:\s?\(?[월화수목금토일](?:요일)?\)?)?"
    r"(?:[ T]+(오전|오후)?\s?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s?([AP]M)?(?:Z|[+-]\d\d:?\d\d)?)?"
)
_MONTH = re.compile(r"((?:19|20)\d\d)\s?([-./년]?)\s?(0[1-9]|1[0-2]|(?<!\d)[1-9])[.월]?")
_SHORT_YEAR = re.compile(r"'?(\d\d)\s?[-.년]\s?\d\d?\s?[-.월]\s?\d\d?[.일]?")
_YEAR_LAST = re.compile(
    r"\d\d?[-./ ](\d\d?|[A-Za-z]{3,9})[-./ ]\d{4}\b.*|\d\d?/\d\d?/\d\d|[A-Za-z]{3,9} \d\d?, \d{4}.*"
)
_DATE_HEADING = re.compile(r"(일|일자|날짜|일시|date|_dt)$", re.IGNORECASE)
_MONTH_HEADING = re.compile(r"(월|기간|month|ym)$", re.IGNORECASE)
_CODE_HEADING = re.compile(
    r"(번호|코드|연도|년도|순번|연번|사번)$|^(no\.?|id|year|년|월|분기)$", re.IGNORECASE
)
_MOST_STRAYS = 0.2


class Figure(NamedTuple):
    value: int | float
    unit: str


class Column(NamedTuple):
    values: list[Any]
    unit: str = ""
    note: str = ""


def is_empty(text: str) -> bool:
    return text.lower() in _EMPTY


def names_a_code(heading: str) -> bool:
    return bool(_CODE_HEADING.search(heading))


@lru_cache(maxsize=4096)
def figure(text: str) -> Figure | None:
    text = text.translate(NARROW)
    text = f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text
    if not (match := _FIGURE.fullmatch(text)) or not match[4]:
        # A bare 5천 is 5,000원 in a ledger and 5,000만 원 in a lease.
        won = parse_won(text.removeprefix("-")) if re.match(r"-?\d.*[만억원]", text) else None
        return None if won is None else Figure(-won if text[0] == "-" else won, "원")
    digits = ("-" if "-" in (match[1], match[3]) else "") + re.sub("[, ']", "", match[4])
    unit = (match[5] or _SIGNS.get(match[2], "")).replace(" ", "")
    if not re.fullmatch(r"-?\d+", digits):
        return Figure(float(digits), unit)
    return Figure(int(digits), unit) if len(digits) <= 15 else None


def moment(text: str) -> datetime | None:
    if not (match := _DATE.fullmatch(text)):
        return None
    year, month, day, hour, minute, second = (int(match[i] or 0) for i in (1, 2, 3, 5, 6, 7))
    if half := match[4] or match[8]:
        hour = hour % 12 + (12 if half in ("오후", "PM") else 0)
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def _digits_as_date(text: str) -> datetime | None:
    """Under a date's heading: 20260131, or Excel's count of days."""
    if re.fullmatch(r"[2-5]\d{4}(\.\d+)?", text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    return moment(re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", text))


def _dates(name: str, given: Sequence[str]) -> tuple[dict[str, str | None], str]:
    months = {cell: _MONTH.fullmatch(cell) for cell in given}
    monthly = all(m and (m[2] in ("-", "년") or _MONTH_HEADING.search(name)) for m in months.values())
    # Saved as a number, 2026.10 has lost its zero and would read as January.
    if monthly and not any(re.fullmatch(r"\d{4}\.1", cell) for cell in given):
        return {cell: m and f"{m[1]}-{int(m[3]):02}" for cell, m in months.items()}, ""
    dated = bool(_DATE_HEADING.search(name))
    found = {cell: moment(cell) or (_digits_as_date(cell) if dated else None) for cell in given}
    short = {cell: int(m[1]) for cell in given if dated and (m := _SHORT_YEAR.fullmatch(cell))}
    note = ""
    if short and min(short.values()) >= 13 and max(short.values()) - min(short.values()) <= 5:
        found |= {cell: moment("20" + cell.removeprefix("'")) for cell in short}
        note = f"‘{next(iter(short))}’ 꼴의 날짜를 연.월.일 순서로 읽었습니다."
    timed = any(at and at.time() != datetime.min.time() for at in found.values())
    return {cell: str(at if timed else at.date()) if at else None for cell, at in found.items()}, note


def _in_one_unit(figures: dict[str, Figure], unit: str) -> tuple[dict[str, Any], str, str | None]:
    """The values in the column's unit, that unit, and a cell that cannot be put in it."""
    written = list(dict.fromkeys(found.unit for found in figures.values() if found.unit))
    target = unit or (written[0] if len(written) == 1 else "원" if written else "")
    # Beside 1억, a bare 5000 may be either 원 or 만 원.
    scaled = not unit and any(re.search("[천만억]", cell) for cell in figures)
    values: dict[str, Any] = {}
    for cell, (value, own) in figures.items():
        if not own and value and scaled and (target != "원" or abs(value) < 100_000):
            return {}, target, cell
        if own and own != target:
            if own not in WON or target not in WON:
                return {}, target, cell
            value = round(value * WON[own] / WON[target], 8)
            value = int(value) if value == int(value) else value
        values[cell] = value
    return values, target, None


def typed(file: str, name: str, cells: Sequence[tuple[int, str]], unit: str = "") -> Column:
    """`cells` come with their row numbers. `unit` is what the heading or the title gives."""
    given = {cell: number for number, cell in reversed(cells) if not is_empty(cell)}
    filled = [cell for _, cell in cells if cell in given]

    def refuse(cell: str, fix: str) -> InputError:
        return InputError(f"{file} {given[cell]}행 '{name}' 열의 값 '{mask(cell)[:12]}': {fix}")

    dates, note = _dates(name, list(given))
    for pattern, fix in (
        (_YEAR_LAST, "날짜는 2026-01-31처럼 연-월-일 순서로"),
        (_COMMA_DECIMAL, "소수점은 마침표로"),
    ):
        odd = [cell for cell in given if pattern.fullmatch(cell)]
        if odd and all(pattern.fullmatch(c) or dates[c] or re.fullmatch(r"[-\d., ]+", c) for c in given):
            raise refuse(odd[-1], f"{fix} 적어 주세요.")
    pointed = [cell for cell in given if "." in cell]
    if (
        pointed
        and all(re.fullmatch(r"-?[1-9]\d{0,2}\.\d\d0", cell) for cell in pointed)
        and unit in ("", "원")
    ):
        raise refuse(pointed[-1], "천 단위 구분은 쉼표로 적고, 소수라면 끝의 0을 지워 주세요.")
    is_code = any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in given)
    figures = {cell: found for cell in given if not is_code and (found := figure(cell))}
    readings: list[tuple[str, dict[str, Any]]] = [("날짜", dates), ("숫자", figures)]
    mixed = ""
    for kind, parsed in readings if given else ():
        strays = [cell for cell in filled if parsed.get(cell) is None]
        if strays and len(strays) <= _MOST_STRAYS * len(filled):
            raise refuse(strays[0], f"다른 값은 {kind}인데 이 값은 아닙니다. 고치거나 비워 주세요.")
        if strays:
            if len(strays) < len(filled):
                mixed = f"{given[strays[0]]}행처럼 {kind} 아닌 값이 섞여 있어 계산에 쓸 수 없습니다."
            continue
        if parsed is dates:
            return Column([dates.get(cell) for _, cell in cells], note=note)
        values, unit, misfit = _in_one_unit(figures, unit)
        if misfit:
            raise refuse(misfit, "다른 값과 단위가 같은지 알 수 없습니다. 한 열에는 한 단위로 적어 주세요.")
        changed = [
            cell for cell in filled if values[cell] != figures[cell].value or re.search("[만억]", cell)
        ]
        note = f"‘{changed[0]}’ 등의 금액을 {unit} 단위의 숫자로 바꿨습니다." if changed else ""
        return Column([values.get(cell) for _, cell in cells], unit, note)
    return Column([cell or None for _, cell in cells], note=mixed)
