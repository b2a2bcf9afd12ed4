"""Leaving before the term is over."""

from housing import deadlines
from housing.rules.rows import Renewal
from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome
from korean.dates import add_months


def leaving_mid_term(case: Facts) -> Outcome | None:
    if case.choice("renewed", assume="first" if _is_first_term(case) else None) in ("implied", "requested"):
        return _after_notice(case)
    if case.says("landlord_consents", "yes"):
        return outcome("agreed")
    end = terms.span_if_known(case, "lease_end")
    return outcome("bound_until", end=str(end)) if end and end.first > case.today else outcome("bound")


def _is_first_term(case: Facts) -> bool:
    """They have lived there for less than the agreed term."""
    if case.has("renewed"):
        return False
    term = terms.amount(case, "term_months") or terms.LEAST_TERM_MONTHS
    if start := terms.span_if_known(case, "move_in"):
        return add_months(start.first, term) > case.today
    return 0 < terms.amount(case, "lived_months") < term


def leaving_after_silence(case: Facts) -> Outcome | None:
    renewed = case.choice("renewed", assume="implied")
    return _after_notice(case) if renewed in ("implied", "requested") else None


def leaving_after_renewal_request(case: Facts) -> Outcome | None:
    renewed = case.choice("renewed", assume="requested")
    return _after_notice(case) if renewed in ("implied", "requested") else None


def _after_notice(case: Facts) -> Outcome:
    row = case.rule(Renewal)
    if notice := case.day_if_known("notice_date"):
        return outcome("ends_on", notice=notice, end=deadlines.end_after_notice(row, notice))
    if case.says("notice_given", "yes"):
        return outcome("counts_from_notice", months=row.notice_months)
    return outcome("may_leave", months=row.notice_months, end=deadlines.end_after_notice(row, case.today))


def broker_fee(case: Facts) -> Outcome | None:
    if case.says("renewed", "implied", "requested"):
        return outcome("fee_is_landlords")
    end, leaves = terms.term_end(case), terms.span_if_known(case, "leave_date")
    if end and leaves and leaves.first >= end.last:
        return outcome("no_fee_at_term")
    is_early = (end and leaves and leaves.last < end.first) or terms.amount(case, "months_left")
    if not is_early and not case.says("renewed", "first", "agreed"):
        return None
    return (
        outcome("fee_by_agreement") if case.choice("renewed", assume="first") in ("first", "agreed") else None
    )
