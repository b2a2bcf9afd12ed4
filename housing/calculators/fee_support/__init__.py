"""전세보증 보증료 지원."""

from core.evidence import Json
from housing.calculators import conditions
from housing.calculators.fields import Age, Day, Facts, Months, Won
from housing.calculators.sheet import Sheet, calculator
from housing.rules.support import FeeSupport, PublicLoans


class SupportArgs(Facts):
    guarantee_fee: Won | None = None
    deposit: Won | None = None
    annual_income: Won | None = None
    age: Age | None = None
    birth_date: Day | None = None
    married: bool | None = None
    newlywed: bool | None = None
    married_months: Months | None = None
    marriage_date: Day | None = None
    owns_home: bool | None = None


def from_case(facts: Json) -> Json:
    return {"annual_income": conditions.yearly_income(facts)}


@calculator(SupportArgs)
def calc_fee_support(args: SupportArgs, sheet: Sheet) -> None:
    """보증료 지원: how much of a 전세보증 fee the local government refunds."""
    row = sheet.rule(FeeSupport)
    sheet.say("limits")
    income, age = (
        sheet.known("annual_income", args.annual_income),
        conditions.age_on(args.age, args.birth_date, sheet.today),
    )
    months = sheet.rules.on(PublicLoans, sheet.today).newlywed_months
    newlywed = conditions.is_newlywed(
        args.newlywed, args.married_months, args.marriage_date, sheet.today, months
    )
    if args.married and newlywed is None and income <= row.newlywed_income:
        sheet.ask("married_months")
    young = False
    if not newlywed and income <= row.income:
        young = sheet.known("age", age) <= row.youth_ages[0]
    limit = row.newlywed_income if newlywed else row.youth_income if young else row.income
    tests = {
        "income": income <= limit,
        "deposit": conditions.at_most(args.deposit, row.deposit),
        "no_home": conditions.opposite(args.owns_home),
    }
    sheet.say("tests", tests=conditions.listed(sheet, tests), limit=limit)
    if failed := conditions.named(sheet, tests, False):
        sheet.found(refund=0)
        sheet.say("fails", failed=failed)
        return
    share, fee = 100 if newlywed or young else row.others_percent, args.guarantee_fee
    sheet.found(refund=min(row.most, int(fee * share / 100)) if fee else row.most)
    sheet.say("refund" if fee else "up_to", "terms", share=share)
    if share < 100 and age is not None and age <= row.youth_ages[1]:
        sheet.say("local_age")
