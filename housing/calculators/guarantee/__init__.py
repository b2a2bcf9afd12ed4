"""HUG 전세보증 한도."""

from decimal import Decimal

from core.evidence import Json
from housing import guarantee
from housing.calculators.fields import Day, Facts, Place, Property, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import Guarantee
from housing.rules.support import GuaranteeFee

_TWO_YEARS = 730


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


def from_case(facts: Json) -> Json:
    return {"senior_claims": 0} if facts.get("has_mortgage") == "no" else {}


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
        if args.deposit and found.eligible and args.property:
            fees, ratio = sheet.rule(GuaranteeFee), Decimal(100 * (args.deposit + ahead)) / found.cover
            percent = guarantee.fee_rate(fees, args.deposit, ratio, apartment=args.property == "apartment")
            fee = guarantee.fee(fees, args.deposit, percent, _TWO_YEARS, surcharged=2 * ahead > found.cover)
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
