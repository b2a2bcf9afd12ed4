"""One reported sale or lease, whatever its source."""

import re
from datetime import date
from typing import Literal, NamedTuple

from korean.money import MAN

Kind = Literal["apartment", "villa", "officetel", "multi_household"]
KIND_NAMES: dict[Kind, str] = {
    "apartment": "아파트",
    "villa": "연립·다세대",
    "officetel": "오피스텔",
    "multi_household": "단독·다가구",
}
Trade = Literal["sale", "jeonse", "monthly"]
TRADE_NAMES: dict[Trade, str] = {"sale": "매매", "jeonse": "전세", "monthly": "월세"}

_WHOLE = re.compile(r"(\d{1,9}|\d{1,3}(?:[, ]\d{3}){1,2})(?:\.0{1,2})?", re.ASCII)
_AREA = re.compile(r"\d{1,6}(?:\.\d+)?|\d{1,3},\d{3}\.\d+", re.ASCII)


class Deal(NamedTuple):
    district: str
    """The five-digit code."""
    town: str
    lot: str
    """지번. Empty where the source masks it."""
    building: str
    kind: Kind
    trade: Trade
    day: str
    """Of the contract, ISO."""
    amount: int
    """The price or the deposit, in won."""
    rent: int
    area: float
    floor: int | None
    renewal: bool
    cancelled: bool


def whole(text: str) -> int:
    """Raises ValueError on `82.500`, which is 82,500 in some places and 82.5 in others."""
    if not (match := _WHOLE.fullmatch(text)):
        raise ValueError(text)
    return int(re.sub("[, ]", "", match[1]))


def won(text: str) -> int:
    """Both sources write money in 만 원."""
    return whole(text) * MAN


def square_metres(text: str) -> float:
    if not _AREA.fullmatch(text):
        raise ValueError(text)
    return float(text.replace(",", ""))


def floor(text: str) -> int | None:
    return int(match[1]) if (match := re.fullmatch(r"(-?\d{1,3})(?:\.0+)?", text)) else None


def lot(text: str) -> str:
    """`0973-0003` is `973-3`; a masked or mangled number is nothing."""
    match = re.fullmatch(r"(산)? ?0*([1-9]\d{0,3})(?:-0*([1-9]\d{0,3})?)?", text)
    return f"{match[1] or ''}{match[2]}{f'-{match[3]}' if match[3] else ''}" if match else ""


def contract_day(year: int, month: int, day: int) -> str:
    if not 2000 <= year <= 2100:
        raise ValueError(year)
    return date(year, month, day).isoformat()


def trade(is_sale: bool, rent: int) -> Trade:
    return "sale" if is_sale else "monthly" if rent else "jeonse"
