"""Loan payments, and the ceiling that LTV, the price cap and stress DSR put on a mortgage."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from housing.rules.rows import Borrower, Lending, RateType, RegulatedArea, Zone
from korean.money import EOK, MAN, round_won
from korean.places import Region

Method = Literal["level_payment", "level_principal", "interest_only"]
Limit = Literal["ltv", "cap", "dsr"]


@dataclass(frozen=True)
class Payments:
    first: int
    """The first payment after any grace period."""
    last: int
    interest_only: int
    total_interest: int


def payments(
    principal: int, percent: Decimal, months: int, method: Method, grace_months: int = 0
) -> Payments:
    interest = principal * percent / 1200
    count = months - grace_months
    if method == "interest_only":
        first, last, total = interest, interest + principal, interest * count
    elif method == "level_principal":
        part = Decimal(principal) / count
        first, last, total = part + interest, part + interest / count, interest * (count + 1) / 2
    else:
        first = last = principal / _annuity(percent, count)
        total = first * count - principal
    return Payments(*map(round_won, (first, last, interest, total + interest * grace_months)))


def dsr_limit(
    income: int, dsr_percent: Decimal, percent: Decimal, months: int, other_payments: int = 0
) -> int:
    """The level-payment loan whose yearly payments, with those on other debts, use up the DSR."""
    return max(0, int((income * dsr_percent / 100 - other_payments) / 12 * _annuity(percent, months)))


def is_regulated(row: RegulatedArea, region: Region) -> bool | None:
    """None when only part of the place is."""
    if any(map(region.within, row.places)):
        return True
    return None if any(map(region.contains, row.places)) else False


def stress_rate(row: Lending, zone: Zone, rate_type: RateType) -> Decimal:
    return row.stress[zone] * row.stress_share[zone][rate_type] / 100


def limits(
    row: Lending, zone: Zone, borrower: Borrower, price: int | None, by_dsr: int | None
) -> dict[Limit, int]:
    """Each ceiling that the known facts allow. The lowest binds."""
    found: dict[Limit, int] = {}
    if price is not None:
        found["ltv"] = int(price * row.ltv[zone][borrower] / 100)
        if zone != "other":
            found["cap"] = next(band.cap for band in row.caps if band.upper is None or price <= band.upper)
    if by_dsr is not None:
        found["dsr"] = by_dsr
    return found


def affordable_price(cash: int, cash_needed: Callable[[int], int]) -> int:
    """The highest price, in steps of 100만 원, whose deposit and costs the cash covers."""
    prices = range(0, cash + 1000 * EOK, 100 * MAN)
    return prices[max(0, bisect_right(prices, cash, key=cash_needed) - 1)]


def _annuity(percent: Decimal, months: int) -> Decimal:
    rate = percent / 1200
    return (1 - (1 + rate) ** -months) / rate if rate else Decimal(months)
