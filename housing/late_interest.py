"""지연이자 on a deposit that is returned late."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

from housing.rules import Rules, load
from housing.rules.recovery import LateInterest
from korean.dates import add_months, full_months


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    percent: Decimal
    exact: Fraction

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def interest(self) -> int:
        return int(self.exact)


def due_day(lease_end: date, handed_back: date) -> date:
    """Interest runs from the day after both the lease has ended and the home is handed back."""
    return max(lease_end, handed_back)


def periods(
    principal: int,
    due: date,
    paid: date,
    *,
    served: date | None = None,
    percent: Decimal | None = None,
    rules: Rules | None = None,
) -> list[Period]:
    """`served` is the day that the 소장 or 지급명령 arrived, and `percent` an agreed or commercial rate."""
    rules = rules or load()
    # Only the rate after service has changed, so only service before the first row cannot be computed.
    row = rules.on(LateInterest, served or max(paid, rules.rows(LateInterest)[0].start))
    before = row.civil_percent if percent is None else percent
    switch = min(max(served or paid, due), paid)
    spans = ((due, switch, before), (switch, paid, max(before, row.after_service_percent)))
    return [
        Period(after + timedelta(days=1), last, rate, principal * Fraction(rate) / 100 * _years(after, last))
        for after, last, rate in spans
        if last > after >= due
    ]


def total(found: list[Period]) -> int:
    """The fraction of a won is dropped once, from the sum."""
    return int(sum(period.exact for period in found))


def for_days(principal: int, percent: Decimal, days: int) -> int:
    """When only the length of the delay is known."""
    return int(principal * percent * days / 36_500)


def _years(after: date, last: date) -> Fraction:
    """Whole years, then days over 365, or over 366 if they hold a leap day."""
    whole = full_months(after, last) // 12
    rest = add_months(after, 12 * whole)
    leap = any(calendar.isleap(year) and rest < date(year, 2, 29) <= last for year in (rest.year, last.year))
    return whole + Fraction((last - rest).days, 365 + leap)
