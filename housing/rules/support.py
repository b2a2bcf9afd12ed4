"""The tables of public loans, subsidies and 청약."""

from datetime import date
from typing import Literal

from pydantic import Field

from housing.rules.rows import Part, Percent, Row, Won

Family = Literal["beotimmok", "didimdol", "bogeumjari"]
Situation = Literal["youth", "newlywed", "newborn", "one_child", "two_children", "first_home", "dual_income"]
ByArea = tuple[Won, Won]
"""In 수도권, and elsewhere."""
Supply = Literal["newlywed", "first_home", "newborn", "children", "parents"]


class Alone(Part):
    """Narrower terms for someone who is single and lives alone."""

    under_age: int | None = None
    barred_under_age: int | None = None
    amount: Won | None = None
    area: int
    ceiling: Won
    earlier_ceiling: Won | None = None


class Product(Part):
    label: str
    family: Family
    requires: Situation | None = None
    income: Won
    income_if: dict[Situation, Won] = Field(default_factory=dict)
    amount: ByArea
    """The highest deposit or price."""
    monthly_rent: Won | None = None
    """Set for a loan that is for rented rooms only, to someone alone."""
    area: int | None = None
    share: Percent
    first_home_share: tuple[Percent, Percent] | None = None
    ceiling: ByArea
    ceiling_if: dict[Situation, Won] = Field(default_factory=dict)
    earlier_ceiling: ByArea | None = None
    alone: Alone | None = None
    rates: tuple[Percent, Percent]
    rate_by_income: list[tuple[Won, Percent]] = Field(default_factory=list)
    deposit_steps: list[tuple[Won, Percent]] = Field(default_factory=list)


class PublicLoans(Row):
    table, title = "public_loans", "정책대출 조건"
    products: dict[str, Product]
    ceilings_from: date
    """A contract before this day keeps `earlier_ceiling`."""
    youth_ages: tuple[int, int]
    newlywed_months: int
    net_assets: dict[Family, Won]
    apply_months: int
    outside_capital_discount: Percent
    non_apartment_cut: Percent
    regulated_cut: Percent
    regulated_spared_income: Won
    solo_income: dict[Family, Won]
    """What one 신혼 spouse may earn, when the couple is over the joint limit."""

    @property
    def lapses_whole(self) -> bool:
        """`until` concerns the net assets."""
        return False


class YouthRent(Row):
    table, title = "youth_rent", "청년월세 지원"
    born: tuple[int, int]
    monthly_income: Won
    work_deduction_percent: Percent
    assets: Won
    monthly: Won
    months: int
    intake: tuple[date, date]


class FeeSupport(Row):
    table, title = "fee_support", "보증료 지원"
    deposit: Won
    youth_income: Won
    income: Won
    newlywed_income: Won
    youth_ages: tuple[int, int]
    """The highest age that is 청년 everywhere, and anywhere."""
    others_percent: Percent
    most: Won


class FeeRates(Part):
    up_to: Won | None = None
    apartment: tuple[Percent, Percent, Percent]
    other: tuple[Percent, Percent, Percent]


class GuaranteeFee(Row):
    table, title = "guarantee_fee", "HUG 보증료율"
    debt_ratios: tuple[Percent, Percent]
    bands: list[FeeRates] = Field(min_length=1)
    surcharge_percent: Percent
    low_income: tuple[Won, Percent]
    newlywed: tuple[Won, Percent]
    """Each discount's income limit and size."""


class IncomeLine(Row):
    table, title = "income_line", "도시근로자 월평균소득"
    by_household: list[Won] = Field(min_length=6, max_length=6)
    """For up to three people, then four to eight."""
    each_more: Won


class SpecialSupply(Row):
    table, title = "special_supply", "특별공급 소득 기준"
    private: dict[Supply, list[tuple[int, int]]]
    public: dict[Supply, list[tuple[int, int]]]
    """Priority, general and lottery stages, in percent for one earner and for two."""
    private_assets: Won
    newlywed_months: int
    least_children: int


class FirstRank(Row):
    table, title = "first_rank", "청약 1순위"
    months: dict[Literal["regulated", "capital", "other"], int] = Field(min_length=3)
    areas: tuple[int, int, int]
    deposits: dict[Literal["largest", "metropolitan", "other"], tuple[Won, Won, Won, Won]] = Field(
        min_length=3
    )
    largest_cities: list[str]
