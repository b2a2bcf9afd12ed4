"""전월세 전환."""

from core.evidence import Json
from housing import rent
from housing.calculators.fields import Facts, Rate, Won, meaning
from housing.calculators.rates import legal_rate
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import RentCap
from korean.money import round_won


class ConversionArgs(Facts):
    deposit: Won | None = meaning("current deposit, won")
    monthly_rent: Won | None = meaning("current rent, won")
    new_deposit: Won | None = meaning("deposit afterwards")
    converted_deposit: Won | None = meaning("or the part turned into rent")
    new_monthly_rent: Won | None = meaning("proposed rent; 0 for 월세 to 전세")
    base_rate_pct: Rate | None = meaning("기준금리, only if the user states it")
    conversion_pct: Rate | None = meaning("전환율, only if the user states it")
    rate_only: bool | None = meaning("only the legal rate is asked for")


def from_case(facts: Json) -> Json:
    how, deposit = facts.get("converts"), facts.get("deposit")
    if facts.keys().isdisjoint(("deposit", "monthly_rent", "new_deposit", "converted_deposit")):
        return {"rate_only": True}
    if how == "to_jeonse":
        return {"new_monthly_rent": 0}
    if facts.keys() & {"new_deposit", "converted_deposit"}:
        return {}
    return (
        {"converted_deposit": deposit // 2}
        if how == "half" and deposit
        else {"new_deposit": 0}
        if how
        else {}
    )


@calculator(ConversionArgs)
def calc_conversion(args: ConversionArgs, sheet: Sheet) -> None:
    """전월세전환: the legal conversion rate, and the most rent for a deposit that is turned into rent."""
    cap = legal_rate(sheet, args.base_rate_pct)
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
