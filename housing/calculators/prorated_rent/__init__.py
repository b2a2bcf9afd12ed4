"""월세 일할 계산."""

from typing import Annotated

from pydantic import Field

from housing import leaving
from housing.calculators.fields import Day, Facts, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from korean.dates import Span

_USUAL_DAYS, _LONG_DAYS = 30, 31


class ProratedArgs(Facts):
    monthly_rent: Won | None = None
    rent_days: Annotated[int, Field(ge=1, le=366)] | None = meaning("days to pay for")
    month_days: Annotated[int, Field(ge=28, le=31)] | None = None
    rent_due: Day | None = meaning("any date on which a month of rent begins")
    leave_date: Day | None = None
    move_in: Day | None = None


@calculator(ProratedArgs)
def calc_prorated_rent(args: ProratedArgs, sheet: Sheet) -> None:
    """월세 일할 계산: rent for part of a month, on leaving or moving in."""
    sheet.say("by_the_day")
    rent = sheet.need("monthly_rent", args.monthly_rent)
    days, length = (args.rent_days, args.month_days) if args.rent_days else _by_dates(args, sheet)
    due = leaving.prorated(rent, days, length or _USUAL_DAYS)
    sheet.found(rent=due, days=days, days_in_month=length or _USUAL_DAYS)
    sheet.say("rent", "divided", "agreement", "until_the_end")
    if not length:
        sheet.say("long_month", longer=leaving.prorated(rent, days, _LONG_DAYS))
    elif length != _USUAL_DAYS:
        sheet.say("by_thirty", by_thirty=min(rent, leaving.prorated(rent, days, _USUAL_DAYS)))
    if due < rent and (args.leave_date or args.rent_days):
        sheet.found(refund=rent - due)
        sheet.say("refund")


def _by_dates(args: ProratedArgs, sheet: Sheet) -> tuple[int, int]:
    arriving = (
        not args.leave_date
        and args.move_in
        and (sheet.today - Span.parse(args.move_in).last).days <= _LONG_DAYS
    )
    day = sheet.day("move_in" if arriving else "leave_date")
    start, end = leaving.rent_month(day, sheet.day("rent_due").day)
    first, last = (day, end) if arriving else (start, day)
    sheet.say("period", first=first, last=last, start=start, end=end)
    return (last - first).days + 1, (end - start).days + 1
