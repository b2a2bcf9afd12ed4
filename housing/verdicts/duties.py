"""What a tenant needs leave for, and what must be reported."""

from housing import deadlines
from housing.rules.rows import LeaseReport
from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome
from korean.places import find_region


def subletting(case: Facts) -> Outcome | None:
    return outcome(f"let_{case.choice('landlord_consents')}") if case.has("landlord_consents") else None


def subtenant(case: Facts) -> Outcome | None:
    return outcome(f"take_{case.choice('landlord_consents')}") if case.has("landlord_consents") else None


def lease_report(case: Facts) -> Outcome | None:
    if case.says("renewed", "implied"):
        return outcome("unchanged")
    row = case.rule(LeaseReport)
    deposit, rent = terms.amount(case, "deposit"), terms.amount(case, "monthly_rent")
    if terms.was_renewed(case) or any(case.has(key) for key in ("new_deposit", "new_monthly_rent")):
        return None
    limits = {"deposit": row.deposit_over, "rent": row.rent_over}
    if not deadlines.report_required(row, deposit, rent):
        is_whole = case.has("deposit") and (case.has("monthly_rent") or case.says("deal", "jeonse"))
        return outcome("too_small", **limits) if is_whole else None
    region = find_region(case.text("region")) if case.has("region") else None
    if region and deadlines.report_exempt_area(region):
        return outcome("exempt_area", place=region.label)
    signed = terms.span_if_known(case, "contract_date")
    if signed and signed.first < row.start:
        return None
    if not signed or not signed.exact:
        return outcome("must_report", days=row.days, **limits)
    due = deadlines.report_due(row, signed.exact)
    return outcome("report_by" if case.today <= due else "overdue", due=due, days=row.days)
