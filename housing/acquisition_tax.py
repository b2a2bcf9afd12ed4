"""취득세 on a purchase, with 지방교육세, 농어촌특별세 and first-home relief."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from housing.rules.rows import AcquisitionTax, FirstHomeRelief


@dataclass(frozen=True)
class Taxes:
    percent: Decimal
    before_relief: int
    relief: int
    education_tax: int
    rural_tax: int

    @property
    def acquisition_tax(self) -> int:
        return self.before_relief - self.relief

    @property
    def total(self) -> int:
        return self.acquisition_tax + self.education_tax + self.rural_tax


def standard_rate(row: AcquisitionTax, price: int) -> Decimal:
    (low_price, low), (high_price, high) = row.low, row.high
    climbed = (high - low) * (min(max(price, low_price), high_price) - low_price) / (high_price - low_price)
    return (low + climbed).quantize(Decimal("0.01"), ROUND_HALF_UP)


def heavy_rate(row: AcquisitionTax, homes: int, *, regulated: bool, company: bool = False) -> Decimal | None:
    """`homes` counts the new one. A regulated area reaches each step one home sooner."""
    step = homes + regulated
    if company or step >= 4:
        return row.heaviest_percent
    return row.heavy_percent if step == 3 else None


def first_home_relief(row: FirstHomeRelief, price: int, *, small_home: bool = False) -> int:
    if price > row.price_limit:
        return 0
    return row.small_home_relief if small_home else row.relief


def taxes(
    row: AcquisitionTax,
    price: int,
    *,
    housing: bool = True,
    heavy: Decimal | None = None,
    large: bool = False,
    relief: int = 0,
) -> Taxes:
    """`large` is a floor area over the limit below which a home pays no 농어촌특별세."""
    percent = (heavy or standard_rate(row, price)) if housing else row.non_housing_percent
    full = _tens(price * percent / 100)
    relief = min(relief, full)
    kept = Decimal(full - relief) / full if full else Decimal(0)
    plain_home = housing and not heavy
    # 지방세법 제151조: a fifth of half the rate for a home, otherwise of the standard rate less 2%.
    education = (percent / 2 if plain_home else row.non_housing_percent - row.base_percent) / 5
    # 농어촌특별세법 제5조: a tenth of the tax as if the standard rate were 2%, and a fifth of any relief.
    rural = (row.base_percent + (0 if plain_home else percent - row.non_housing_percent)) / 10
    rural_tax = _tens(price * rural / 100 * kept + Decimal(relief) / 5) if large or not housing else 0
    return Taxes(percent, full, relief, _tens(price * education / 100 * kept), rural_tax)


def _tens(amount: Decimal) -> int:
    # The first rounding only removes the dust of a repeating fraction.
    return int(round(amount, 6)) // 10 * 10
