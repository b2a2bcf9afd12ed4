"""Tools for the cap on increases and for 전월세 conversion."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from core.errors import ServiceError
from housing import deadlines, rent
from housing.money import round_won
from housing.rules.rows import BaseRate, Conversion, Renewal, RentCap
from tools import ecos
from tools.calc.fields import Day, Facts, Rate, Won, meaning
from tools.calc.phrasing import wording
from tools.calc.sheet import Sheet, calculator


class RentCapArgs(Facts):
    deposit: Won | None = meaning("current deposit, won")
    monthly_rent: Won | None = meaning("current rent, won")
    new_deposit: Won | None = meaning("proposed total")
    new_monthly_rent: Won | None = meaning("proposed total")
    asked_pct: Annotated[Decimal, Field(ge=0, le=500, decimal_places=4)] | None = meaning("rise demanded")
    base_rate_pct: Rate | None = meaning("기준금리, only if the user states it")
    lease_end: Day | None = None


class ConversionArgs(Facts):
    deposit: Won | None = meaning("current deposit, won")
    monthly_rent: Won | None = meaning("current rent, won")
    new_deposit: Won | None = meaning("deposit afterwards")
    converted_deposit: Won | None = meaning("or the part turned into rent")
    new_monthly_rent: Won | None = meaning("proposed rent; 0 for 월세 to 전세")
    base_rate_pct: Rate | None = meaning("기준금리, only if the user states it")
    conversion_pct: Rate | None = meaning("전환율, only if the user states it")
    rate_only: bool | None = meaning("only the legal rate is asked for")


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
        rate = _legal_rate(sheet, args.base_rate_pct)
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


@calculator(ConversionArgs)
def calc_conversion(args: ConversionArgs, sheet: Sheet) -> None:
    """전월세전환: the legal conversion rate, and the most rent for a deposit that is turned into rent."""
    cap = _legal_rate(sheet, args.base_rate_pct)
    rate = args.conversion_pct or cap
    sheet.say("limit", rate=rate)
    sheet.found(cap_pct=cap)
    if args.rate_only and not any(
        (args.deposit, args.monthly_rent, args.new_deposit, args.converted_deposit)
    ):
        sheet.say("rate_only", "give_amounts")
        return
    old = rent.Terms(args.deposit or 0, args.monthly_rent or 0)
    if old.monthly_rent and args.new_monthly_rent is not None and args.new_monthly_rent < old.monthly_rent:
        added = round_won((old.monthly_rent - args.new_monthly_rent) * 1200 / rate)
        sheet.found(new_deposit=old.deposit + added)
        sheet.say(
            "to_deposit" if args.new_monthly_rent else "to_jeonse",
            "to_deposit_sum",
            "one_way",
            old=old,
            added=added,
        )
        return

    part = args.converted_deposit
    if not part:
        deposit = sheet.need("deposit", args.deposit)
        part = deposit - (sheet.ask("new_deposit") if args.new_deposit is None else args.new_deposit)
    if part < 0 and old.monthly_rent:
        sheet.found(monthly_rent=max(0, old.monthly_rent - rent.converted_rent(-part, rate)))
        sheet.say("less_rent", "less_rent_sum", "one_way", old=old, added=-part)
        return
    if part <= 0 or part > (args.deposit or part):
        sheet.ask("new_deposit", "lower_deposit")
    added = rent.converted_rent(part, min(rate, cap))
    sheet.found(converted_deposit=part, monthly_rent=old.monthly_rent + added)
    sheet.say("agreed" if rate < cap else "most", "sum", used=min(rate, cap), added=added, old=old)
    if old.monthly_rent:
        sheet.say("plus_rent")
    if rate > cap:
        sheet.say("rate_over", at_rate=old.monthly_rent + rent.converted_rent(part, rate))
    if args.new_monthly_rent:
        within = args.new_monthly_rent <= old.monthly_rent + rent.converted_rent(part, cap)
        sheet.found(within_cap=within)
        sheet.say("within" if within else "over")
    if old.deposit:
        highest = rent.highest_rent(sheet.rule(RentCap), old, old.deposit - part, cap)
        sheet.found(monthly_rent_with_increase=highest)
        sheet.say("with_increase")
    sheet.say("consent", "new_contract")


def _legal_rate(sheet: Sheet, stated: Decimal | None) -> Decimal:
    """A base rate that the user states wins, then ECOS, then the dated table."""
    base = stated if stated is not None else _published_rate(sheet)
    rate = rent.conversion_rate(sheet.rule(Conversion), base)
    sheet.found(base_rate_pct=base, conversion_cap_pct=rate)
    sheet.say("legal_rate")
    return rate


def _published_rate(sheet: Sheet) -> Decimal:
    try:
        if reading := ecos.base_rate(sheet.turn.settings, sheet.today):
            sheet.say("from_ecos", reading=reading)
            return reading.percent
    except ServiceError:
        sheet.notices.append(wording("common")["ecos_failed"])
    row = sheet.rule(BaseRate)
    sheet.say("from_table")
    return row.percent
