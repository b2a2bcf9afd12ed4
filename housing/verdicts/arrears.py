"""Unpaid rent, in a home and in a shop."""

from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome

_SHOP_MONTHS = 3
"""상가건물 임대차보호법 제10조의8."""


def home(case: Facts) -> Outcome | None:
    return _against(case, terms.ARREARS_MONTHS)


def shop(case: Facts) -> Outcome | None:
    found = _against(case, _SHOP_MONTHS)
    return found and Outcome(f"shop_{found.name}", found.values)


def evicting(case: Facts) -> Outcome | None:
    if case.says("lawsuit", "won"):
        return outcome("bailiff")
    found = home(case)
    if found and found.name == "reached":
        return Outcome("end_then_sue", found.values)
    return outcome("sue") if case.says("lease_ended", "yes") else found


def _against(case: Facts, limit: int) -> Outcome | None:
    if not (months := terms.amount(case, "arrears_months")):
        rent = terms.amount(case, "monthly_rent")
        return outcome("threshold", rent=rent, sum=rent * limit) if rent else None
    if months < limit:
        return outcome("below", months=months)
    return outcome("repaid" if case.says("arrears_repaid", "yes") else "reached", months=months)
