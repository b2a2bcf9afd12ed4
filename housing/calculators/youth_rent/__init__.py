"""청년월세 지원."""

from housing.calculators import conditions
from housing.calculators.fields import Age, Count, Day, Facts, Won
from housing.calculators.sheet import Sheet, calculator
from housing.rules.support import YouthRent
from korean.dates import Span


class YouthRentArgs(Facts):
    monthly_rent: Won | None = None
    age: Age | None = None
    birth_date: Day | None = None
    monthly_wage: Won | None = None
    annual_income: Won | None = None
    owns_home: bool | None = None
    married: bool | None = None
    household_size: Count | None = None


@calculator(YouthRentArgs)
def calc_youth_rent(args: YouthRentArgs, sheet: Sheet) -> None:
    """국토교통부 청년월세 지원 for someone alone: the tests, the sum, and whether intake is open."""
    row = sheet.rule(YouthRent)
    sheet.say("scheme")
    if args.married or (args.household_size or 1) > 1:
        sheet.refuse("not_alone")
    income = args.monthly_wage if args.annual_income is None else args.annual_income // 12
    if not args.monthly_rent and income is None:
        sheet.ask("monthly_rent")
    tests = {
        "age": _is_of_age(args, row, sheet.today.year),
        "income": _is_within(row, income),
        "no_home": conditions.opposite(args.owns_home),
        "assets": None,
    }
    sheet.say("tests", tests=conditions.listed(sheet, tests))
    if failed := conditions.named(sheet, tests, False):
        sheet.found(monthly=0, total=0)
        sheet.say("fails", failed=failed)
    else:
        monthly = min(args.monthly_rent or row.monthly, row.monthly)
        sheet.found(monthly=monthly, total=monthly * row.months)
        sheet.say("support", "unknown", "terms", unknown=conditions.named(sheet, tests, None))
    if income and tests["income"] is None:
        sheet.say("after_deduction")
    sheet.say("closed" if sheet.today > row.intake[1] else "intake", "local")


def _is_of_age(args: YouthRentArgs, row: YouthRent, year: int) -> bool | None:
    """An age leaves two years of birth possible."""
    if args.birth_date:
        years = [Span.parse(args.birth_date).first.year]
    else:
        years = [] if args.age is None else [year - args.age - 1, year - args.age]
    outcomes = {row.born[0] <= born <= row.born[1] for born in years}
    return outcomes.pop() if len(outcomes) == 1 else None


def _is_within(row: YouthRent, income: int | None) -> bool | None:
    if income is None or income <= row.monthly_income:
        return None if income is None else True
    return None if income * (100 - row.work_deduction_percent) / 100 <= row.monthly_income else False
