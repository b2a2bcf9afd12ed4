"""The shape of each dated table. A row that is incomplete does not validate."""

from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from korean.dates import format_date

Percent = Annotated[Decimal, Field(ge=0, le=200)]
Won = Annotated[int, Field(ge=0)]
Group = Literal["seoul", "crowded", "metropolitan", "other"]
Zone = Literal["regulated", "capital", "other"]
Borrower = Literal["no_home", "first_home", "low_income", "keeps_home"]
RateType = Literal["variable", "mixed", "periodic", "fixed"]
TABLES: dict[str, type["Row"]] = {}


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Row(Part):
    """What every rule carries: when it starts, what it rests on and how far it can be trusted."""

    table: ClassVar[str]
    title: ClassVar[str]

    start: date
    checked: date
    confidence: Literal["primary", "secondary", "unconfirmed"]
    basis: list[tuple[str, str]] = Field(default_factory=list)
    """Pairs of law and article."""
    source: str = ""
    """What it rests on besides statutes."""
    stale_after_days: int | None = None
    """Set for a rule that changes often."""
    until: date | None = None
    """The last day for which the row is known to hold."""

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        TABLES[cls.table] = cls

    @model_validator(mode="after")
    def _has_basis(self) -> Self:
        if not self.basis and not self.source:
            raise ValueError("a row needs `basis` or `source`")
        return self

    @property
    def lapses_whole(self) -> bool:
        """False when `until` concerns one value, so that only a calculation which uses it has to say so."""
        return True

    def lapsed(self, today: date) -> bool:
        return self.until is not None and today > self.until

    def caution(self, today: date, *, lapse: bool = True) -> str | None:
        """A Korean warning if the row is second-hand, unconfirmed, stale or, with `lapse`, lapsed."""
        checked = format_date(self.checked)
        if lapse and self.until and self.lapsed(today):
            problem = f"{format_date(self.until)}까지 적용되던 내용이라 지금은 달라졌을 수 있습니다"
        elif self.stale_after_days is not None and (today - self.checked).days > self.stale_after_days:
            problem = f"{checked}에 마지막으로 확인해 그 뒤 바뀌었을 수 있습니다"
        elif self.confidence == "unconfirmed":
            problem = "공식 자료로 확인하지 못한 내용입니다"
        elif self.confidence == "secondary":
            problem = f"원문이 아닌 2차 자료로 {checked}에 확인한 내용입니다"
        else:
            return None
        return f"{self.title} 자료는 {problem}. 결정 전에 최신 기준을 확인해 주세요."


class Band(Part):
    lower: Won
    upper: Won | None = None


class FeeBand(Band):
    percent: Percent
    cap: Won | None = None


class CapBand(Band):
    cap: Won


def complete(bands: list[Band]) -> list[Band]:
    """Published annexes have lost rows before, and a gap would silently take its neighbour's rate."""
    if not bands or bands[0].lower != 0 or bands[-1].upper is not None:
        raise ValueError("bands must run from 0 to an open top band")
    for below, above in pairwise(bands):
        if below.upper != above.lower or below.lower >= above.lower:
            raise ValueError(f"the band that ends at {below.upper} is followed by one from {above.lower}")
    return bands


FeeBands = Annotated[list[FeeBand], AfterValidator(complete)]


class BaseRate(Row):
    table, title = "base_rate", "한국은행 기준금리"
    percent: Percent


class RentCap(Row):
    table, title = "rent_cap", "증액 상한"
    percent: Percent


class Conversion(Row):
    table, title = "conversion", "전월세전환율"
    ceiling_percent: Percent = Field(gt=0)
    margin_percent: Percent = Field(gt=0)


class Renewal(Row):
    table, title = "renewal", "갱신 기간"
    opens_months: int
    closes_months: int
    notice_months: int


class Opposability(Row):
    table, title = "opposability", "대항력 발생 시점"
    delay_days: int = Field(ge=0, le=1)
    report_days: int


class LeaseReport(Row):
    table, title = "lease_report", "임대차 신고"
    deposit_over: Won
    rent_over: Won
    days: int


class ReportFine(Row):
    table, title = "report_fine", "임대차 신고 과태료"
    lowest: Won
    highest: Won
    known_band: tuple[Won, Won]
    by_months_late: list[tuple[int, Won]]
    beyond: Won


class SmallDeposit(Row):
    table, title = "small_deposit", "소액임차인 기준표"
    amounts: dict[Group, tuple[Won, Won]]
    """The highest qualifying deposit and the highest protected sum."""
    crowded_also: list[str]
    metropolitan_also: list[str]
    metropolitan_except: list[str]

    @model_validator(mode="after")
    def _has_every_group(self) -> Self:
        # The 과밀억제권역 group came with the table of 2001.
        if len(self.amounts) < (4 if self.start.year > 2000 else 3):
            raise ValueError("`amounts` needs seoul, crowded, metropolitan and other")
        return self


class CrowdedArea(Row):
    table, title = "crowded_area", "과밀억제권역 경계"
    whole: list[str]
    only_towns: dict[str, list[str]]
    except_towns: dict[str, list[str]]


class Guarantee(Row):
    table, title = "guarantee", "HUG 전세보증 기준"
    official_price_percent: Percent = Field(gt=0)
    cover_percent: Percent = Field(gt=0)
    senior_percent: Percent
    senior_with_deposits_percent: Percent
    capital_limit: Won
    other_limit: Won


class VictimMinimum(Row):
    table, title = "victim_minimum", "전세사기 최소보장"
    divisor: int = Field(gt=0)
    deposit_limit: Won


class Brokerage(Row):
    table, title = "brokerage", "중개보수 요율표"
    sale: FeeBands
    lease: FeeBands
    officetel_sale_percent: Percent
    officetel_lease_percent: Percent
    officetel_area: int
    other_percent: Percent
    rent_multiple: int
    small_rent_multiple: int
    small_deal_under: Won


class AcquisitionTax(Row):
    table, title = "acquisition_tax", "취득세율"
    low: tuple[Won, Percent]
    high: tuple[Won, Percent]
    """The rate climbs in a straight line between these two prices."""
    non_housing_percent: Percent
    heavy_percent: Percent
    heaviest_percent: Percent
    base_percent: Percent
    """중과기준세율, from which both surtaxes are derived."""
    rural_free_area: int
    filing_days: int


class TemporaryHomes(Row):
    table, title = "temporary_homes", "일시적 2주택 처분 기한"
    years: int = Field(gt=0)
    regulated_years: int = Field(gt=0)
    """When both homes are in a 조정대상지역."""
    spared_if_contracted_by: date
    """A purchase with its 계약금 paid by this day keeps `years`."""


class FirstHomeRelief(Row):
    table, title = "first_home_relief", "생애최초 취득세 감면"
    price_limit: Won
    relief: Won
    small_home_relief: Won
    small_home_area: int
    small_home_price: Won
    small_home_capital_price: Won


class RegulatedArea(Row):
    table, title = "regulated_area", "규제지역 목록"
    places: list[str]


class Lending(Row):
    table, title = "lending", "주택담보대출 규제"
    ltv: dict[Zone, Annotated[dict[Borrower, Percent], Field(min_length=4)]] = Field(min_length=3)
    caps: Annotated[list[CapBand], AfterValidator(complete)]
    stress: dict[Zone, Percent] = Field(min_length=3)
    stress_share: dict[Zone, Annotated[dict[RateType, Percent], Field(min_length=4)]] = Field(min_length=3)
    bank_dsr: Percent
    other_dsr: Percent
    longest_years: int
    example_percent: Percent
    """The interest rate that is assumed, and said to be, when the user names none."""
    stress_after: dict[Zone, Annotated[dict[RateType, Percent], Field(min_length=4)]] = Field(
        default_factory=dict
    )
    """The stress rates due after `until`, in the zones whose lower rate ends then."""

    @property
    def lapses_whole(self) -> bool:
        return not self.stress_after


class Subscription(Row):
    table, title = "subscription", "청약가점 산정표"
    homeless_from_age: int
    homeless_step: int
    homeless_top: int
    dependant_step: int
    dependant_top: int
    account_top: int
    spouse_top: int


class Severance(Row):
    table, title = "severance", "퇴직금"
    days_per_year: int
    least_weekly_hours: int
    pay_within_days: int
