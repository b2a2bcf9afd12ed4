"""Backing out of a lease or a sale after a 가계약금 or a 계약금."""

from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome


def holding_deposit(case: Facts) -> Outcome | None:
    if case.says("refund_term", "refund"):
        return outcome("refund_promised")
    if case.says("contract_signed", "yes") or (case.has("down_payment") and not case.has("holding_deposit")):
        return down_payment(case)
    paid = terms.amount(case, "holding_deposit")
    if not (paid or case.has("terms_agreed") or case.has("refund_term")):
        return None
    if not case.says("refund_term", "forfeit") and not case.flag("terms_agreed"):
        return outcome("comes_back_sum", paid=paid) if paid else outcome("comes_back")
    if _receiver_cancels(case):
        return outcome("held_doubled_sum", double=2 * paid) if paid else outcome("held_doubled")
    return outcome("held_lost_sum", paid=paid) if paid else outcome("held_lost")


def down_payment(case: Facts) -> Outcome | None:
    if case.says("interim_paid", "yes"):
        return outcome("too_late")
    if case.says("refund_term", "refund"):
        return outcome("refund_promised")
    paid = terms.amount(case, "down_payment")
    if not paid and not case.has("who_cancels"):
        return None
    if _receiver_cancels(case):
        return outcome("doubled_sum", paid=paid, double=2 * paid) if paid else outcome("doubled")
    return outcome("lost_sum", paid=paid) if paid else outcome("lost")


def after_interim(case: Facts) -> Outcome | None:
    return down_payment(case) if case.has("interim_paid") else None


def _receiver_cancels(case: Facts) -> bool:
    """The landlord or the seller holds the money."""
    return (case.choice("who_cancels", assume="me") == "me") == case.says("role", "landlord", "seller")
