"""Leaving before the term is over."""

from housing import deadlines
from housing.rules.rows import Renewal
from housing.verdicts.engine import Facts, Outcome, outcome


def leaving_mid_term(case: Facts) -> Outcome | None:
    if case.choice("renewed") in ("implied", "requested"):
        return _after_notice(case)
    return outcome("agreed") if case.says("landlord_consents", "yes") else outcome("bound")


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
