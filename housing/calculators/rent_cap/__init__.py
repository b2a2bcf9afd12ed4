"""증액 상한."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from core.evidence import Json
from housing import deadlines, rent
from housing.calculators.fields import Day, Facts, Rate, Won, meaning
from housing.calculators.rates import legal_rate
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import Renewal, RentCap
from korean.money import round_won


class RentCapArgs(Facts):
    deposit: Won | None = meaning("current deposit, won")
    monthly_rent: Won | None = meaning("current rent, won")
    new_deposit: Won | None = meaning("proposed total")
    new_monthly_rent: Won | None = meaning("proposed total")
    asked_pct: Annotated[Decimal, Field(ge=0, le=500, decimal_places=4)] | None = meaning("rise demanded")
    base_rate_pct: Rate | None = meaning("기준금리, only if the user states it")
    lease_end: Day | None = None


def from_case(facts: Json) -> Json:
    part = facts.get("converted_deposit")
    return {"new_deposit": max(0, facts["deposit"] - part)} if part and "deposit" in facts else {}


@calculator(RentCapArgs)
def calc_rent_cap(args: RentCapArgs, sheet: Sheet) -> None:
    """Highest deposit and rent under the 5% cap on renewing a home lease, and whether a demand exceeds it."""
    row = sheet.rule(RentCap)
    sheet.say("cap")
    old = rent.Terms(args.deposit or 0, args.monthly_rent or 0)
    if not any(old):
        sheet.ask("deposit")
    most = rent.Terms(*(rent.capped(row, amount) for amount in old))
    new = rent.Terms(
        old.deposit if args.new_deposit is None else args.new_deposit,
        old.monthly_rent if args.new_monthly_rent is None else args.new_monthly_rent,
    )
    if args.deposit is None and args.new_deposit:
        sheet.ask("deposit")
    sheet.found(max_deposit=most.deposit, max_monthly_rent=most.monthly_rent)
    sheet.say(old=old, new=new, deposit_rise=most[0] - old[0], rent_rise=most[1] - old[1])
    mix_changes = new.deposit < old.deposit or bool(new.monthly_rent and not old.monthly_rent)
    if not mix_changes:
        sheet.say("both" if all(old) else "deposit_only" if old.deposit else "rent_only")
        sheet.say(*(key for key, amount in zip(("deposit_sum", "rent_sum"), old, strict=True) if amount))

    rate = None
    if mix_changes or all(old) or new.monthly_rent < old.monthly_rent:
        rate = legal_rate(sheet, args.base_rate_pct)
        highest = rent.highest_rent(row, old, new.deposit, rate)
        sheet.say(as_deposit=round_won(old.as_deposit(rate)), highest=max(0, highest))
        if mix_changes:
            sheet.found(max_monthly_rent=max(0, highest))
            sheet.say("mixed", "converted", "converted_sum", "formula")
        elif highest > 0:
            sheet.found(max_monthly_rent_converted=highest)
            sheet.say("converted", "alternative", "formula")
    if new != old and (args.new_monthly_rent is not None or not mix_changes):
        # With a deposit alone or a rent alone, the rate cancels out.
        increase = rent.increase(row, old, new, rate or Decimal(1))
        sheet.found(increase_pct=increase.percent, within_cap=increase.within_cap)
        disputable = increase.within_cap and not increase.each_within_cap and not mix_changes
        verdict = "disputable" if disputable else "within" if increase.within_cap else "over"
        sheet.say(verdict, basis=sheet.word("together") if rate else "")
    elif args.asked_pct is not None:
        sheet.found(within_cap=args.asked_pct <= row.percent)
        sheet.say("asked_within" if args.asked_pct <= row.percent else "asked_over")
    sheet.say("not_automatic", "new_contract", "right_unused")
    if end := sheet.day_if_known("lease_end"):
        last_day = deadlines.renewal_window(sheet.rule(Renewal), end).last_day
        if last_day >= sheet.today:
            sheet.event(last_day, "last_day")
    sheet.say("letter")
