"""취득세."""

from typing import Annotated

from pydantic import Field

from core.evidence import Json
from housing import acquisition_tax, loans
from housing.calculators.fields import Area, Facts, Place, Property, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import AcquisitionTax, FirstHomeRelief, RegulatedArea, TemporaryHomes


class TaxArgs(Facts):
    region: Place | None = None
    property: Property | None = None
    price: Won | None = None
    area_m2: Area | None = None
    over_85m2: bool | None = None
    homes_after: Annotated[int, Field(ge=1, le=999)] | None = meaning("homes owned, this one included")
    regulated: bool | None = meaning("조정대상지역, only if the user says")
    temporary: bool | None = meaning("일시적 2주택")
    company: bool | None = None
    first_home: bool | None = meaning("생애최초")


def from_case(facts: Json) -> Json:
    owned = facts.get("homes_owned", int(facts.get("owns_home") == "yes" or "temporary" in facts))
    return {"homes_after": facts.get("homes_after") or (owned + 1 if owned else None)}


@calculator(TaxArgs)
def calc_acquisition_tax(args: TaxArgs, sheet: Sheet) -> None:
    """취득세 on a purchase (not a gift or an inheritance), with surtaxes and first-home relief."""
    row = sheet.rule(AcquisitionTax)
    housing = args.property not in ("officetel", "non_housing")
    sheet.say("home_rates" if housing else "other_rate")
    price = sheet.need("price", args.price)
    homes = 1 if args.temporary and (args.homes_after or 2) == 2 else args.homes_after or 1
    heavy = None
    if housing and (homes > 1 or args.company):
        sheet.say("heavy_rates")
        regulated = homes in (2, 3) and not args.company and _regulated(args, sheet)
        heavy = acquisition_tax.heavy_rate(row, homes, regulated=regulated, company=bool(args.company))
    relief = (
        _relief(args, sheet, price) if args.first_home and housing and homes == 1 and not args.company else 0
    )
    large = bool(args.over_85m2 or (args.area_m2 or 0) > row.rural_free_area)
    due = acquisition_tax.taxes(row, price, housing=housing, heavy=heavy, large=large, relief=relief)
    sheet.found(acquisition_tax=due.acquisition_tax, education_tax=due.education_tax, rural_tax=due.rural_tax)
    sheet.found(total=due.total, rate_pct=due.percent, relief=due.relief)

    sheet.say("tax_relieved" if due.relief else "tax", "total" if due.rural_tax else "total_small", due=due)
    if housing and not heavy and row.low[0] < price <= row.high[0]:
        sheet.say("sliding")
    sheet.say("by_rate", *(["less_relief", "clawback"] if due.relief else []), "surtaxes", "filing")
    if heavy:
        sheet.say("heavy_exceptions")
    if housing and args.temporary and homes == 1 and not args.company:
        _disposal(args, sheet, row, price, due.acquisition_tax)
    if housing and args.area_m2 is None and args.over_85m2 is None:
        more = acquisition_tax.taxes(row, price, heavy=heavy, large=True, relief=relief).rural_tax
        sheet.say("area_assumed", more=more)
    if housing and not (args.homes_after or args.first_home or args.company or args.temporary):
        sheet.say("one_home_assumed")


def _regulated(args: TaxArgs, sheet: Sheet) -> bool:
    if args.regulated is not None:
        return args.regulated
    region = sheet.need("region", sheet.region())
    regulated = loans.is_regulated(sheet.rule(RegulatedArea), region)
    if regulated is None:
        sheet.ask("region", "district", place=region.label)
    sheet.say("in_area" if regulated else "outside_area", place=region.label)
    return regulated


def _disposal(args: TaxArgs, sheet: Sheet, rates: AcquisitionTax, price: int, paid: int) -> None:
    """The old home's area is not known, so the deadline is given both ways."""
    regulated, region = args.regulated, sheet.region()
    if regulated is None and region:
        regulated = loans.is_regulated(sheet.rule(RegulatedArea), region)
    if regulated is False:
        sheet.say("no_deadline")
        return
    row = sheet.rule(TemporaryHomes)
    heavy = acquisition_tax.taxes(rates, price, heavy=rates.heavy_percent).acquisition_tax
    sheet.found(dispose_years=row.years, dispose_years_both_regulated=row.regulated_years)
    sheet.say(*(["dispose_sooner", "spared"] if row.regulated_years < row.years else ["dispose"]))
    sheet.say("if_late", late=heavy - paid)


def _relief(args: TaxArgs, sheet: Sheet, price: int) -> int:
    row, region = sheet.rule(FirstHomeRelief), sheet.region()
    sheet.say("relief_rule")
    most = row.small_home_capital_price if region and region.capital_area else row.small_home_price
    small = args.property == "villa" and 0 < (args.area_m2 or 0) <= row.small_home_area and price <= most
    relief = acquisition_tax.first_home_relief(row, price, small_home=small)
    if not relief:
        sheet.say("too_dear")
    elif not small:
        sheet.say("larger_relief")
    return relief
