"""퇴직금, counted as the labour ministry's calculator counts it."""

from dataclasses import dataclass
from datetime import date
from decimal import ROUND_CEILING, Decimal

from housing.deadlines import term_end
from housing.rules.rows import Severance
from korean.dates import add_months


@dataclass(frozen=True)
class Pay:
    days: int
    period_days: int
    daily_wage: Decimal
    """The average wage, or the ordinary wage if that is higher."""
    amount: int


def eligible(row: Severance, start: date, first_day_off: date, weekly_hours: float | None = None) -> bool:
    enough_hours = weekly_hours is None or weekly_hours >= row.least_weekly_hours
    return enough_hours and first_day_off > term_end(start, 12)


def pay(
    row: Severance,
    start: date,
    first_day_off: date,
    wages_3_months: int,
    *,
    annual_bonus: int = 0,
    leave_pay: int = 0,
    ordinary_daily_wage: int = 0,
) -> Pay:
    days = (first_day_off - start).days
    period = (first_day_off - add_months(first_day_off, -3)).days
    average = (wages_3_months + Decimal(annual_bonus + leave_pay) / 4) / period
    daily = max(average.quantize(Decimal("0.01"), ROUND_CEILING), Decimal(ordinary_daily_wage))
    return Pay(days, period, daily, int(daily * row.days_per_year * days / 365))
