"""A landlord who wants the home back: the grounds for refusing a renewal, and what a false one costs."""

from housing import rent
from housing.rules.rows import BaseRate, Conversion
from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome

_LEAST_DAMAGES_MONTHS = 3
"""주택임대차보호법 제6조의3 제6항."""


def grounds(case: Facts) -> Outcome | None:
    if months := terms.amount(case, "arrears_months"):
        if months >= terms.ARREARS_MONTHS:
            return outcome("arrears", months=months)
        if not case.has("refusal") or case.says("refusal", "arrears"):
            return outcome("small_arrears", months=months)
    if not case.has("refusal") or case.says("refusal", "arrears"):
        return None
    return _barred(case) or _by_reason(case, case.choice("refusal"))


def own_use(case: Facts) -> Outcome | None:
    if found := _barred(case):
        return found
    if case.says("refusal", "relative", "sale"):
        return _by_reason(case, case.choice("refusal"))
    return _own_use_by_date(case)


def new_owner(case: Facts) -> Outcome | None:
    if found := _barred(case):
        return found
    if case.says("refusal", "sale") and not case.says("house_sold", "yes"):
        return outcome("sale")
    if not (now := terms.timing(case)) or now.stage == "unsure":
        return None
    return outcome("buyer_out_of_time" if now.stage == "late" else "buyer_has_time", by=now.by, due=now.due)


def demolition(case: Facts) -> Outcome | None:
    return _barred(case)


def mid_term(case: Facts) -> Outcome | None:
    if (months := terms.amount(case, "arrears_months")) >= terms.ARREARS_MONTHS:
        return outcome("may_be_ended", months=months)
    if terms.is_short(case):
        return outcome("two_years", term=case.number("term_months"))
    if (end := terms.span_if_known(case, "lease_end")) and end.first > case.today:
        return outcome("stays_until", end=str(end))
    if case.says("renewed", "implied", "requested"):
        return outcome("stays_renewed")
    return outcome("stays_months", months=left) if (left := terms.amount(case, "months_left")) else None


def false_occupation(case: Facts) -> Outcome | None:
    if case.says("relet", "no"):
        return outcome("not_relet")
    old = rent.Terms(terms.amount(case, "deposit"), terms.amount(case, "monthly_rent"))
    if not old.deposit or (not old.monthly_rent and case.says("deal", "monthly")):
        return outcome("relet") if case.says("relet", "yes") else None
    rate = rent.conversion_rate(case.rule(Conversion), case.rule(BaseRate).percent)
    new = rent.Terms(terms.amount(case, "relet_deposit"), terms.amount(case, "relet_rent"))
    before, after = (one.monthly_rent + rent.converted_rent(one.deposit, rate) for one in (old, new))
    least, gain = before * _LEAST_DAMAGES_MONTHS, (after - before) * terms.LEAST_TERM_MONTHS
    if gain > least:
        return outcome("owes_gain", sum=round(gain, -4), rate=rate)
    return outcome("owes_least", sum=round(least, -4), rate=rate)


def _barred(case: Facts) -> Outcome | None:
    """What settles it whatever the reason is."""
    if terms.is_short(case):
        return outcome("two_years", term=case.number("term_months"))
    if (then := terms.landlord_timing(case)) and then.stage == "late":
        return outcome("late", by=then.by)
    now = terms.timing(case)
    if case.says("renewal_used", "yes") and not case.says("renewal_asked", "yes"):
        is_in_time = then.stage == "open" if then else not now or now.stage in ("early", "open")
        return outcome("right_spent") if is_in_time else None
    return None


def _by_reason(case: Facts, reason: str) -> Outcome:
    return (_own_use_by_date(case) if reason == "own_use" else None) or outcome(reason)


def _own_use_by_date(case: Facts) -> Outcome | None:
    if (then := terms.landlord_timing(case)) and then.stage == "open":
        return outcome("own_use_in_time", by=then.by)
    if not (now := terms.timing(case)):
        return None
    name = "own_use_if_told" if now.stage in ("late", "unsure") else "own_use_has_time"
    return outcome(name, opens=now.opens, by=now.by, due=now.due)
