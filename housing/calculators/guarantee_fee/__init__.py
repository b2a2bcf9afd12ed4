"""HUG 전세보증 보증료."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field, WithJsonSchema

from core.evidence import Json
from housing import guarantee
from housing.calculators import conditions
from housing.calculators.fields import Facts, Property, Term, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.support import GuaranteeFee

_USUAL_MONTHS = 24
_Discount = Annotated[Decimal, Field(ge=0, le=100), WithJsonSchema({"type": "number"})]


class FeeArgs(Facts):
    deposit: Won | None = None
    property: Property | None = None
    price: Won | None = None
    official_price: Won | None = None
    senior_claims: Won | None = None
    other_deposits: Won | None = None
    term_months: Term | None = None
    days: Annotated[int, Field(ge=1, le=3660)] | None = None
    annual_income: Won | None = None
    newlywed: bool | None = None
    discount_pct: _Discount | None = meaning("only if stated")


def from_case(facts: Json) -> Json:
    return {"annual_income": conditions.yearly_income(facts)}


@calculator(FeeArgs)
def calc_guarantee_fee(args: FeeArgs, sheet: Sheet) -> None:
    """HUG 전세보증 보증료, or its range when the home's price is unknown, with discounts."""
    row = sheet.rule(GuaranteeFee)
    sheet.say("formula")
    deposit, kind = sheet.need("deposit", args.deposit), sheet.need("property", args.property)
    if kind == "non_housing":
        sheet.refuse("not_a_home")
    days, ahead = args.days or (args.term_months or _USUAL_MONTHS) * 365 // 12, args.senior_claims or 0
    found = guarantee.assess(
        today=sheet.today,
        deposit=deposit,
        senior_claims=ahead,
        official_price=args.official_price,
        market_price=args.price,
        property=kind,
        other_deposits=args.other_deposits,
        rules=sheet.rules,
    )
    rates, surcharged = guarantee.fee_rates(row, deposit, apartment=kind == "apartment"), False
    if found.cover:
        ahead += args.other_deposits or 0
        ratio, surcharged = Decimal(100 * (deposit + ahead)) / found.cover, 2 * ahead > found.cover
        rates = (guarantee.fee_rate(row, deposit, ratio, apartment=kind == "apartment"),)
        sheet.say("ratio", ratio=round(ratio, 1), cover=found.cover, ahead=ahead)

    def fees(discount: Decimal) -> list[int]:
        return [guarantee.fee(row, deposit, r, days, surcharged=surcharged, discount=discount) for r in rates]

    full = fees(args.discount_pct or Decimal(0))
    sheet.say(days=days, low=full[0], high=full[-1], rates=(rates[0], rates[-1]))
    if found.cover:
        sheet.found(fee=full[0], rate_pct=rates[0])
        sheet.say("fee", "by_rate", *(["surcharged"] if surcharged else []))
    else:
        sheet.found(lowest_fee=full[0], highest_fee=full[-1])
        sheet.say("range", "tell_price")
    if found.eligible is False:
        sheet.say("not_insurable")
    if args.discount_pct is None and (discount := _discount(args, row)):
        less = fees(discount)
        sheet.say("discounted" if found.cover else "discounted_from", discount=discount, less=less[0])
    sheet.say("discounts", "support", *([] if args.days or args.term_months else ["two_years"]))


def _discount(args: FeeArgs, row: GuaranteeFee) -> Decimal | None:
    if args.annual_income is None:
        return None
    open_to = [row.low_income, *([row.newlywed] if args.newlywed else [])]
    return max((percent for limit, percent in open_to if args.annual_income <= limit), default=None)
