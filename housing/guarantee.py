"""HUG 전세보증금반환보증: the tests that can be computed, and the highest insurable deposit."""

import math
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from housing.rules import Rules, load
from housing.rules.rows import Guarantee
from housing.rules.support import GuaranteeFee
from korean.money import format_percent, format_won, round_won


class Test(NamedTuple):
    name: str
    passed: bool | None
    """None when a fact that it needs is unknown."""
    detail: str


@dataclass(frozen=True)
class Assessment:
    row: Guarantee
    house_price: int | None
    from_official_price: bool
    cover: int | None
    """주택가액: what the deposit and all senior claims together may reach."""
    max_deposit: int | None
    min_official_price: int | None
    tests: list[Test]

    @property
    def eligible(self) -> bool | None:
        """By the computed tests alone. HUG also examines the register, the building and the lease."""
        outcomes = {test.passed for test in self.tests}
        return False if False in outcomes else None if None in outcomes else True


def assess(
    *,
    today: date,
    deposit: int | None = None,
    senior_claims: int = 0,
    official_price: int | None = None,
    market_price: int | None = None,
    property: str | None = None,
    capital_area: bool | None = None,
    other_deposits: int | None = None,
    rules: Rules | None = None,
) -> Assessment:
    """A flat or an officetel is valued at its market price if that is known, any other home by 공시가격."""
    row = (rules or load()).on(Guarantee, today)
    by_market = bool(market_price) and (property in ("apartment", "officetel") or not official_price)
    price = market_price if by_market else _share(official_price, row.official_price_percent)
    cover = _share(price, row.cover_percent)
    ahead = senior_claims + (other_deposits or 0)
    limit = row.other_limit if capital_area is False else row.capital_limit

    within_limit = None
    if deposit is not None and (capital_area is not None or not row.other_limit < deposit <= limit):
        within_limit = deposit <= limit
    limits = f"수도권 {format_won(row.capital_limit)}, 그 밖의 지역 {format_won(row.other_limit)} 이하"
    tests = [
        Test("보증금 한도", within_limit, limits),
        _at_most("보증금과 선순위 합계", None if deposit is None else deposit + ahead, cover, Decimal(100)),
        _at_most("선순위 채권", senior_claims, cover, row.senior_percent),
    ]
    if other_deposits or property == "multi_household":
        known = None if other_deposits is None else ahead
        tests.append(
            _at_most("선순위 채권과 다른 세입자 보증금", known, cover, row.senior_with_deposits_percent)
        )

    multiple = row.official_price_percent * row.cover_percent / 10_000
    return Assessment(
        row=row,
        house_price=price,
        from_official_price=price is not None and not by_market,
        cover=cover,
        max_deposit=None if cover is None else max(0, min(cover - ahead, limit)),
        min_official_price=None if deposit is None else math.ceil((deposit + ahead) / multiple),
        tests=tests,
    )


def deadline(start: date, end: date) -> date:
    """The last day before half the term has run. `start` is the later of final payment and 전입."""
    return start + timedelta(days=((end - start).days + 1) // 2 - 1)


def fee_rates(row: GuaranteeFee, deposit: int, *, apartment: bool) -> tuple[Decimal, ...]:
    """A year's rates, from the lowest debt ratio to the highest."""
    band = next((band for band in row.bands if band.up_to is None or deposit <= band.up_to), row.bands[-1])
    return band.apartment if apartment else band.other


def fee_rate(row: GuaranteeFee, deposit: int, debt_ratio_percent: Decimal, *, apartment: bool) -> Decimal:
    """The debt ratio is the deposit and the senior claims over 주택가액."""
    step = sum(debt_ratio_percent > edge for edge in row.debt_ratios)
    return fee_rates(row, deposit, apartment=apartment)[step]


def fee(
    row: GuaranteeFee,
    deposit: int,
    percent: Decimal,
    days: int,
    *,
    surcharged: bool = False,
    discount: Decimal = Decimal(0),
) -> int:
    share = (100 + (row.surcharge_percent if surcharged else 0)) * (100 - discount)
    return round_won(deposit * percent * days * share / 365_000_000)


def _share(amount: int | None, percent: Decimal) -> int | None:
    return int(amount * percent / 100) if amount else None


def _at_most(name: str, amount: int | None, cover: int | None, percent: Decimal) -> Test:
    bound = "주택가액" if percent == 100 else f"주택가액의 {format_percent(percent)}"
    most = _share(cover, percent)
    if amount is None or most is None:
        return Test(name, True if amount == 0 else None, f"{bound} 이하")
    return Test(name, amount <= most, f"{format_won(amount)}, 기준은 {bound}인 {format_won(most)} 이하")
