"""Who pays for what breaks or wears out, and what may be kept from the deposit."""

from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome
from korean.dates import add_months

_CLAIM_MONTHS = 6
"""민법 제617조."""


def who_repairs(case: Facts) -> Outcome | None:
    if case.says("damage", "tenant"):
        return outcome("tenant_pays")
    cost = terms.amount(case, "repair_cost")
    if case.has("damage"):
        return outcome("landlord_pays_sum", cost=cost) if cost else outcome("landlord_pays")
    return outcome("turns_on_cause", cost=cost) if cost else None


def refused(case: Facts) -> Outcome | None:
    if case.says("damage", "tenant"):
        return outcome("tenant_pays")
    if case.says("landlord_told", "no"):
        return outcome("tell_first")
    if case.says("unlivable", "yes"):
        return outcome("may_cut_or_end")
    return outcome("keep_paying") if case.says("unlivable", "no") else None


def reimbursement(case: Facts) -> Outcome | None:
    if case.says("damage", "tenant"):
        return outcome("tenant_pays")
    if (left := case.day_if_known("leave_date")) and left <= case.today:
        due = add_months(left, _CLAIM_MONTHS)
        return outcome("claim_by" if case.today <= due else "claim_lapsed", due=due)
    return outcome("claim_now", cost=cost) if (cost := terms.amount(case, "repair_cost")) else None


def deduction(case: Facts) -> Outcome | None:
    charged = terms.amount(case, "deduction") or terms.amount(case, "repair_cost")
    if case.says("damage", "tenant"):
        return outcome("deductible")
    if case.has("damage"):
        return outcome("not_deductible_sum", charged=charged) if charged else outcome("not_deductible")
    if charged and (deposit := terms.amount(case, "deposit")) > charged:
        return outcome("rest_is_due", charged=charged, rest=deposit - charged)
    return None
