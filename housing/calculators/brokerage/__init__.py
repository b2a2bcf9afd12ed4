"""중개보수."""

from typing import Literal

from core.evidence import Json
from housing import brokerage
from housing.calculators.fields import Area, Facts, Property, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import Brokerage

_VAT_PERCENT = 10


class BrokerageArgs(Facts):
    property: Property | None = None
    deal: Literal["sale", "jeonse", "monthly"] | None = None
    price: Won | None = meaning("sale price, won")
    deposit: Won | None = meaning("won; 1000에 50 is 10000000 and 500000")
    monthly_rent: Won | None = None
    area_m2: Area | None = None
    no_facilities: bool | None = meaning("an officetel without kitchen or bath")
    asked_fee: Won | None = None


def from_case(facts: Json) -> Json:
    """A lease's 시세 and a purchase's sitting tenant say nothing of the fee."""
    leased = "deposit" in facts or "monthly_rent" in facts
    if facts.get("deal") == "sale" and "price" in facts:
        return {"deposit": None, "monthly_rent": None}
    if leased:
        deal = facts.get("deal") if facts.get("deal") == "monthly" else None
        return {"price": None, "deal": "monthly" if facts.get("monthly_rent") else deal or facts.get("deal")}
    return {}


@calculator(BrokerageArgs)
def calc_brokerage(args: BrokerageArgs, sheet: Sheet) -> None:
    """중개보수 (복비): the most that one party pays for a sale or a lease."""
    row = sheet.rule(Brokerage)
    lease_rates, sale_rates = (sorted(band.percent for band in bands) for bands in (row.lease, row.sale))
    sheet.say(
        "ceiling", "rates", lease=(lease_rates[0], lease_rates[-1]), sale=(sale_rates[0], sale_rates[-1])
    )
    leased = bool(args.deposit or args.monthly_rent)
    if args.deal is None and args.price and leased:
        sheet.ask("deal")
    sale = args.deal == "sale" or (args.deal is None and bool(args.price))
    if sale:
        amount = sheet.need("price", args.price)
    else:
        if not leased:
            sheet.ask("deposit", args.deal or "amount")
        rent = (
            sheet.need("monthly_rent", args.monthly_rent)
            if args.deal == "monthly"
            else args.monthly_rent or 0
        )
        deposit = sheet.ask("deposit") if args.deposit is None else args.deposit
        amount = brokerage.lease_amount(row, deposit, rent)
        if rent:
            multiple = brokerage.rent_multiple(row, deposit, rent)
            sheet.say("rent_rule", "with_rent", multiple=multiple, deal_amount=amount)

    premises: brokerage.Premises = "other" if args.property == "non_housing" else "housing"
    if args.property == "officetel":
        unfit = args.no_facilities or (args.area_m2 or 0) > row.officetel_area
        premises = "other" if unfit else "officetel_qualified"
    fee = brokerage.fee(row, amount, sale=sale, premises=premises)
    sheet.found(max_fee=fee.ceiling, deal_amount=amount, rate_pct=fee.percent)
    sheet.say(
        "fee", "by_rate", fee=fee, kind=sheet.word(premises), how=sheet.word("sale" if sale else "lease")
    )
    if fee.ceiling < fee.by_rate:
        sheet.say("capped")
    with_vat = fee.ceiling * (100 + _VAT_PERCENT) // 100
    sheet.say("vat", "negotiable", with_vat=with_vat)
    if asked := args.asked_fee:
        verdict = (
            "asked_within" if asked <= fee.ceiling else "asked_vat" if asked <= with_vat else "asked_over"
        )
        sheet.say(verdict, excess=asked - fee.ceiling)
    if args.property is None:
        sheet.say("is_officetel", other=brokerage.fee(row, amount, sale=sale, premises="officetel_qualified"))
    elif premises == "officetel_qualified":
        sheet.say("officetel_terms")
