"""경매에서 돌려받는 돈."""

import math

from core.evidence import Json
from housing import small_deposit
from housing.calculators.fields import Day, Facts, Place, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.report.payout import COST_PERCENT, Claim, Payout, distribute
from housing.rules.rows import SmallDeposit
from korean.dates import Span
from korean.money import MAN


class AuctionArgs(Facts):
    deposit: Won | None = None
    auction_price: Won | None = None
    senior_claims: Won | None = meaning("mortgages; 0 if none")
    other_deposits: Won | None = meaning("earlier tenants")
    auction_costs: Won | None = None
    mortgage_first: bool | None = None
    mortgage_date: Day | None = None
    resident_report: Day | None = None
    fixed_date: Day | None = None
    region: Place | None = None
    unprotected: bool | None = meaning("no 전입 or no 확정일자")


def from_case(facts: Json) -> Json:
    gone = facts.get("registered") == "left" and facts.get("lease_registration") != "recorded"
    lacking = "no" in (facts.get("registered"), facts.get("has_fixed_date"))
    none = {"senior_claims": 0} if facts.get("has_mortgage") == "no" else {}
    return {"unprotected": gone or lacking or None, **none}


@calculator(AuctionArgs)
def calc_auction_return(args: AuctionArgs, sheet: Sheet) -> None:
    """What a tenant gets back at auction, and the price at which the whole deposit returns."""
    sheet.say("order")
    if args.unprotected:
        sheet.refuse("no_rank")
    deposit = sheet.need("deposit", args.deposit)
    mortgage = sheet.known("senior_claims", args.senior_claims)
    behind = _is_behind(args) if mortgage else False
    tenants = args.other_deposits or 0
    ahead = tenants + (0 if behind is False else mortgage)

    def paid(ahead: int, protected: int, costs: int | None = args.auction_costs) -> Payout:
        return distribute(args.auction_price or 0, deposit, [Claim(ahead)], protected=protected, costs=costs)

    least, most, lacking = _protected(args, sheet, deposit)
    if paid(ahead, least).tenant != paid(ahead, most).tenant:
        sheet.ask(lacking)
    whole = min(deposit + ahead, 2 * deposit) if least >= deposit else deposit + ahead
    sheet.found(ahead=ahead, first_won_price=_price_for(args, ahead), whole_price=_price_for(args, whole))
    if args.auction_price:
        found = paid(ahead, least)
        sheet.found(returned=found.tenant, lost=found.lost, before_costs=paid(ahead, least, 0).tenant)
        sheet.say("short" if found.lost else "in_full", "shared_out", found=found)
        if found.first:
            sheet.say("small_first")
        if args.auction_costs is None and paid(ahead, least, 0).tenant != found.tenant:
            sheet.say("without_costs")
        if found.lost and behind is False:
            sheet.say("buyer_owes")
        if behind is None and found.lost:
            sheet.say("if_first", if_first=paid(tenants, least).tenant)
    sheet.say("whole", "ahead", "demand", "unseen", *(["first_won"] if ahead and least < deposit else []))
    if behind is None:
        sheet.say("behind_assumed")
    if args.auction_costs is None:
        sheet.say("costs_assumed", cost_percent=COST_PERCENT)
    if most:
        sheet.say("half")


def _is_behind(args: AuctionArgs) -> bool | None:
    """전입 takes effect on the next day, so a mortgage of the same day comes first."""
    if args.mortgage_first is not None or not args.mortgage_date:
        return args.mortgage_first
    mortgage = Span.parse(args.mortgage_date)
    days = [Span.parse(day) for day in (args.resident_report, args.fixed_date) if day]
    if any(mortgage.last < day.first for day in days) or (
        args.resident_report and mortgage.last <= days[0].first
    ):
        return True
    return False if len(days) == 2 and all(day.last < mortgage.first for day in days) else None


def _protected(args: AuctionArgs, sheet: Sheet, deposit: int) -> tuple[int, int, str]:
    """The least and the most that 최우선변제 may be, and the fact that would settle it."""
    today, region = sheet.today, sheet.region()
    ceiling, limit = max(sheet.rules.on(SmallDeposit, today).amounts.values())
    most = min(deposit, limit) if deposit <= ceiling else 0
    if not (region and most):
        return 0, most, "region"
    days = Span.parse(args.mortgage_date or today.isoformat())
    first, last = (small_deposit.protection(deposit, region, day, today, rules=sheet.rules) for day in days)
    if last.uncertain:
        return 0, most, "region"
    if args.senior_claims and not args.mortgage_date:
        return 0, last.protected, "mortgage_date"
    sheet.rests_on(first.table)
    return first.protected, last.protected, "mortgage_date"


def _price_for(args: AuctionArgs, net: int) -> int:
    if args.auction_costs is not None:
        return net + args.auction_costs
    return math.ceil(net * 100 / (100 - COST_PERCENT) / MAN) * MAN
