"""The tables of income, gift and stamp taxes, and of the housing bond."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from housing.rules.rows import Band, Percent, Row, Won, complete

Giver = Literal["parent", "grandparent", "spouse", "child", "relative"]


class RateBand(Band):
    percent: Percent


Brackets = Annotated[list[RateBand], AfterValidator(complete)]


class RentCredit(Row):
    table, title = "rent_credit", "월세 세액공제"
    salary: Won
    percent: Percent
    low_salary: Won
    low_percent: Percent
    most_rent: Won
    area: int
    family_area: int
    """With three children or more."""
    official_price: Won


class GiftTax(Row):
    table, title = "gift_tax", "증여세"
    deductions: dict[Giver, Won] = Field(min_length=5)
    minor_deduction: Won
    adult_age: int
    wedding_deduction: Won
    brackets: Brackets
    least_base: Won
    skipping_percent: Percent
    minor_skipping_limit: Won
    filing_credit_percent: Percent
    filing_months: int
    loan_percent: Percent = Field(gt=0)
    loan_threshold: Won


class CapitalGains(Row):
    table, title = "capital_gains", "양도소득세"
    exempt_price: Won
    exempt_months: int
    basic_deduction: Won
    brackets: Brackets
    short_holding: list[tuple[int, Percent]]
    deduction_from_years: int
    general_deduction: tuple[Percent, Percent]
    resident_deduction: tuple[Percent, Percent]
    """Each as a yearly step and its top. A resident gets it for holding, and again for living there."""
    surcharges: tuple[Percent, Percent]
    local_percent: Percent
    filing_months: int
    bill_pending: bool


class StampTax(Row):
    table, title = "stamp_tax", "인지세"
    steps: list[tuple[Won, Won]]
    exempt: dict[Literal["home_sale", "bank_loan"], Won] = Field(min_length=2)


class HousingBond(Row):
    table, title = "housing_bond", "국민주택채권 매입률"
    per_thousand: list[tuple[Won, Decimal, Decimal]]
    """From that 시가표준액: in a 특별시 or 광역시, and elsewhere."""
