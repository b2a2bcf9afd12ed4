"""월세 세액공제, 증여세, 양도소득세, 인지세 and the housing bond. Money is integer won."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from housing.rules.taxes import CapitalGains, GiftTax, Giver, HousingBond, RateBand, RentCredit, StampTax
from korean.money import MAN, round_won


@dataclass(frozen=True)
class Gift:
    deduction: int
    base: int
    before_credit: int
    """What is due if the return is late, before penalties."""
    tax: int


@dataclass(frozen=True)
class Sale:
    gain: int
    taxable_gain: int
    deduction_percent: Decimal
    base: int
    tax: int
    local_tax: int
    flat_percent: Decimal | None
    """Set when the short-holding rate is the one that applies."""

    @property
    def total(self) -> int:
        return self.tax + self.local_tax


def progressive(brackets: Sequence[RateBand], base: int) -> int:
    return int(sum(max(0, min(base, b.upper or base) - b.lower) * b.percent for b in brackets) / 100)


def rent_credit_rate(row: RentCredit, salary: int) -> Decimal:
    return (
        row.low_percent if salary <= row.low_salary else row.percent if salary <= row.salary else Decimal(0)
    )


def rent_credit(row: RentCredit, salary: int, yearly_rent: int) -> int:
    return int(min(yearly_rent, row.most_rent) * rent_credit_rate(row, salary) / 100)


def gift_tax(
    row: GiftTax, gift: int, giver: Giver, *, minor: bool = False, wedding: bool = False, earlier: int = 0
) -> Gift:
    """`earlier` is the same giver's gifts of ten years, on which tax was paid with the ordinary deduction."""
    ascendant = giver in ("parent", "grandparent")
    ordinary = row.minor_deduction if minor and ascendant else row.deductions[giver]
    deduction = ordinary + (min(gift, row.wedding_deduction) if wedding and ascendant else 0)

    def tax_on(base: int) -> int:
        return progressive(row.brackets, base) if base >= row.least_base else 0

    base = max(0, gift + earlier - deduction)
    due = max(0, tax_on(base) - tax_on(earlier - ordinary))
    if giver == "grandparent":
        due += int(due * row.skipping_percent / 100)
    return Gift(deduction, base, due, due - int(due * row.filing_credit_percent / 100))


def loan_benefit(row: GiftTax, loan: int, percent: Decimal) -> int:
    """A year's interest that a family loan saves."""
    return max(0, int(loan * (row.loan_percent - percent) / 100))


def deemed_gift(row: GiftTax, loan: int, percent: Decimal) -> int:
    benefit = loan_benefit(row, loan, percent)
    return benefit if benefit >= row.loan_threshold else 0


def capital_gains(
    row: CapitalGains,
    price: int,
    cost: int,
    held_months: int,
    *,
    lived_months: int = 0,
    exempt_home: bool = False,
    surcharge: Decimal = Decimal(0),
) -> Sale:
    """`cost` includes expenses. `exempt_home` is a household's one home that meets every condition."""
    gain = max(0, price - cost)
    taxable = gain * max(0, price - row.exempt_price) // price if exempt_home else gain
    held, lived = held_months // 12, min(lived_months, held_months) // 12
    if held < row.deduction_from_years or surcharge:
        percent = Decimal(0)
    elif exempt_home and lived_months >= row.exempt_months:
        step, top = row.resident_deduction
        percent = min(top, step * held) + min(top, step * lived)
    else:
        percent = min(row.general_deduction[1], row.general_deduction[0] * held)
    base = max(0, taxable - int(taxable * percent / 100) - row.basic_deduction)
    tax = progressive(row.brackets, base) + int(base * surcharge / 100)
    flat = next((rate for under, rate in row.short_holding if held_months < under), None)
    if flat and base * flat / 100 > tax:
        tax = int(base * flat / 100)
    else:
        flat = None
    return Sale(gain, taxable, percent, base, tax, int(tax * row.local_percent / 100), flat)


def stamp_tax(row: StampTax, document: Literal["home_sale", "bank_loan"], amount: int) -> int:
    if amount <= row.exempt[document]:
        return 0
    return max(tax for over, tax in row.steps if amount > over)


def housing_bond(row: HousingBond, standard_value: int, *, metropolitan: bool) -> int:
    """The face value to buy. Most sell it back at once, and lose only that day's discount."""
    rates = [
        city if metropolitan else other for start, city, other in row.per_thousand if standard_value >= start
    ]
    return round_won(standard_value * rates[-1] / 1000 / MAN) * MAN if rates else 0
