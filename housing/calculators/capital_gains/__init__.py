"""집을 팔 때의 양도소득세."""

from decimal import Decimal

from core.evidence import Json
from housing import home_taxes, loans
from housing.calculators import conditions
from housing.calculators.fields import Count, Day, Facts, Months, Place, Property, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.home_taxes import Sale
from housing.rules.rows import RegulatedArea
from housing.rules.taxes import CapitalGains


class GainsArgs(Facts):
    sale_price: Won | None = None
    price: Won | None = meaning("what was paid")
    expenses: Won | None = None
    held_months: Months | None = None
    bought_date: Day | None = None
    lived_months: Months | None = None
    homes_owned: Count | None = meaning("the household's, this one included")
    temporary: bool | None = None
    bought_regulated: bool | None = meaning("조정대상지역 when bought")
    regulated: bool | None = meaning("조정대상지역 now")
    region: Place | None = None
    property: Property | None = None
    company: bool | None = None


def from_case(facts: Json) -> Json:
    return {"homes_owned": facts.get("homes_owned") or None}


@calculator(GainsArgs)
def calc_capital_gains(args: GainsArgs, sheet: Sheet) -> None:
    """양도소득세 on a bought home in one name, sold today. Not 분양권, an heirloom or 일시적 2주택."""
    row = sheet.rule(CapitalGains)
    sheet.say("exemption")
    if args.company or args.property in ("non_housing", "officetel"):
        sheet.refuse("not_a_home")
    price, homes = sheet.need("sale_price", args.sale_price), sheet.need("homes_owned", args.homes_owned)
    if args.temporary and homes > 1:
        sheet.refuse("temporary")
    surcharge = row.surcharges[homes > 2] if homes > 1 and _regulated(args, sheet) else Decimal(0)
    shortest, longest = _held(args, sheet, row, price, homes)
    found, other = (_sale(args, sheet, row, price, held, surcharge) for held in (shortest, longest))
    if found.total != other.total:
        sheet.ask("held_months")
    sheet.found(total_with_local_tax=found.total, tax=found.tax, deduction_pct=found.deduction_percent)
    sheet.say(found=found, surcharge=surcharge)
    if homes == 1 and found.gain and not found.taxable_gain:
        sheet.say("exempt")
    else:
        sheet.say("tax", "gain", "base", "flat" if found.flat_percent else "by_brackets", "filing")
        if found.taxable_gain < found.gain:
            sheet.say("above_only")
        if args.expenses is None and found.total:
            sheet.say("no_expenses")
    if homes > 1:
        sheet.say("surcharged" if surcharge else "not_surcharged", "exceptions")
    sheet.say("not_covered", *(["bill"] if row.bill_pending else []))


def _regulated(args: GainsArgs, sheet: Sheet) -> bool:
    if args.regulated is not None:
        return args.regulated
    region = sheet.need("region", sheet.region())
    return sheet.known("region", loans.is_regulated(sheet.rule(RegulatedArea), region))


def _held(args: GainsArgs, sheet: Sheet, row: CapitalGains, price: int, homes: int) -> tuple[int, int]:
    if args.held_months is not None:
        return args.held_months, args.held_months
    if args.bought_date:
        return conditions.months_since(args.bought_date, sheet.today)
    lived = args.lived_months or 0
    if homes == 1 and price <= row.exempt_price and lived >= row.exempt_months:
        sheet.say("lived_as_owner")
        return lived, lived
    return sheet.ask("held_months")


def _sale(
    args: GainsArgs, sheet: Sheet, row: CapitalGains, price: int, held: int, surcharge: Decimal
) -> Sale:
    exempt, lived = args.homes_owned == 1 and held >= row.exempt_months, args.lived_months
    if exempt and lived is None and (price > row.exempt_price or args.bought_regulated is not False):
        sheet.ask("lived_months")
    if exempt and (lived or 0) < row.exempt_months:
        exempt = not sheet.known("bought_regulated", args.bought_regulated)
    # What was paid makes no difference to a sale that is wholly exempt.
    cost = (
        0 if exempt and price <= row.exempt_price else sheet.need("price", args.price) + (args.expenses or 0)
    )
    sheet.say(cost=cost)
    return home_taxes.capital_gains(
        row, price, cost, held, lived_months=lived or 0, exempt_home=exempt, surcharge=surcharge
    )
