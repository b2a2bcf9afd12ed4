"""The cap on increases, and turning deposit into rent."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from housing.rules.rows import Conversion, RentCap
from korean.money import round_won


class Terms(NamedTuple):
    deposit: int
    monthly_rent: int = 0

    def as_deposit(self, rate_percent: Decimal) -> Decimal:
        return self.deposit + self.monthly_rent * 1200 / rate_percent


@dataclass(frozen=True)
class Increase:
    percent: Decimal
    """Of deposit and rent taken together."""
    within_cap: bool
    each_within_cap: bool


def conversion_rate(row: Conversion, base_rate_percent: Decimal) -> Decimal:
    return min(row.ceiling_percent, base_rate_percent + row.margin_percent)


def converted_rent(deposit: int | Decimal, rate_percent: Decimal) -> int:
    return round_won(deposit * rate_percent / 1200)


def capped(row: RentCap, amount: int) -> int:
    return int(amount * (100 + row.percent) / 100)


def highest_rent(row: RentCap, old: Terms, new_deposit: int, rate_percent: Decimal) -> int:
    """The most rent that goes with a new deposit, as the 렌트홈 calculator has it. Negative if none does."""
    factor = (100 + row.percent) / 100
    return round_won((old.deposit * factor - new_deposit) * rate_percent / 1200 + old.monthly_rent * factor)


def increase(row: RentCap, old: Terms, new: Terms, rate_percent: Decimal) -> Increase:
    growth = (new.as_deposit(rate_percent) / old.as_deposit(rate_percent) - 1) * 100
    each = all(after <= capped(row, before) for before, after in zip(old, new, strict=True))
    # The published ceiling on rent is rounded to the won; a deposit alone gets no such allowance.
    together = new.monthly_rent <= highest_rent(row, old, new.deposit, rate_percent)
    within = each or (together if new.monthly_rent else growth <= row.percent)
    return Increase(growth.quantize(Decimal("0.01"), ROUND_HALF_UP), within, each)
