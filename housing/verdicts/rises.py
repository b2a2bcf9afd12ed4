"""Raising the deposit or the rent."""

from decimal import Decimal

from housing import rent
from housing.case.facts import declared
from housing.rules.rows import BaseRate, Conversion, RentCap
from housing.verdicts import terms
from housing.verdicts.engine import Facts, Outcome, outcome
from korean.dates import add_months

_MONTHS_BETWEEN_RISES = 12
"""주택임대차보호법 제7조 제1항."""
_PARTS = ("deposit", "monthly_rent")


def at_renewal(case: Facts) -> Outcome | None:
    if (then := terms.landlord_timing(case)) and then.stage == "late":
        return outcome("late", by=then.by)
    now = terms.timing(case)
    is_renewing = now.stage != "early" if now else terms.is_short(case) or case.says("renewal_asked", "yes")
    if not is_renewing and (found := _too_soon(case)):
        return found
    size = _size(case)
    if size and size.name == "over" and case.says("renewal_used", "yes"):
        return Outcome("over_without_right", size.values)
    return size or _ceiling(case)


def mid_term(case: Facts) -> Outcome | None:
    if found := _too_soon(case):
        return found
    size = _size(case)
    return Outcome("over_mid_term", size.values) if size and size.name == "over" else size


def new_tenant(case: Facts) -> Outcome | None:
    size = _size(case)
    return Outcome("uncapped", size.values) if size and size.name == "over" else None


def overpaid(case: Facts) -> Outcome | None:
    size = _size(case)
    if size and size.name != "over":
        return outcome("nothing_overpaid", **size.values)
    if not size and not case.says("renewed", "agreed"):
        return None
    if case.choice("renewed", assume="requested") == "agreed":
        return outcome("agreed_rise")
    return size and Outcome("refundable", size.values)


def higher_deposit(case: Facts) -> Outcome | None:
    old = terms.amount(case, "deposit")
    rise = terms.amount(case, "deposit_rise") or (old and terms.amount(case, "new_deposit") - old)
    if rise <= 0:
        return None
    return outcome(
        "rise_behind_mortgage" if case.says("has_mortgage", "yes") else "rise_ranks_anew", rise=rise
    )


def _too_soon(case: Facts) -> Outcome | None:
    keys = ("last_rise_date", "contract_date", "move_in")
    since = next((span for key in keys if (span := terms.span_if_known(case, key))), None)
    if since and case.today < add_months(since.first, _MONTHS_BETWEEN_RISES):
        if since.exact:
            return outcome("too_soon_until", free=add_months(since.exact, _MONTHS_BETWEEN_RISES))
        return outcome("too_soon")
    if not since and 0 < terms.amount(case, "lived_months") < _MONTHS_BETWEEN_RISES:
        return outcome("too_soon")
    return None


def _size(case: Facts) -> Outcome | None:
    """`over`, `within` or `within_together`. None for a conversion, in which one part falls."""
    row = case.rule(RentCap)
    asked = {key: terms.amount(case, f"new_{key}") for key in _PARTS}
    if any(asked.values()):
        old = {key: terms.amount(case, key) for key in _PARTS}
        changed = [key for key in _PARTS if asked[key] and asked[key] != old[key]]
        if changed and all(0 < old[key] < asked[key] for key in changed):
            values = {
                "cap": row.percent,
                "asked": _sums({key: asked[key] for key in changed}),
                "limit": _sums({key: rent.capped(row, old[key]) for key in changed}),
            }
            rate = rent.conversion_rate(case.rule(Conversion), case.rule(BaseRate).percent)
            new = rent.Terms(*(asked[key] or old[key] for key in _PARTS))
            found = rent.increase(row, rent.Terms(*old.values()), new, rate)
            name = "within" if found.each_within_cap else "within_together" if found.within_cap else "over"
            return Outcome(name, values)
        return None
    if not case.has("asked_pct"):
        return None
    percent = Decimal(str(case.measure("asked_pct")))
    limit = _limits(case) or f"{row.percent}% 인상"
    name = "over" if percent > row.percent else "within"
    return outcome(name, cap=row.percent, asked=f"{percent.normalize():f}% 인상", limit=limit)


def _ceiling(case: Facts) -> Outcome | None:
    if any(case.has(f"new_{key}") for key in _PARTS) or not (limit := _limits(case)):
        return None
    return outcome("ceiling", cap=case.rule(RentCap).percent, limit=limit)


def _limits(case: Facts) -> str:
    row = case.rule(RentCap)
    return _sums({key: rent.capped(row, now) for key in _PARTS if (now := terms.amount(case, key))})


def _sums(sums: dict[str, int]) -> str:
    return ", ".join(declared()[key].phrase(value) for key, value in sums.items())
