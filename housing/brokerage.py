"""중개보수: the most that a broker may charge one party, before VAT."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from housing.rules.rows import Brokerage

Premises = Literal["housing", "officetel_qualified", "other"]


@dataclass(frozen=True)
class Fee:
    amount: int
    percent: Decimal
    cap: int | None

    @property
    def by_rate(self) -> int:
        return int(self.amount * self.percent / 100)

    @property
    def ceiling(self) -> int:
        return self.by_rate if self.cap is None else min(self.by_rate, self.cap)


def rent_multiple(row: Brokerage, deposit: int, monthly_rent: int) -> int:
    small = deposit + monthly_rent * row.rent_multiple < row.small_deal_under
    return row.small_rent_multiple if small else row.rent_multiple


def lease_amount(row: Brokerage, deposit: int, monthly_rent: int) -> int:
    return deposit + monthly_rent * rent_multiple(row, deposit, monthly_rent)


def fee(row: Brokerage, amount: int, *, sale: bool, premises: Premises = "housing") -> Fee:
    if premises == "other":
        return Fee(amount, row.other_percent, None)
    if premises == "officetel_qualified":
        return Fee(amount, row.officetel_sale_percent if sale else row.officetel_lease_percent, None)
    band = next(b for b in (row.sale if sale else row.lease) if b.upper is None or amount < b.upper)
    return Fee(amount, band.percent, band.cap)
