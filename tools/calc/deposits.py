"""Tools on how much of a deposit is protected."""

from decimal import Decimal

from housing import guarantee, small_deposit, victims
from housing.periods import Span
from housing.rules.rows import Guarantee, SmallDeposit, VictimMinimum
from tools.calc.fields import Day, Facts, Place, Property, Won, meaning
from tools.calc.sheet import Sheet, calculator

_TWO_YEARS = 730


class SmallDepositArgs(Facts):
    region: Place | None = meaning("in Korean")
    deposit: Won | None = None
    mortgage_date: Day | None = meaning("earliest security right: YYYY-MM-DD, YYYY-MM or YYYY")
    no_mortgage: bool | None = None
    price: Won | None = meaning("house value or auction price")


class GuaranteeArgs(Facts):
    property: Property | None = None
    region: Place | None = None
    deposit: Won | None = None
    official_price: Won | None = meaning("공시가격")
    price: Won | None = meaning("market price")
    senior_claims: Won | None = meaning("sum of 채권최고액")
    other_deposits: Won | None = meaning("senior tenants of a 다가구")
    move_in: Day | None = None
    lease_end: Day | None = None


class VictimArgs(Facts):
    deposit: Won | None = None
    recovered: Won | None = None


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


@calculator(GuaranteeArgs)
def calc_guarantee(args: GuaranteeArgs, sheet: Sheet) -> None:
    """HUG 전세보증보험 (126% rule): the highest insurable deposit, each test, and the deadline to apply."""
    row = sheet.rule(Guarantee)
    sheet.say("cover_rule", multiple=row.official_price_percent * row.cover_percent / 100)
    region = sheet.region()
    found = guarantee.assess(
        today=sheet.today,
        deposit=args.deposit or None,
        senior_claims=args.senior_claims or 0,
        official_price=args.official_price,
        market_price=args.price,
        property=args.property,
        capital_area=region.capital_area if region else None,
        other_deposits=args.other_deposits,
        rules=sheet.rules,
    )
    start, end = sheet.day_if_known("move_in"), sheet.day_if_known("lease_end")
    deadline = guarantee.deadline(start, end) if start and end and start < end else None
    if found.cover is None or found.house_price is None or found.max_deposit is None:
        if found.min_official_price:
            sheet.say("needed_price", needed=found.min_official_price)
        if found.eligible is False:
            sheet.found(eligible=False)
            _report_tests(sheet, found, args.deposit)
        elif deadline is None:
            sheet.ask("price" if args.property in ("apartment", "officetel") else "official_price")
        else:
            sheet.say("apply_by", deadline=deadline)
    else:
        ahead = (args.senior_claims or 0) + (args.other_deposits or 0)
        sheet.found(max_deposit=found.max_deposit, house_price=found.house_price, eligible=found.eligible)
        sheet.say("most", "by_official" if found.from_official_price else "by_market", cover=found.cover)
        sheet.say("less_senior" if ahead else "no_senior", ahead=ahead, room=max(0, found.cover - ahead))
        if found.max_deposit < found.cover - ahead:
            sheet.say("at_limit")
        if not region and found.max_deposit > row.other_limit:
            sheet.say("capital_assumed")
        if not found.from_official_price and args.property not in ("apartment", "officetel"):
            sheet.say("market_assumed")
        _report_tests(sheet, found, args.deposit)
        if args.deposit and found.eligible and args.property not in (None, "apartment"):
            ratio = Decimal(100 * (args.deposit + ahead)) / found.house_price
            if fee := guarantee.fee(row, args.deposit, ratio, _TWO_YEARS, surcharged=2 * ahead > found.cover):
                sheet.found(fee_two_years=fee)
                sheet.say("fee")
    sheet.found(min_official_price=found.min_official_price, deadline=deadline)
    if deadline:
        sheet.event(deadline, "last_day")
    sheet.say("other_tests", "half_term", *(["senior_unknown"] if args.senior_claims is None else []))


def _report_tests(sheet: Sheet, found: guarantee.Assessment, deposit: int | None) -> None:
    failed = [test.name for test in found.tests if test.passed is False]
    if failed:
        sheet.say("fails", failed=", ".join(failed))
    elif deposit:
        sheet.say("passes" if found.eligible else "partly_known")
    for test in found.tests:
        if deposit or test.passed is False:
            sheet.say("test", test=test, outcome=sheet.word(str(test.passed).lower()))


@calculator(VictimArgs)
def calc_victim_minimum(args: VictimArgs, sheet: Sheet) -> None:
    """전세사기 최소보장: the top-up to one third of the deposit for a recognised victim."""
    row = sheet.rule(VictimMinimum)
    sheet.say("third")
    deposit, recovered = sheet.need("deposit", args.deposit), args.recovered or 0
    if deposit > row.deposit_limit:
        sheet.found(top_up=None)
        sheet.say("over_limit")
        return
    sheet.found(top_up=victims.top_up(row, deposit, recovered))
    sheet.say("top_up", "sum", "excluded", recovered=recovered)
    if args.recovered is None:
        sheet.say("nothing_recovered")
