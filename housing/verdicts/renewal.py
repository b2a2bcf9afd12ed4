"""The end of a term: notices, renewal by silence and the tenant's right to renew."""

from housing import deadlines
from housing.rules.rows import Renewal
from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome


def notice_to_leave(case: Facts) -> Outcome | None:
    told = terms.span_if_known(case, "notice_date")
    if not (when := terms.timing(case, told)):
        return None
    if when.stage in ("early", "open"):
        is_given = told.first <= case.today if told else case.says("notice_given", "yes")
        return outcome("told_in_time" if is_given else "tell_by", by=when.by, due=when.due)
    if not told and case.says("notice_given", "yes"):
        return outcome("if_told_in_time", by=when.by)
    if when.stage == "unsure":
        return outcome("borderline", by=when.by)
    if case.says("landlord_consents", "yes"):
        return outcome("late_but_agreed")
    if terms.is_short(case):
        return None
    end = deadlines.end_after_notice(case.rule(Renewal), told.first if told else case.today)
    return outcome("told_late" if told else "missed", by=when.by, end=end)


def silence(case: Facts) -> Outcome | None:
    if terms.amount(case, "arrears_months") >= terms.ARREARS_MONTHS:
        return outcome("not_with_arrears")
    if terms.is_short(case):
        return short_term(case)
    when = terms.timing(case)
    if case.says("renewed", "implied") and (not when or when.stage == "early"):
        return outcome("is_renewed")
    if not when:
        return None
    for key, in_time in (("landlord_notice_date", ("open",)), ("notice_date", ("early", "open"))):
        said = terms.span_if_known(case, key)
        if said and (then := terms.timing(case, said)) and then.stage in in_time:
            return outcome("not_silent", said=str(said), by=when.by)
    if when.stage == "unsure":
        return outcome("borderline", by=when.by)
    return outcome("renews" if when.stage == "late" else "not_yet", by=when.by, due=when.due)


def request(case: Facts) -> Outcome | None:
    if case.says("renewal_used", "yes"):
        return None if case.says("renewal_asked", "yes") else outcome("used")
    if terms.is_short(case):
        return short_term(case)
    told = terms.span_if_known(case, "notice_date")
    if not (when := terms.timing(case, told)):
        return None
    is_asked = told.first <= case.today if told else case.says("renewal_asked", "yes")
    if when.stage == "early":
        return outcome("too_early", opens=when.opens, by=when.by, due=when.due)
    if when.stage == "open":
        return outcome("asked_in_time" if is_asked else "ask_by", by=when.by, due=when.due)
    if is_asked and not told:
        return outcome("if_asked_in_time", opens=when.opens, by=when.by)
    return outcome("too_late" if when.stage == "late" else "borderline", by=when.by)


def right_left(case: Facts) -> Outcome | None:
    if case.says("renewal_used", "yes"):
        return outcome("used")
    if case.says("renewed", "implied"):
        return outcome("left_after_silence")
    if case.says("renewal_used", "no") and (found := request(case)) and found.name == "ask_by":
        return found
    if case.says("renewed", "agreed"):
        return outcome("left_after_agreement")
    return outcome("left") if case.says("renewed", "first") or case.says("renewal_used", "no") else None


def landlord_notice(case: Facts) -> Outcome | None:
    if terms.is_short(case):
        return short_term(case)
    if then := terms.landlord_timing(case):
        name = "borderline" if then.stage == "unsure" else f"landlord_{then.stage}"
        return outcome(name, opens=then.opens, by=then.by)
    if not (now := terms.timing(case)):
        return None
    if now.stage == "unsure":
        return outcome("borderline", by=now.by)
    name = "landlord_out_of_time" if now.stage == "late" else "landlord_has_time"
    return outcome(name, opens=now.opens, by=now.by, due=now.due)


def short_term(case: Facts) -> Outcome | None:
    if not terms.is_short(case):
        return None
    months = case.number("term_months")
    if case.says("wants", "leave"):
        return outcome("may_keep_short", term=months)
    if start := case.day_if_known("move_in"):
        end = deadlines.term_end(start, terms.LEAST_TERM_MONTHS)
        return outcome("two_years_until", term=months, end=end)
    if agreed := case.day_if_known("lease_end"):
        end = deadlines.term_end(agreed + deadlines.DAY, terms.LEAST_TERM_MONTHS - months)
        return outcome("two_years_until", term=months, end=end)
    return outcome("two_years", term=months)
