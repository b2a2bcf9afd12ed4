"""Whether the home is worth the deposit, and the dates of a deposit guarantee."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from housing import deadlines, guarantee
from housing.rules.rows import Guarantee
from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome
from korean.dates import add_months

_WARNING_PERCENT = 80
"""The customary warning line. No law sets one."""
_CLAIM_AFTER_MONTHS = 1


def underwater(case: Facts) -> Outcome | None:
    if not (deposit := terms.amount(case, "deposit")):
        return None
    debt = terms.amount(case, "senior_claims")
    total = deposit + debt + terms.amount(case, "other_deposits")
    row = case.rule(Guarantee)
    if not (price := terms.amount(case, "price")):
        return _by_official_price(case, total)
    exact = Decimal(total * 100) / price
    name = "roomy"
    if total >= price:
        name = "under_water"
    elif exact > row.cover_percent:
        name = "uninsurable"
    elif exact >= _WARNING_PERCENT:
        name = "tight"
    elif case.says("property", "multi_household") and not case.has("other_deposits"):
        name = "others_unknown"
    elif not debt and not case.says("has_mortgage", "no"):
        name = "debt_unknown"
    percent = exact.quantize(Decimal("0.1"), ROUND_HALF_UP)
    return outcome(name, total=total, price=price, percent=percent, cover=row.cover_percent)


def _by_official_price(case: Facts, total: int) -> Outcome | None:
    if not (official := terms.amount(case, "official_price")):
        return None
    cover = guarantee.assess(today=case.today, official_price=official, rules=case.rules).cover or 0
    return outcome("over_official" if total > cover else "within_official", total=total, cover=cover)


def ratio(case: Facts) -> Outcome | None:
    deposit, price = terms.amount(case, "deposit"), terms.amount(case, "price")
    if not deposit or not price:
        return None
    exact = Decimal(deposit * 100) / price
    percent = exact.quantize(Decimal("0.1"), ROUND_HALF_UP)
    name = "high_ratio" if exact >= _WARNING_PERCENT else "low_ratio"
    return outcome(name, deposit=deposit, price=price, percent=percent, line=Decimal(_WARNING_PERCENT))


def joining(case: Facts) -> Outcome | None:
    if terms.was_renewed(case):
        return None
    starts = [span for key in ("move_in", "resident_report") if (span := terms.span_if_known(case, key))]
    end, months = case.day_if_known("lease_end"), terms.amount(case, "term_months")
    term = months or terms.LEAST_TERM_MONTHS
    if not starts:
        if not (lived := terms.amount(case, "lived_months")) or 2 * lived == term:
            return None
        return outcome("still_open" if 2 * lived < term else "closed", term=term)
    first, last = max(span.first for span in starts), max(span.last for span in starts)
    soonest = guarantee.deadline(first, end or deadlines.term_end(starts[0].first, term))
    latest = guarantee.deadline(last, end or deadlines.term_end(starts[0].last, term))
    if end:
        term = round((end - starts[0].first).days / 30.4)
    if term <= 0:
        return None
    if soonest == latest:
        return outcome("join_by" if case.today <= soonest else "closed_on", due=soonest, term=term)
    if soonest < case.today <= latest:
        return None
    return outcome("still_open" if case.today <= soonest else "closed", term=term)


def first_claim_day(lease_end: date) -> date:
    return add_months(lease_end, _CLAIM_AFTER_MONTHS) + deadlines.DAY


def claiming(case: Facts) -> Outcome | None:
    if case.says("has_guarantee", "no"):
        return outcome("not_insured")
    if case.says("auction", "yes") or not (end := terms.last_day(case)):
        return None
    first = first_claim_day(end)
    if case.today < first:
        return outcome("claim_from", end=end, first=first, register=end + deadlines.DAY)
    is_recorded = case.says("lease_registration", "recorded")
    return outcome("claim_now" if is_recorded else "claim_after_entry", end=end)
