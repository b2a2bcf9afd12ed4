"""가족에게 받는 돈의 증여세."""

from decimal import Decimal

from core.evidence import Json
from housing import home_taxes
from housing.calculators.fields import Age, Facts, Rate, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.taxes import GiftTax, Giver


class GiftArgs(Facts):
    gift: Won | None = None
    giver: Giver | None = meaning("in-laws and siblings are relative")
    recipient_age: Age | None = None
    earlier_gifts: Won | None = meaning("same giver, ten years")
    wedding_gift: bool | None = meaning("within 2 years of 혼인신고 or after a birth")
    family_loan: bool | None = None
    family_pct: Rate | None = meaning("interest on a family loan")


def from_case(facts: Json) -> Json:
    """A parent who asks gives their own age, not the child's."""
    return {"recipient_age": None if facts.get("role") == "family" else facts.get("age")}


@calculator(GiftArgs)
def calc_gift_tax(args: GiftArgs, sheet: Sheet) -> None:
    """증여세 on cash from one family member, or whether a family loan counts as a gift."""
    row = sheet.rule(GiftTax)
    if args.family_loan or (args.family_pct is not None and args.family_loan is None):
        _loan(args, sheet, row)
        return
    sheet.say("deductions")
    gift, giver = sheet.need("gift", args.gift), sheet.need("giver", args.giver)
    minor, earlier = (
        args.recipient_age is not None and args.recipient_age < row.adult_age,
        args.earlier_gifts or 0,
    )
    if giver == "grandparent" and (earlier or (minor and gift > row.minor_skipping_limit)):
        sheet.refuse("skipping")
    found, if_wedding = (
        home_taxes.gift_tax(row, gift, giver, minor=minor, wedding=wedding, earlier=earlier)
        for wedding in (bool(args.wedding_gift), True)
    )
    sheet.found(tax=found.tax, base=found.base, before_credit=found.before_credit)
    sheet.say("tax" if found.tax else "none", "base", "filing", "cash_only", found=found, earlier=earlier)
    if found.tax:
        sheet.say("by_rate", *(["skipping"] if giver == "grandparent" else []))
    if args.wedding_gift is None and if_wedding.tax < found.tax and not minor:
        sheet.say("if_wedding", if_wedding=if_wedding.tax)
    if args.wedding_gift:
        sheet.say("wedding" if giver in ("parent", "grandparent") else "no_wedding")
    sheet.say("earlier_counted" if earlier else "first_gift")


def _loan(args: GiftArgs, sheet: Sheet, row: GiftTax) -> None:
    sheet.say("loan_rule")
    loan, percent = sheet.need("gift", args.gift), args.family_pct or Decimal(0)
    benefit, deemed = home_taxes.loan_benefit(row, loan, percent), home_taxes.deemed_gift(row, loan, percent)
    sheet.found(
        benefit=benefit, deemed_gift=deemed, free_limit=int(row.loan_threshold * 100 / row.loan_percent)
    )
    sheet.say("loan_gift" if deemed else "loan_free", "free_limit", "benefit", "real_loan", percent=percent)
    if deemed:
        least = row.loan_percent - Decimal(100 * row.loan_threshold) / loan
        sheet.say("least_rate", least=Decimal(int(least * 100) + 1) / 100)
