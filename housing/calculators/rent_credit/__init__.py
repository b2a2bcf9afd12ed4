"""월세 세액공제."""

from typing import Annotated

from pydantic import Field

from core.evidence import Json
from housing import home_taxes
from housing.calculators import conditions
from housing.calculators.fields import Area, Count, Day, Facts, Months, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.taxes import RentCredit
from korean.dates import Span


class CreditArgs(Facts):
    annual_income: Won | None = meaning("the claimant's own 총급여")
    monthly_rent: Won | None = None
    paid_months: Annotated[int, Field(ge=1, le=600)] | None = meaning("months paid in that year")
    yearly_rent: Won | None = None
    move_in: Day | None = None
    lived_months: Months | None = None
    owns_home: bool | None = None
    registered: bool | None = None
    area_m2: Area | None = None
    official_price: Won | None = None
    children: Count | None = None
    dual_income: bool | None = None
    no_salary: bool | None = None


def from_case(facts: Json) -> Json:
    return {
        "annual_income": facts.get("annual_income") or 12 * facts.get("monthly_wage", 0) or None,
        "registered": {"yes": True, "no": False}.get(facts.get("registered", "")),
        "no_salary": facts.get("work") == "self_employed" or None,
    }


@calculator(CreditArgs)
def calc_rent_credit(args: CreditArgs, sheet: Sheet) -> None:
    """월세 세액공제: what an employee's rent takes off one year's income tax."""
    row = sheet.rule(RentCredit)
    sheet.say("rates")
    if args.no_salary:
        sheet.refuse("not_employed")
    rent = args.yearly_rent or sheet.need("monthly_rent", args.monthly_rent) * _months(args, sheet)
    salary = sheet.need("annual_income", args.annual_income)
    small = conditions.at_most(args.area_m2, row.family_area if (args.children or 0) >= 3 else row.area)
    cheap = conditions.at_most(args.official_price, row.official_price)
    tests = {
        "salary": salary <= row.salary,
        "no_home": conditions.opposite(args.owns_home),
        "registered": args.registered,
        "home_size": True if small or cheap else None if None in (small, cheap) else False,
    }
    failed = conditions.named(sheet, tests, False)
    sheet.found(credit=0 if failed else home_taxes.rent_credit(row, salary, rent), yearly_rent=rent)
    sheet.found(rate_pct=home_taxes.rent_credit_rate(row, salary))
    sheet.say("tests", tests=conditions.listed(sheet, tests), counted=min(rent, row.most_rent))
    if failed:
        sheet.say("fails", "cash_receipt", failed=failed)
    else:
        sheet.say(
            "credit", "paid_tax_only", "by_rate", "papers", *(["capped"] if rent > row.most_rent else [])
        )
    if args.dual_income:
        sheet.say("own_salary")


def _months(args: CreditArgs, sheet: Sheet) -> int:
    if args.paid_months and args.paid_months > 12:
        sheet.refuse("several_years")
    moved_this_year = args.move_in and Span.parse(args.move_in).first.year >= sheet.today.year
    if not args.paid_months and (moved_this_year or 0 < (args.lived_months or 0) < 12):
        sheet.ask("paid_months")
    sheet.say("yearly", months=args.paid_months or 12)
    return args.paid_months or 12
