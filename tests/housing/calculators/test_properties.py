"""Every band's edge, month ends and leap days."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from housing import (
    acquisition_tax,
    brokerage,
    deadlines,
    guarantee,
    loans,
    rent,
    rules,
    severance,
    subscription,
)
from housing.rules import rows
from housing.small_deposit import protection
from korean.dates import add_months, full_months, month_end
from korean.money import EOK, MAN
from korean.places import find_region

TODAY, DAY = date(2026, 12, 25), timedelta(days=1)
seeded = settings(derandomize=True, deadline=None, max_examples=150)
days = st.dates(date(2023, 1, 1), date(2033, 1, 1)) | st.builds(
    month_end, st.integers(2023, 2033), st.integers(1, 12)
)
amounts = st.integers(100 * MAN, 40 * EOK)
rates = st.decimals(1, 10, places=2)


def row(kind):
    return rules.load().on(kind, TODAY)


@pytest.mark.parametrize(
    ("sale", "edge", "below", "at"),
    [
        (True, 5000 * MAN, 250_000, 250_000),
        (True, 2 * EOK, 800_000, 800_000),
        (True, 9 * EOK, 3_599_999, 4_500_000),
        (True, 12 * EOK, 5_999_999, 7_200_000),
        (True, 15 * EOK, 8_999_999, 10_500_000),
        (False, 5000 * MAN, 200_000, 200_000),
        (False, EOK, 300_000, 300_000),
        (False, 6 * EOK, 1_799_999, 2_400_000),
        (False, 12 * EOK, 4_799_999, 6_000_000),
        (False, 15 * EOK, 7_499_999, 9_000_000),
    ],
)
def test_a_fee_band_begins_at_its_lower_bound(sale, edge, below, at):
    assert [brokerage.fee(row(rows.Brokerage), won, sale=sale).ceiling for won in (edge - 1, edge)] == [
        below,
        at,
    ]


def test_rent_counts_seventy_times_only_under_the_threshold():
    assert brokerage.lease_amount(row(rows.Brokerage), 500 * MAN, 45 * MAN) == 5000 * MAN
    assert brokerage.lease_amount(row(rows.Brokerage), 500 * MAN - 1, 45 * MAN) == 3650 * MAN - 1


@seeded
@given(amounts, st.integers(1, EOK), st.booleans())
@example(6 * EOK, 1, True)
@example(9 * EOK, 1, False)
def test_fee_and_tax_never_fall_as_the_price_rises(price, rise, flag):
    fees = [brokerage.fee(row(rows.Brokerage), won, sale=flag).ceiling for won in (price, price + rise)]
    taxes = [
        acquisition_tax.taxes(row(rows.AcquisitionTax), won, large=flag).total
        for won in (price, price + rise)
    ]
    assert fees == sorted(fees)
    assert taxes == sorted(taxes)
    assert taxes[0] % 10 == 0


def test_tax_rate_relief_and_surcharge_edges():
    tax, relief = row(rows.AcquisitionTax), row(rows.FirstHomeRelief)
    prices = (6 * EOK, 6 * EOK + 749_999, 6 * EOK + 750_000, 9 * EOK, 9 * EOK + 1)
    assert [str(acquisition_tax.standard_rate(tax, won)) for won in prices] == [
        "1.00",
        "1.00",
        "1.01",
        "3.00",
        "3.00",
    ]
    assert [acquisition_tax.first_home_relief(relief, won) for won in (12 * EOK, 12 * EOK + 1)] == [
        200 * MAN,
        0,
    ]
    assert [acquisition_tax.heavy_rate(tax, n, regulated=True) for n in (1, 2, 3, 4)] == [None, 8, 12, 12]
    assert [acquisition_tax.heavy_rate(tax, n, regulated=False) for n in (1, 2, 3, 4)] == [None, None, 8, 12]


@seeded
@given(amounts, st.integers(0, 300 * MAN), st.integers(0, 100), rates)
def test_the_highest_rent_is_the_last_won_within_the_cap(deposit, monthly, kept, rate):
    cap, old = row(rows.RentCap), rent.Terms(deposit, monthly)
    lower = deposit * kept // 100
    highest = rent.highest_rent(cap, old, lower, rate)
    assert rent.increase(cap, old, rent.Terms(lower, highest), rate).within_cap
    assert not rent.increase(cap, old, rent.Terms(lower, highest + 1), rate).within_cap


@seeded
@given(amounts)
def test_one_won_over_five_percent_is_over(deposit):
    cap, old = row(rows.RentCap), rent.Terms(deposit)
    most = deposit * 21 // 20
    assert [rent.increase(cap, old, rent.Terms(won), Decimal(5)).within_cap for won in (most, most + 1)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("place", ["서울", "수원", "대전", "천안", "김포", "세종"])
def test_each_small_deposit_table_from_its_first_day_to_its_last_won(place):
    tables, region = rules.load().rows(rows.SmallDeposit), find_region(place)
    assert len(tables) == 12
    for earlier, table in pairwise(tables):
        found = protection(MAN, region, table.start, TODAY)
        assert found.table == table
        assert protection(MAN, region, table.start - DAY, TODAY).table == earlier
        # Ceilings only rise, which lets a deposit over today's be answered without a date.
        assert protection(MAN, region, table.start - DAY, TODAY).ceiling <= found.ceiling
        assert protection(found.ceiling, region, table.start, TODAY).protected == found.limit
        assert protection(found.ceiling + 1, region, table.start, TODAY).protected == 0


@pytest.mark.parametrize(
    ("place", "year", "group"),
    [
        ("김포", 2009, "other"),
        ("김포", 2020, "metropolitan"),
        ("김포", 2022, "crowded"),
        ("세종", 2015, "other"),
        ("세종", 2017, "metropolitan"),
        ("부산 기장군", 2024, "other"),
        ("인천 강화군", 2024, "other"),
        ("인천 송도", 2024, "metropolitan"),
        ("인천 송도", 2005, "other"),
        ("경기 광주", 2024, "metropolitan"),
        ("남양주 호평동", 2024, "crowded"),
    ],
)
def test_a_place_is_classed_as_of_the_table(place, year, group):
    found = protection(3000 * MAN, find_region(place), date(year, 7, 1), TODAY)
    assert (found.group, found.uncertain) == (group, None)


def test_a_split_city_gets_the_lower_figure_and_half_the_value_caps_it():
    split = protection(7000 * MAN, find_region("남양주"), None, TODAY)
    assert split.uncertain
    assert split.protected == 2500 * MAN
    assert protection(EOK, find_region("서울"), None, TODAY, house_value=8000 * MAN).protected == 4000 * MAN


@seeded
@given(days)
@example(date(2028, 2, 29))
@example(date(2028, 4, 29))
def test_the_renewal_deadline_leaves_two_whole_months(end):
    window = deadlines.renewal_window(row(rows.Renewal), end)
    assert window.opens < window.last_day
    assert add_months(window.last_day + DAY, 2) <= end
    assert 60 <= (end - window.last_day).days <= 63


@pytest.mark.parametrize(
    ("end", "last_day"),
    [
        ("2027-04-30", "2027-02-27"),
        ("2028-04-30", "2028-02-28"),
        ("2028-05-01", "2028-02-29"),
        ("2027-03-01", "2026-12-31"),
    ],
)
def test_deadlines_around_february(end, last_day):
    assert str(deadlines.renewal_window(row(rows.Renewal), date.fromisoformat(end)).last_day) == last_day


@seeded
@given(days, st.integers(1, 200))
@example(date(2024, 2, 29), 12)
def test_months_are_full_on_the_anniversary_and_not_before(start, months):
    assert full_months(start, add_months(start, months)) == months
    assert full_months(start, add_months(start, months) - DAY) == months - 1
    assert 89 <= (deadlines.end_after_notice(row(rows.Renewal), start) - start).days <= 92


@seeded
@given(days, st.integers(-20, 20), st.integers(-20, 20))
def test_rights_begin_after_the_last_requirement(move_in, report_after, fixed_after):
    report, fixed = move_in + report_after * DAY, move_in + fixed_after * DAY
    rights = deadlines.rights_begin(row(rows.Opposability), move_in, report, fixed)
    assert rights.priority == max(move_in + DAY, report + DAY, fixed)
    assert rights.outranked_by(max(move_in, report))
    assert not rights.outranked_by(max(move_in, report) + DAY)


def test_lease_report_thresholds_are_exclusive():
    terms = [(6000 * MAN, 30 * MAN), (6000 * MAN + 1, 0), (0, 30 * MAN + 1)]
    assert [deadlines.report_required(row(rows.LeaseReport), *pair) for pair in terms] == [False, True, True]


@seeded
@given(st.integers(5000 * MAN, 8 * EOK), st.integers(0, 50), st.booleans())
def test_the_highest_insurable_deposit_is_the_last_that_passes(official, senior_percent, capital):
    facts = {
        "official_price": official,
        "senior_claims": official * senior_percent // 100,
        "capital_area": capital,
    }
    most = guarantee.assess(today=TODAY, **facts).max_deposit
    assert [guarantee.assess(today=TODAY, deposit=won, **facts).eligible for won in (most, most + 1)] == [
        True,
        False,
    ]


@seeded
@given(amounts, st.decimals(0, 10, places=2), st.integers(1, 480))
def test_level_payments_clear_the_loan(principal, rate, months):
    balance, due = Decimal(principal), loans.payments(principal, rate, months, "level_payment")
    for _ in range(months):
        balance += balance * rate / 1200 - due.first
    assert abs(balance) < 4000  # Half a won of rounding, compounded for forty years.
    assert loans.payments(principal, rate, months, "level_principal").total_interest <= due.total_interest + 1


def test_the_price_cap_includes_its_upper_bound():
    prices = (15 * EOK, 15 * EOK + 1, 25 * EOK, 25 * EOK + 1)
    caps = [loans.limits(row(rows.Lending), "regulated", "no_home", won, None)["cap"] for won in prices]
    assert caps == [6 * EOK, 4 * EOK, 4 * EOK, 2 * EOK]
    assert "cap" not in loans.limits(row(rows.Lending), "other", "no_home", 20 * EOK, None)


def test_points_at_each_step():
    scale = row(rows.Subscription)
    assert [subscription.account_points(scale, m) for m in (5, 6, 11, 12, 179, 180, 400)] == [
        1,
        2,
        2,
        3,
        16,
        17,
        17,
    ]
    assert [subscription.score(scale, m, 0, 0).homeless for m in (None, 0, 11, 12, 179, 180)] == [
        0,
        2,
        2,
        4,
        30,
        32,
    ]
    assert subscription.score(scale, 400, 9, 400, 400).total == 84
    assert subscription.homeless_from(scale, date(1992, 2, 29), None, None) == date(2022, 2, 28)


@seeded
@given(days)
@example(date(2024, 2, 29))
def test_severance_needs_the_whole_first_year(start):
    last = deadlines.term_end(start, 12)
    assert (last - start).days + 1 in (365, 366)
    assert [severance.eligible(row(rows.Severance), start, day) for day in (last, last + DAY)] == [
        False,
        True,
    ]
