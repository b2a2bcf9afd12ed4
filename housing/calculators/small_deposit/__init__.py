"""소액임차인 최우선변제."""

from core.evidence import Json
from housing import small_deposit
from housing.calculators.fields import Day, Facts, Place, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import SmallDeposit
from korean.dates import Span


class SmallDepositArgs(Facts):
    region: Place | None = meaning("in Korean")
    deposit: Won | None = None
    mortgage_date: Day | None = meaning("earliest security right: YYYY-MM-DD, YYYY-MM or YYYY")
    no_mortgage: bool | None = None
    price: Won | None = meaning("house value or auction price")


def from_case(facts: Json) -> Json:
    free = facts.get("has_mortgage") == "no"
    return {"no_mortgage": free or None, "price": facts.get("auction_price") or facts.get("price")}


@calculator(SmallDepositArgs)
def calc_small_deposit(args: SmallDepositArgs, sheet: Sheet) -> None:
    """소액임차인 최우선변제: the sum paid first at auction, by region and the earliest mortgage's date."""
    sheet.rule(SmallDeposit)
    sheet.say("priority")
    deposit = sheet.need("deposit", args.deposit)
    region = sheet.need("region", sheet.region())
    now = small_deposit.protection(deposit, region, None, sheet.today, rules=sheet.rules)
    # Ceilings have only risen, so a deposit over today's needs no date.
    if not (args.mortgage_date or args.no_mortgage) and (now.qualifies or now.uncertain):
        if not now.uncertain:
            sheet.say("current_table", now=now, place=region.label)
        sheet.ask("mortgage_date")
    days = Span.parse(args.mortgage_date or sheet.today.isoformat())
    found, at_latest = (
        small_deposit.protection(deposit, region, day, sheet.today, args.price or None, sheet.rules)
        for day in days
    )
    if found.protected != at_latest.protected:
        sheet.ask("mortgage_date", "table_changed", changed=at_latest.table.start)
    if found.uncertain:
        sheet.ask("region", "town" if region.city or region.district else "city", place=region.label)
    sheet.rests_on(found.table)
    if found.border:
        sheet.rests_on(found.border)
    sheet.found(
        qualifies=found.qualifies, protected=found.protected, ceiling=found.ceiling, limit=found.limit
    )
    sheet.found(table_from=found.table.start)
    sheet.say(group=found.group_label, rest=deposit - found.protected, place=region.label)
    sheet.say("by_mortgage" if args.mortgage_date else "by_today", "amounts")
    if found.qualifies:
        sheet.say("protected", "halved" if found.halved else "lower_of", "conditions", "half")
        if found.protected < deposit:
            sheet.say("rest")
    else:
        sheet.say("not_ahead" if args.mortgage_date else "not_small", "ordinary_rank")
        if now.qualifies:
            sheet.say("later_creditors")
    if region.province == "광주":
        sheet.say("merged_city")
    sheet.say("register")
