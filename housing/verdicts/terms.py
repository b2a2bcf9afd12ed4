"""Where a lease stands in time, as rules of several subjects need to know it."""

from datetime import date
from typing import Literal, NamedTuple

from housing import deadlines
from housing.rules.rows import Renewal
from housing.verdicts.engine import Facts
from korean.dates import Span, add_months, format_date

LEAST_TERM_MONTHS = 24
"""주택임대차보호법 제4조, and the length of a renewal."""
ARREARS_MONTHS = 2
"""민법 제640조."""
_HALF_MONTH = 15 * deadlines.DAY
Stage = Literal["early", "open", "late", "unsure"]


class Timing(NamedTuple):
    """A day, placed against the window for notices before the term's end."""

    stage: Stage
    opens: str
    by: str
    """A date, or the period in words when the term's last day is not known exactly."""
    due: date | None


def span_if_known(case: Facts, key: str) -> Span | None:
    return case.span(key) if case.has(key) else None


def amount(case: Facts, key: str) -> int:
    """Zero when it was not given."""
    return case.number(key) if case.has(key) else 0


def was_renewed(case: Facts) -> bool:
    return case.says("renewed", "implied", "requested", "agreed")


def is_short(case: Facts) -> bool:
    """A first lease of under two years, which the tenant may stretch to two."""
    if not 0 < amount(case, "term_months") < LEAST_TERM_MONTHS or was_renewed(case):
        return False
    start = span_if_known(case, "move_in")
    is_recent = not start or add_months(start.first, LEAST_TERM_MONTHS) > case.today
    return is_recent and amount(case, "lived_months") < LEAST_TERM_MONTHS


def term_end(case: Facts) -> Span | None:
    """The present term's last day. A past one, in a lease since renewed, was an earlier term's."""
    if end := span_if_known(case, "lease_end"):
        return None if end.last < case.today and was_renewed(case) else end
    if case.has("months_left"):
        about = add_months(case.today, case.number("months_left"))
        return Span(about - _HALF_MONTH, about + _HALF_MONTH)
    if (months := amount(case, "term_months")) and (start := span_if_known(case, "move_in")):
        end = Span(*(deadlines.term_end(day, months) for day in start))
        return end if end.last >= case.today else None
    return None


def timing(case: Facts, day: Span | None = None) -> Timing | None:
    """Of that day, or of today."""
    if not (end := term_end(case)):
        return None
    row, day = case.rule(Renewal), day or Span(case.today, case.today)
    soonest, latest = (deadlines.renewal_window(row, one) for one in end)
    stage: Stage = "unsure"
    if day.last < soonest.opens:
        stage = "early"
    elif day.last <= soonest.last_day:
        stage = "open"
    elif day.first > latest.last_day:
        stage = "late"
    if end.exact:
        return Timing(stage, format_date(soonest.opens), format_date(soonest.last_day), soonest.last_day)
    return Timing(stage, f"만기 {row.opens_months}개월 전", f"만기 {row.closes_months}개월 전", None)


def landlord_timing(case: Facts) -> Timing | None:
    told = span_if_known(case, "landlord_notice_date")
    return timing(case, told) if told else None


def last_day(case: Facts) -> date | None:
    """The day on which the lease ends, by its term or by the tenant's notice. None if it could be either."""
    end = term_end(case)
    if not _gave_notice_after_renewal(case):
        return end.exact if end else None
    if not (notice := case.day_if_known("notice_date")):
        return None
    by_notice = deadlines.end_after_notice(case.rule(Renewal), notice)
    when = timing(case, Span(notice, notice))
    return by_notice if not when or when.stage in ("early", "late") else None


def is_running(case: Facts) -> bool:
    """Whether the lease is known not to have ended."""
    if end := last_day(case):
        return end >= case.today and not case.says("lease_ended", "yes")
    return case.says("lease_ended", "no") and not _gave_notice_after_renewal(case)


def has_ended(case: Facts) -> bool:
    """Whether it is known to have. A term that ran out with no notice may have renewed itself."""
    if case.says("notice_given", "no"):
        return False
    end = last_day(case)
    if end and end < case.today:
        return _gave_notice_after_renewal(case) or not case.says("lease_ended", "no")
    return case.says("lease_ended", "yes")


def _gave_notice_after_renewal(case: Facts) -> bool:
    is_renewed = case.says("renewed", "implied", "requested")
    return is_renewed and (case.has("notice_date") or case.says("notice_given", "yes"))
