"""퇴직금."""

from typing import Annotated

from pydantic import Field

from housing import severance
from housing.calculators.fields import Day, Facts, Months, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.deadlines import DAY
from housing.rules.rows import Severance
from korean.dates import add_months


class SeveranceArgs(Facts):
    start: Day | None = meaning("first day of work, YYYY-MM-DD")
    last_day_worked: Day | None = None
    first_day_not_worked: Day | None = meaning("퇴직일, the day after the last day worked")
    service_months: Months | None = meaning("only if no dates are given")
    wages_3_months: Won | None = meaning("pay of the last three months, won")
    monthly_wage: Won | None = None
    annual_bonus: Won | None = None
    leave_pay: Won | None = None
    ordinary_daily_wage: Won | None = None
    weekly_hours: Annotated[float, Field(ge=0, le=168)] | None = None


@calculator(SeveranceArgs)
def calc_severance(args: SeveranceArgs, sheet: Sheet) -> None:
    """Statutory severance pay (퇴직금) before tax."""
    row = sheet.rule(Severance)
    sheet.say("thirty_days")
    by_period = args.service_months is not None and not args.start
    if args.first_day_not_worked:
        end = sheet.day("first_day_not_worked")
    elif by_period and not args.last_day_worked:
        end = sheet.today
    else:
        sheet.need("start", args.start or by_period)
        end = sheet.day("last_day_worked") + DAY
    start = add_months(end, -(args.service_months or 0)) if by_period else sheet.day("start")
    if end <= start and not by_period:
        sheet.refuse("order")
    if by_period:
        sheet.say("dates_assumed", end=end)
    if not severance.eligible(row, start, end, args.weekly_hours):
        sheet.found(eligible=False, days=(end - start).days)
        sheet.say("not_eligible")
        return
    wages = args.wages_3_months or 3 * sheet.need("monthly_wage", args.monthly_wage)
    bonus, leave = args.annual_bonus or 0, args.leave_pay or 0
    pay = severance.pay(
        row,
        start,
        end,
        wages,
        annual_bonus=bonus,
        leave_pay=leave,
        ordinary_daily_wage=args.ordinary_daily_wage or 0,
    )
    sheet.found(eligible=True, severance=pay.amount, days=pay.days, daily_wage=pay.daily_wage)
    sheet.say(
        "amount", "served", pay=pay, first=start, last=end - DAY, wages=wages, extra=(bonus + leave) // 4
    )
    sheet.say("ordinary" if pay.daily_wage == args.ordinary_daily_wage else "average", "sum", "payment")
    if args.ordinary_daily_wage is None:
        sheet.say("ordinary_unknown")
