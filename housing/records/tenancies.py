"""The rows of a list of tenants. The columns' order varies, so each value is known by its shape."""

import re

from housing.lease.text import DAY, to_day
from housing.records.model import Kind, Tenancy
from housing.register.fields import squeeze
from korean.money import find_money

_PERIOD = re.compile(rf"{DAY}\s*(?:[~∼〜–-]|부터)\s*(?:{DAY})?")
_UNIT = re.compile(r"(?<![\d-])((?:B|지하\s?)?\d{1,4})\s?호(?!서식)")
_FIGURE = re.compile(
    r"(?<![\d,.-])\d{1,3}(?:,\d{3})+(?![\d,]|\s*[만억천])|(?<![\d,.-])[1-9]\d{2,6}0000(?![\d-])"
)
_NOT_A_ROW = re.compile(
    r"(?:요청|조회|열람|발급|출력|작성|신청)(?:기간|일|번호)|소재지:|(?:신청|대상)주소|타경|최선순위|종기|감정|최저|합계|^\W*비고"
)
_NONE = re.compile(r"존재하지않|(?:내역|현황|세대주?|자료|사항)[이가]?없")
_UNITS = {"만원": 10_000, "천원": 1000}
_SMALLEST_DEPOSIT = 100_000


def read_tenancies(kind: Kind, text: str) -> list[Tenancy] | None:
    """None if no row was read and the paper does not say that there are none."""
    unit = re.search(r"단위:?([만천]원)", squeeze(text))
    scale = _UNITS[unit[1]] if unit else 1
    if kind == "sale_specification":
        text = re.split(r"(?m)^\W*비\s*고", text)[0]
    lines = [line for line in text.splitlines() if not _NOT_A_ROW.search(squeeze(line))]
    if kind == "households":
        # The same households are listed again under the lot number.
        rows = {squeeze(line): line for line in lines if _is_household(line)}.values()
        found = [_tenancy(row, scale).model_copy(update={"deposit": None}) for row in rows]
    else:
        found = [_tenancy(row, scale) for row in _rows(lines, scale)]
    return found or ([] if _NONE.search(squeeze(text)) else None)


def _is_household(line: str) -> bool:
    return bool(re.search(DAY, line) and re.search(r"^\s*\d{1,3}\s+[가-힣]|[*○]|거주|재외", line))


def _amounts(text: str, scale: int) -> list[int]:
    text = re.sub(DAY, " ", text)
    figures = [int(found.replace(",", "")) * scale for found in _FIGURE.findall(text)]
    worded = [money.won for money in find_money(_FIGURE.sub(" ", text))]
    return [won for won in figures + worded if won >= _SMALLEST_DEPOSIT]


def _rows(lines: list[str], scale: int) -> list[str]:
    """A row may wrap. It ends where a line repeats something that a row has only once."""

    def holds(text: str) -> set[str]:
        shapes = {
            "number": re.match(r"\s*\d{1,3}\s+\S", text),
            "unit": _UNIT.search(text),
            "period": _PERIOD.search(text),
            "dated sum": re.search(DAY, text) and _amounts(text, scale),
        }
        return {name for name, seen in shapes.items() if seen}

    rows: list[list[str]] = [[]]
    for line in lines:
        if holds(line) & {name for earlier in rows[-1] for name in holds(earlier)}:
            rows.append([])
        if rows[-1] or holds(line) or re.search(DAY, line):
            rows[-1].append(line)
    joined = ("\n".join(row) for row in rows)
    return [
        row for row in joined if re.search(DAY, row) and (_amounts(row, scale) or holds(row) - {"number"})
    ]


def _tenancy(row: str, scale: int) -> Tenancy:
    unit, period = _UNIT.search(row), _PERIOD.search(row)
    days = [to_day(found.groups()) for found in re.finditer(DAY, _PERIOD.sub(" ", row))]
    return Tenancy(
        unit=f"{squeeze(unit[1])}호" if unit else None,
        deposit=max(_amounts(row, scale), default=None),
        since=min(filter(None, days), default=None),
        start=to_day(period.groups()[:3]) if period else None,
    )
