"""대출 상환액."""

from housing import loans
from housing.calculators.fields import Facts, Rate, Term, Won
from housing.calculators.sheet import Sheet, calculator


class PaymentArgs(Facts):
    principal: Won | None = None
    rate_pct: Rate | None = None
    months: Term | None = None
    method: loans.Method | None = None
    grace_months: Term | None = None


@calculator(PaymentArgs)
def calc_loan_payment(args: PaymentArgs, sheet: Sheet) -> None:
    """Monthly payment and total interest of a loan."""
    principal = sheet.need("principal", args.principal)
    rate = sheet.ask("rate_pct") if args.rate_pct is None else args.rate_pct
    method = args.method or "level_payment"
    months = args.months or (12 if method == "interest_only" else sheet.ask("months"))
    grace = args.grace_months or 0
    if grace >= months:
        sheet.refuse("grace")
    due = loans.payments(principal, rate, months, method, grace)
    sheet.found(monthly_payment=due.first, total_interest=due.total_interest)
    sheet.say(method, f"{method}_rule", f"{method}_sum", due=due, months=months, count=months - grace)
    if grace and method != "interest_only":
        sheet.say("grace")
    sheet.say("interest", "approximate", *([] if args.method else ["method_assumed"]))
