"""집을 사는 데 드는 현금."""

from typing import Annotated

from pydantic import Field

from core.evidence import Json
from housing import acquisition_tax, brokerage, home_taxes, loans
from housing.calculators.acquisition_tax import from_case as tax_facts
from housing.calculators.fields import Area, Facts, Place, Property, Rate, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import AcquisitionTax, Brokerage, FirstHomeRelief, RegulatedArea
from housing.rules.taxes import HousingBond, StampTax


class CashArgs(Facts):
    price: Won | None = None
    principal: Won | None = meaning("the loan; 0 if none")
    cash: Won | None = None
    region: Place | None = None
    regulated: bool | None = None
    property: Property | None = None
    area_m2: Area | None = None
    over_85m2: bool | None = None
    homes_after: Annotated[int, Field(ge=1, le=999)] | None = None
    temporary: bool | None = None
    first_home: bool | None = None
    company: bool | None = None
    official_price: Won | None = None
    bond_discount_pct: Rate | None = None


def from_case(facts: Json) -> Json:
    return tax_facts(facts)


@calculator(CashArgs)
def calc_purchase_cash(args: CashArgs, sheet: Sheet) -> None:
    """All the cash to buy a home: price less loan, taxes, fee and bond, against savings."""
    sheet.say("parts")
    if args.company or args.property == "non_housing":
        sheet.refuse("not_covered")
    price, loan = sheet.need("price", args.price), sheet.known("principal", args.principal)
    if loan > price:
        sheet.refuse("loan_too_large")
    fees = sheet.rule(Brokerage)
    premises: brokerage.Premises = "housing"
    if args.property == "officetel":
        premises = "other" if (args.area_m2 or 0) > fees.officetel_area else "officetel_qualified"
    fee, taxes = brokerage.fee(fees, price, sale=True, premises=premises).ceiling, _taxes(args, sheet, price)
    stamp = home_taxes.stamp_tax(sheet.rule(StampTax), "home_sale", price)
    costs = taxes + fee + stamp + _bond_cost(args, sheet)
    sheet.found(
        cash_needed=price - loan + costs, costs=costs, taxes=taxes, brokerage_fee=fee, stamp_tax=stamp
    )
    sheet.say("needed", "split", "items", "loan_unchecked", own=price - loan)
    if args.cash is not None:
        spare = args.cash - (price - loan + costs)
        sheet.found(spare=spare)
        sheet.say("enough" if spare >= 0 else "short", gap=abs(spare))
    sheet.say("left_out")
    if args.property != "officetel" and not (args.homes_after or args.first_home or args.temporary):
        sheet.say("one_home_assumed")


def _taxes(args: CashArgs, sheet: Sheet, price: int) -> int:
    row, housing = sheet.rule(AcquisitionTax), args.property != "officetel"
    homes = 1 if args.temporary and (args.homes_after or 2) == 2 else args.homes_after or 1
    regulated = args.regulated
    if housing and homes in (2, 3) and regulated is None:
        region = sheet.need("region", sheet.region())
        regulated = sheet.known("region", loans.is_regulated(sheet.rule(RegulatedArea), region))
    heavy = acquisition_tax.heavy_rate(row, homes, regulated=bool(regulated))
    relief = 0
    if args.first_home and housing and homes == 1:
        relief = acquisition_tax.first_home_relief(sheet.rule(FirstHomeRelief), price)
    large = bool(args.over_85m2 or (args.area_m2 or 0) > row.rural_free_area)
    due = acquisition_tax.taxes(row, price, housing=housing, heavy=heavy, large=large, relief=relief)
    sheet.say("tax", due=due)
    if housing and args.area_m2 is None and args.over_85m2 is None:
        sheet.say("area_assumed")
    return due.total


def _bond_cost(args: CashArgs, sheet: Sheet) -> int:
    region = sheet.region()
    if not (args.official_price and region) or args.property == "officetel":
        sheet.say("bond_unknown")
        return 0
    city = region.metropolitan or region.province == "서울"
    bond = home_taxes.housing_bond(sheet.rule(HousingBond), args.official_price, metropolitan=city)
    cost = int(bond * (args.bond_discount_pct or 0) / 100)
    sheet.found(bond=bond, bond_cost=cost)
    sheet.say("bond" if args.bond_discount_pct is None else "bond_cost")
    return cost
