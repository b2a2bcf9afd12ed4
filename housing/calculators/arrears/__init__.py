"""밀린 월세."""

from housing import leaving
from housing.calculators.fields import Facts, Months, Property, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.recovery import Arrears


class ArrearsArgs(Facts):
    monthly_rent: Won | None = None
    unpaid_rent: Won | None = meaning("in all")
    arrears_months: Months | None = None
    arrears_repaid: bool | None = None
    deposit: Won | None = None
    property: Property | None = None


@calculator(ArrearsArgs)
def calc_arrears(args: ArrearsArgs, sheet: Sheet) -> None:
    """Whether unpaid rent has reached the sum at which a landlord may end a home lease."""
    row = sheet.rule(Arrears)
    sheet.say("two_rents")
    if args.property == "non_housing":
        sheet.refuse("shop")
    rent = sheet.need("monthly_rent", args.monthly_rent)
    unpaid = args.unpaid_rent or rent * sheet.need("unpaid_rent", args.arrears_months)
    reached, line = leaving.may_terminate(row, rent, unpaid), row.rents * rent
    sheet.found(unpaid=unpaid, threshold=line, may_terminate=reached and not args.arrears_repaid)
    sheet.say(
        "repaid" if reached and args.arrears_repaid else "reached" if reached else "under", gap=line - unpaid
    )
    sheet.say("line", "sum_counts", "not_from_deposit", *(["renewal"] if reached else []))
    if args.deposit and not args.arrears_repaid:
        sheet.found(deposit_left=max(0, args.deposit - unpaid))
        sheet.say("deposit_left")
