"""The days on which a tenant's rights begin and end."""

from datetime import date, timedelta
from typing import NamedTuple

from housing.rules.rows import LeaseReport, Opposability, Renewal, ReportFine
from korean.dates import add_months
from korean.places import Region

DAY = timedelta(days=1)


class Window(NamedTuple):
    opens: date
    last_day: date
    """The notice must have arrived by the end of this day."""


class Rights(NamedTuple):
    opposable: date
    priority: date | None
    """None without a 확정일자."""

    def outranked_by(self, mortgage: date) -> bool:
        """Rights begin at 00:00, so a mortgage registered on that very day comes after them."""
        return mortgage < self.opposable


def renewal_window(row: Renewal, lease_end: date) -> Window:
    """Where the month lacks the same-numbered day, the earlier deadline. Holidays never extend it."""
    return Window(add_months(lease_end, -row.opens_months), add_months(lease_end, -row.closes_months) - DAY)


def end_after_notice(row: Renewal, received: date) -> date:
    return add_months(received, row.notice_months)


def term_end(start: date, months: int) -> date:
    """The last day of a term that counts its first day."""
    anniversary = add_months(start, months)
    return anniversary if anniversary.day < start.day else anniversary - DAY


def rights_begin(row: Opposability, move_in: date, resident_report: date, fixed_date: date | None) -> Rights:
    opposable = max(move_in, resident_report) + row.delay_days * DAY
    return Rights(opposable, max(opposable, fixed_date) if fixed_date else None)


def report_exempt_area(region: Region) -> bool:
    return region.county and not (region.metropolitan or region.capital_area)


def report_required(row: LeaseReport, deposit: int, monthly_rent: int) -> bool:
    return deposit > row.deposit_over or monthly_rent > row.rent_over


def report_due(row: LeaseReport, contract: date) -> date:
    return contract + row.days * DAY


def report_fine(row: ReportFine, amount: int, due: date, filed: date) -> int | None:
    """None where the amount's band is not in the table."""
    if filed <= due:
        return 0
    if not row.known_band[0] <= amount < row.known_band[1]:
        return None
    return next((fine for months, fine in row.by_months_late if filed <= add_months(due, months)), row.beyond)
