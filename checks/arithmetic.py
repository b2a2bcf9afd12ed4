"""Confirms the arithmetic of a worked example."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

from dateutil.relativedelta import relativedelta

from checks.figures import Day, Figure

_MAX_OPERANDS = 8
# Months in a year, and the multipliers that turn a monthly rent into a deposit.
_FACTORS = (Decimal(12), Decimal(70), Decimal(100))
_LEAP_YEAR = 2028


def follows_from(result: Figure, given: Sequence[Figure]) -> bool:
    """Whether a figure comes from earlier ones by the sums that housing examples use."""
    if isinstance(result.value, tuple):
        return _is_reachable_day(result.value, given)
    amounts = _values(given, "won")
    if result.kind == "percent":
        shares = (part * 100 / b for a, b in product(amounts, repeat=2) if b for part in (a, abs(a - b)))
        rates = _values(given, "percent")
        combined = {value for a, b in product(rates, repeat=2) for value in (a + b, a - b, a * b / 100)}
        return result.value in combined or any(
            abs(share - result.value) <= Decimal("0.05") for share in shares
        )
    if result.kind != "won":
        same = _values(given, result.kind)
        return any(result.value in (a + b, a - b) for a, b in product(same, repeat=2))
    return any(abs(value - result.value) <= 1 for value in _reachable_amounts(amounts, given))


def is_share(result: Figure, given: Sequence[Figure]) -> bool:
    """Whether an amount is a given rate of a given amount, or that amount raised by it."""
    pairs = product(_values(given, "won"), _values(given, "percent"))
    shares = {value for amount, rate in pairs for value in (amount * rate / 100, amount * (100 + rate) / 100)}
    return result.kind == "won" and result.value in shares


def _values(figures: Sequence[Figure], kind: str) -> list[Decimal]:
    return [f.value for f in figures if f.kind == kind and isinstance(f.value, Decimal)][-_MAX_OPERANDS:]


def _reachable_amounts(amounts: list[Decimal], given: Sequence[Figure]) -> set[Decimal]:
    factors = {*_FACTORS, *_values(given, "months"), *_values(given, "count")}
    bases = set(amounts)
    for a, b in product(amounts, repeat=2):
        if a != b:
            bases |= {a + b, abs(a - b), *(a + b * factor for factor in _FACTORS)}
    found = bases | {amount * factor for amount in amounts for factor in factors} | {a / 2 for a in amounts}
    found |= {amount / 12 for amount in amounts}
    for base, rate in product(bases, _values(given, "percent")):
        share = base * rate / 100
        found |= {share, base + share, base - share, share / 12}
    return found


def _is_reachable_day(result: Day, given: Sequence[Figure]) -> bool:
    """A given day moved by a given period, give or take the one day on which ways of counting differ."""
    moves = [relativedelta(months=int(n)) for n in _values(given, "months") if n < 1200]
    moves += [relativedelta(days=int(n)) for n in _values(given, "days") if n < 36500]
    for figure in given:
        if not isinstance(figure.value, tuple):
            continue
        year, month, day = figure.value
        try:
            start = date(year or _LEAP_YEAR - 1, month or 1, day or 1)
        except ValueError:
            continue
        for move, sign, slack in product([relativedelta(), *moves], (1, -1), (-1, 0, 1)):
            reached = start + move * sign + timedelta(days=slack)
            if all(want in (None, got) for want, got in zip(result, reached.timetuple()[:3], strict=True)):
                return True
    return False
