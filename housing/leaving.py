"""Sums at a lease's end: rent by the day, arrears, damages for a false refusal, and when to give notice."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from housing.deadlines import DAY, end_after_notice
from housing.rent import Terms
from housing.rules.recovery import Arrears, RefusalDamages
from housing.rules.rows import Renewal
from korean.dates import add_months, month_end


class Damages(NamedTuple):
    old_rent: int
    new_rent: int | None
    """Both with the deposit converted."""
    by_rent: int
    by_gain: int


def refusal_damages(row: RefusalDamages, old: Terms, new: Terms | None, percent: Decimal) -> Damages:
    def monthly(terms: Terms) -> Decimal:
        return terms.monthly_rent + terms.deposit * percent / 1200

    gain = max(0, round((monthly(new) - monthly(old)) * row.gain_months)) if new else 0
    by_rent = round(monthly(old) * row.rent_months)
    return Damages(round(monthly(old)), round(monthly(new)) if new else None, by_rent, gain)


def may_terminate(row: Arrears, monthly_rent: int, unpaid: int) -> bool:
    return unpaid >= row.rents * monthly_rent


def prorated(monthly_rent: int, days: int, days_in_month: int) -> int:
    return monthly_rent * days // days_in_month


def rent_month(day: date, starts_on: int) -> tuple[date, date]:
    """The first and last day of the month of rent that holds `day`."""

    def start(months: int) -> date:
        month = add_months(day.replace(day=1), months)
        return month.replace(day=min(starts_on, month_end(month.year, month.month).day))

    back = 0 if start(0) <= day else -1
    return start(back), start(back + 1) - DAY


def notice_by(row: Renewal, leave: date) -> date:
    """The last day on which notice may arrive for a renewed lease to have ended by `leave`."""
    day = add_months(leave, -row.notice_months)
    while end_after_notice(row, day + DAY) <= leave:
        day += DAY
    return day
