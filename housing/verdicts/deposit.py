"""Getting the deposit back."""

from housing import deadlines
from housing.verdicts import safety, terms
from housing.verdicts.engine import Facts, Outcome, outcome


def not_returned(case: Facts) -> Outcome | None:
    """The next step, from the furthest one taken."""
    if case.says("deposit_returned", "yes"):
        return None
    if case.says("auction", "yes"):
        return outcome("at_auction")
    if case.says("lawsuit", "won"):
        return outcome("may_enforce")
    if terms.is_running(case):
        return _not_due(case)
    if case.has("lawsuit"):
        return None
    if case.says("has_guarantee", "yes"):
        end = terms.last_day(case)
        return (
            outcome("claim_guarantee_from", first=safety.first_claim_day(end))
            if end
            else outcome("claim_guarantee")
        )
    if not case.has("lease_registration") and (rest := part_paid(case)):
        return rest
    if case.says("lease_registration", "recorded"):
        return outcome("sue_next")
    if case.says("lease_registration", "applied"):
        return outcome("wait_for_entry")
    if _has_left(case):
        return outcome("left_unprotected")
    if case.says("demand_letter_sent", "yes"):
        return outcome("register_next")
    return outcome("overdue") if terms.has_ended(case) else None


def next_tenant(case: Facts) -> Outcome | None:
    if not terms.is_running(case):
        return outcome("no_excuse") if terms.has_ended(case) else None
    end, leaves = terms.term_end(case), terms.span_if_known(case, "leave_date")
    if end and leaves and leaves.last < end.first and not case.says("renewed", "implied", "requested"):
        return outcome("may_wait_until_term")
    return _not_due(case)


def moving_first(case: Facts) -> Outcome | None:
    if case.says("lease_registration", "recorded"):
        return outcome("may_move")
    if _has_left(case):
        return outcome("left_unprotected")
    if case.says("lease_registration", "applied"):
        return outcome("wait_for_entry")
    if terms.is_running(case):
        return _first_day(case, "stay_until", "stay_until_end")
    return outcome("register_then_move") if terms.has_ended(case) else None


def registration(case: Facts) -> Outcome | None:
    if case.says("lease_registration", "recorded"):
        return outcome("may_move")
    if case.says("lease_registration", "applied"):
        return outcome("wait_for_entry")
    if terms.is_running(case):
        return _first_day(case, "apply_from", "apply_after_end")
    if _has_left(case):
        return outcome("left_unprotected")
    return outcome("may_apply") if terms.has_ended(case) else None


def removal(case: Facts) -> Outcome | None:
    if case.says("deposit_returned", "yes"):
        return outcome("remove")
    if left := _balance(case):
        return outcome("keep_for_rest", left=left)
    return outcome("keep") if case.says("deposit_returned", "no", "part") else None


def part_paid(case: Facts) -> Outcome | None:
    if not (left := _balance(case)):
        return None
    is_exposed = _has_left(case) and not case.says("lease_registration", "recorded")
    return outcome("rest_after_leaving" if is_exposed else "rest_owed", left=left)


def interest(case: Facts) -> Outcome | None:
    if terms.is_running(case):
        return outcome("no_interest_yet")
    left, end = case.day_if_known("leave_date"), terms.last_day(case)
    if left and left >= case.today:
        return outcome("interest_from", start=max(left, end or left) + deadlines.DAY)
    if not (case.has("moved_out") or terms.has_ended(case)):
        return None
    if not case.flag("moved_out"):
        return outcome("no_interest_while_living")
    if left:
        return outcome("interest_from", start=max(left, end or left) + deadlines.DAY)
    return outcome("interest_runs")


def rent_meanwhile(case: Facts) -> Outcome | None:
    if terms.is_running(case):
        return None
    if case.says("moved_out", "yes"):
        return outcome("no_rent")
    if rent := terms.amount(case, "monthly_rent"):
        return outcome("rent_goes_on", rent=rent)
    return outcome("only_charges") if case.says("deal", "jeonse") else None


def house_sold(case: Facts) -> Outcome | None:
    if case.says("auction", "yes") or case.says("role", "landlord", "seller", "buyer"):
        return None
    if case.says("registered", "yes") or case.says("lease_registration", "recorded"):
        return outcome("buyer_owes")
    return outcome("seller_owes") if case.says("registered", "no") else None


def enforcing(case: Facts) -> Outcome | None:
    if case.says("lawsuit", "won"):
        return outcome("may_enforce")
    return outcome("judgment_first") if case.says("lawsuit", "filed") else None


def suing(case: Facts) -> Outcome | None:
    return outcome("may_enforce") if case.says("lawsuit", "won") else None


def _has_left(case: Facts) -> bool:
    return case.says("registered", "left") or case.says("moved_out", "yes")


def _balance(case: Facts) -> int:
    recovered = terms.amount(case, "recovered")
    return recovered and max(0, terms.amount(case, "deposit") - recovered)


def _not_due(case: Facts) -> Outcome:
    end = terms.last_day(case)
    return outcome("due_on", end=end) if end else outcome("due_at_end")


def _first_day(case: Facts, dated: str, undated: str) -> Outcome:
    end = terms.last_day(case)
    return outcome(dated, end=end, first=end + deadlines.DAY) if end else outcome(undated)
