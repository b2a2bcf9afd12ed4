"""The tenant's rank against buyers and lenders, and what it means at an auction."""

from datetime import date

from housing import deadlines
from housing.rules.rows import Opposability
from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome


def opposing_power(case: Facts) -> Outcome | None:
    if found := _unregistered(case):
        return found
    if rights := _rights(case):
        return outcome("opposable_from", start=rights.opposable)
    if case.says("registered", "yes"):
        return outcome("no_fixed_date" if case.says("has_fixed_date", "no") else "opposable")
    return None


def repayment_right(case: Facts) -> Outcome | None:
    if found := _unregistered(case):
        return found
    if case.says("has_fixed_date", "no"):
        return outcome("no_fixed_date")
    if (rights := _rights(case)) and rights.priority:
        if mortgage := case.day_if_known("mortgage_date"):
            is_tied = mortgage == rights.priority > rights.opposable
            name = (
                "paid_pro_rata" if is_tied else "paid_after" if mortgage < rights.priority else "paid_before"
            )
            return outcome(name, start=rights.priority, mortgage=mortgage)
        return outcome("priority_from", start=rights.priority)
    return (
        outcome("has_both") if case.says("registered", "yes") and case.says("has_fixed_date", "yes") else None
    )


def against_mortgage(case: Facts) -> Outcome | None:
    if found := _unregistered(case):
        return found
    if (is_behind := _is_behind(case)) is None:
        return None
    if is_behind:
        return outcome("behind")
    if case.says("has_fixed_date", "no"):
        return outcome("ahead_without_fixed_date")
    paid = repayment_right(case)
    return outcome(
        "ahead_but_paid_later" if paid and paid.name in ("paid_after", "paid_pro_rata") else "ahead"
    )


def address_moved(case: Facts) -> Outcome | None:
    if case.says("lease_registration", "recorded"):
        return outcome("kept_by_registration")
    return outcome("lost") if case.says("registered", "left") else None


def move_in_report(case: Facts) -> Outcome | None:
    if case.says("registered", "yes", "left"):
        return None
    if not (moved := case.day_if_known("move_in")):
        return _unregistered(case)
    due = moved + case.rule(Opposability).report_days * deadlines.DAY
    return outcome("report_by" if case.today <= due else "report_overdue", moved=moved, due=due)


def at_auction(case: Facts) -> Outcome | None:
    if found := _unregistered(case):
        return found
    is_behind = _is_behind(case)
    if is_behind is None and case.says("has_mortgage", "no") and case.says("registered", "yes"):
        is_behind = False
    if is_behind is None and case.says("has_mortgage", "yes"):
        is_behind = case.flag("mortgage_first")
    return _rank(is_behind)


def auction_notice(case: Facts) -> Outcome | None:
    return dividend_demand(case) or _unregistered(case) or _rank(_is_behind(case))


def dividend_demand(case: Facts) -> Outcome | None:
    if case.says("dividend_demanded", "yes"):
        return outcome("demanded")
    if not (deadline := terms.span_if_known(case, "demand_deadline")):
        return outcome("must_demand") if case.says("dividend_demanded", "no") else None
    if deadline.last < case.today:
        return outcome("demand_missed", deadline=str(deadline))
    if not (due := deadline.exact):
        return outcome("must_demand")
    return outcome(
        "demand_today" if due == case.today else "demand_by", due=due, days=(due - case.today).days
    )


def _rank(is_behind: bool | None) -> Outcome | None:
    return None if is_behind is None else outcome("junior" if is_behind else "senior")


def _unregistered(case: Facts) -> Outcome | None:
    if case.says("lease_registration", "recorded"):
        return None
    if case.says("registered", "left"):
        return outcome("lost")
    if case.says("registered", "no"):
        if case.says("auction", "yes"):
            return outcome("unregistered_at_auction")
        return outcome("fixed_date_alone" if case.says("has_fixed_date", "yes") else "unregistered")
    return None


def _rights(case: Facts) -> deadlines.Rights | None:
    if not (reported := case.day_if_known("resident_report")):
        return None
    moved = terms.span_if_known(case, "move_in")
    if moved and not moved.exact and moved.last > reported:
        return None
    return _begin(case, moved.last if moved else reported, reported, case.day_if_known("fixed_date"))


def _is_behind(case: Facts) -> bool | None:
    """Whether the mortgage came before the tenant's 대항력. Months settle it where they do not overlap."""
    if mortgage := terms.span_if_known(case, "mortgage_date"):
        moved, reported = (terms.span_if_known(case, key) for key in ("move_in", "resident_report"))
        if one := moved or reported:
            moved, late = moved or one, reported or one
            if _begin(case, moved.first, late.first).outranked_by(mortgage.last):
                return True
            if reported and not _begin(case, moved.last, late.last).outranked_by(mortgage.first):
                return False
    return case.flag("mortgage_first") if case.has("mortgage_first") else None


def _begin(case: Facts, moved: date, reported: date, fixed: date | None = None) -> deadlines.Rights:
    return deadlines.rights_begin(case.rule(Opposability), moved, reported, fixed)
