"""보증금 지연이자."""

from decimal import Decimal

from core.evidence import Json
from housing import late_interest
from housing.calculators.fields import Count, Day, Facts, Months, Rate, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.recovery import LateInterest


class LateArgs(Facts):
    deposit: Won | None = None
    recovered: Won | None = None
    lease_end: Day | None = None
    leave_date: Day | None = meaning("the home was handed back")
    moved_out: bool | None = None
    repaid_date: Day | None = meaning("today if left out")
    repaid: bool | None = None
    served_date: Day | None = meaning("소장 or 지급명령 reached the landlord")
    late_pct: Rate | None = meaning("only if agreed or stated")
    delay_months: Months | None = None
    delay_days: Count | None = meaning("days late, without dates")


def from_case(facts: Json) -> Json:
    return {"repaid": facts.get("deposit_returned") == "yes" or None}


@calculator(LateArgs)
def calc_late_interest(args: LateArgs, sheet: Sheet) -> None:
    """지연이자 on a deposit returned late: 5% from the hand-back, 12% after service."""
    row = sheet.rule(LateInterest)
    sheet.say("rates")
    if args.served_date and args.late_pct == row.after_service_percent:
        # Named beside a day of service, this is the statute's rate and not an agreed one.
        args = args.model_copy(update={"late_pct": None})
    deposit = sheet.need("deposit", args.deposit)
    part = args.recovered if args.recovered and args.recovered < deposit else 0
    owed, percent = deposit - part, row.civil_percent if args.late_pct is None else args.late_pct
    sheet.found(principal=owed, percent=percent, per_day=late_interest.for_days(owed, percent, 1))
    if args.moved_out is False and not args.leave_date:
        sheet.found(interest=0)
        sheet.say("still_there", "once_left", "register_first")
        return
    by_dates = args.leave_date and (args.repaid_date or args.served_date)
    if (args.delay_months or args.delay_days) and not by_dates:
        _by_length(args, sheet, owed, percent)
    else:
        _by_dates(args, sheet, owed)
    if part:
        sheet.say("part_paid")
    if args.late_pct is None:
        sheet.say("other_rates")
    else:
        sheet.say("stated_rate")
    sheet.say("court_may_differ" if args.served_date else "after_service")


def _by_length(args: LateArgs, sheet: Sheet, owed: int, percent: Decimal) -> None:
    if args.served_date:
        sheet.ask("leave_date")
    months, days = args.delay_months or 0, args.delay_days or 0
    sheet.found(interest=int(owed * percent * months / 1200) + late_interest.for_days(owed, percent, days))
    sheet.say(months=months, days=days)
    sheet.say(
        "about", "after_leaving", "by_both" if months and days else "by_months" if months else "by_days"
    )


def _by_dates(args: LateArgs, sheet: Sheet, owed: int) -> None:
    left = sheet.day("leave_date")
    due = late_interest.due_day(sheet.day("lease_end") if args.lease_end else left, left)
    paid = sheet.day("repaid_date") if args.repaid_date or args.repaid else sheet.today
    served = sheet.day("served_date") if args.served_date else None
    found = late_interest.periods(owed, due, paid, served=served, percent=args.late_pct, rules=sheet.rules)
    sheet.found(interest=late_interest.total(found))
    if not found:
        sheet.say("not_yet", "once_left", due=due)
        return
    sheet.found(per_day=late_interest.for_days(owed, found[-1].percent, 1))
    sheet.say("interest", first=found[0].first, paid=paid)
    for period in found:
        sheet.say("period", period=period)
    if not args.lease_end:
        sheet.say("ended_assumed")
