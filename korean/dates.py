"""Calendar arithmetic as the Civil Act counts it, and dates as the product writes them."""

import calendar
import re
from datetime import date
from typing import NamedTuple, Self

WEEKDAYS = "월화수목금토일"


def month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def add_months(day: date, months: int) -> date:
    """The same-numbered day, or the month's last day where there is none (민법 제160조)."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(year, month + 1)
    return last.replace(day=min(day.day, last.day))


def full_months(start: date, end: date) -> int:
    months = (end.year - start.year) * 12 + end.month - start.month
    return max(0, months - (add_months(start, months) > end))


def format_date(day: date, *, weekday: bool = False) -> str:
    return f"{day.year}년 {day.month}월 {day.day}일" + (f"({WEEKDAYS[day.weekday()]})" if weekday else "")


def format_months(months: int) -> str:
    years, rest = divmod(months, 12)
    return " ".join(([f"{years}년"] if years else []) + ([f"{rest}개월"] if rest or not years else []))


class Span(NamedTuple):
    """The days that `2019`, `2019-07` or `2019-07-15` may mean. People often know only the month."""

    first: date
    last: date

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"(19\d\d|20\d\d)(?:-(\d\d?)(?:-(\d\d?))?)?", text)
        if not found:
            raise ValueError("날짜를 읽지 못했습니다. 연도부터 YYYY-MM-DD 형식으로 적어 주세요")
        year, month, day = (int(part) if part else None for part in found.groups())
        assert year is not None
        try:
            if month is None:
                return cls(date(year, 1, 1), date(year, 12, 31))
            if day is None:
                return cls(date(year, month, 1), month_end(year, month))
            return cls(date(year, month, day), date(year, month, day))
        except ValueError:
            raise ValueError("달력에 없는 날짜입니다") from None

    @property
    def exact(self) -> date | None:
        return self.first if self.first == self.last else None

    def __str__(self) -> str:
        if self.exact:
            return format_date(self.first)
        return f"{self.first.year}년" + (
            f" {self.first.month}월" if self.first.month == self.last.month else ""
        )
