"""Each band's edge, the questions asked back and the refusals of the loan, fee and tax calculators."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housing import (
    calculators,
    court_fees,
    deadlines,
    guarantee,
    home_taxes,
    late_interest,
    leaving,
    public_loans,
    rules,
)
from housing.public_loans import Applicant
from housing.rules.recovery import CourtStamp
from housing.rules.rows import Renewal
from housing.rules.support import GuaranteeFee, PublicLoans
from housing.rules.taxes import CapitalGains, GiftTax
from tools import calc, registry

TODAY = date(2026, 12, 25)
EOK, MAN = 100_000_000, 10_000
LOANS = rules.load().on(PublicLoans, TODAY)
quick = settings(derandomize=True, deadline=None, max_examples=60)
days = st.dates(date(2020, 1, 1), date(2032, 1, 1))


def row(kind):
    return rules.load().on(kind, TODAY)


def run(name, turn, **facts):
    """As the case fills it."""
    return registry.invoke(calc.member(f"calc_{name}"), calculators.arguments(name, facts), turn)


@pytest.mark.parametrize("key", LOANS.products)
@pytest.mark.parametrize("side", [0, 1])
def test_a_loans_limits_are_inclusive(key, side):
    product = LOANS.products[key]
    who = Applicant(amount=product.amount[side], capital=side == 0, income=product.income, area=product.area)
    assert 0 < public_loans.offer(LOANS, key, who).most <= product.ceiling[side]
    for field in ("amount", "income", *(["area"] if product.area else [])):
        over = public_loans.offer(LOANS, key, replace(who, **{field: getattr(who, field) + 1}))
        assert (over.most, over.tests[field]) == (0, False)
        assert public_loans.offer(LOANS, key, replace(who, **{field: None})).tests[field] is None


@pytest.mark.parametrize(("edge", "at"), [(1_000 * MAN, 50_000), (EOK, 455_000), (10 * EOK, 4_055_000)])
def test_the_court_stamp_has_no_step_between_bands(edge, at):
    assert [court_fees.stamp(row(CourtStamp), "suit", edge + d) for d in (-1, 0, 1)] == [at - 100, at, at]


def test_a_small_claim_ends_at_its_limit():
    assert [court_fees.fees("suit", 3_000 * MAN + d, TODAY).rounds for d in (0, 1)] == [10, 15]


@pytest.mark.parametrize("kind", [GiftTax, CapitalGains])
def test_only_the_part_above_a_tax_edge_pays_the_higher_rate(kind):
    brackets = row(kind).brackets
    for below, above in pairwise(brackets):
        before, at, after = (home_taxes.progressive(brackets, above.lower + d) for d in (-100, 0, 100))
        assert (at - before, after - at) == (below.percent, above.percent)


@pytest.mark.parametrize(
    ("deposit", "ratio", "percent"),
    [
        (EOK, 70, "0.097"),
        (EOK + 1, 70, "0.102"),
        (2 * EOK, "70.01", "0.124"),
        (2 * EOK + 1, 80, "0.131"),
        (5 * EOK, "80.01", "0.154"),
        (5 * EOK + 1, 100, "0.164"),
    ],
)
def test_a_guarantee_band_includes_its_top(deposit, ratio, percent):
    assert guarantee.fee_rate(row(GuaranteeFee), deposit, Decimal(ratio), apartment=True) == Decimal(percent)


@quick
@given(days)
def test_notice_on_the_last_day_is_in_time_and_a_day_later_is_not(leave):
    last = leaving.notice_by(row(Renewal), leave)
    ends = [deadlines.end_after_notice(row(Renewal), last + timedelta(d)) for d in (0, 1)]
    assert ends[0] <= leave < ends[1]


@quick
@given(days, st.integers(1, 31))
def test_months_of_rent_leave_no_gap(day, starts_on):
    first, last = leaving.rent_month(day, starts_on)
    assert first <= day <= last
    assert leaving.rent_month(last + timedelta(1), starts_on)[0] == last + timedelta(1)


@quick
@given(days, st.integers(-5, 900), st.integers(-50, 950))
def test_each_late_day_is_counted_once_wherever_service_falls(due, late, served):
    found = late_interest.periods(EOK, due, due + timedelta(late), served=due + timedelta(served))
    assert sum(period.days for period in found) == max(0, late)
    assert sum(p.days for p in found if p.percent == 12) == max(0, late - max(0, served))


RENTER = {"deposit": 2 * EOK, "region": "서울"}
BUYER = {"loan_product": "didimdol", "price": 3 * EOK, "region": "대전", "first_home": "no", "married": "no"}
BOGEUM = {"loan_product": "bogeumjari", "price": 5 * EOK, "region": "서울", "first_home": "no"}
SELLER = {
    "price": 4 * EOK,
    "sale_price": 5 * EOK,
    "homes_owned": 1,
    "lived_months": 0,
    "bought_regulated": "no",
}
AUCTION = {"deposit": 2 * EOK, "auction_price": 3 * EOK, "senior_claims": 2 * EOK, "auction_costs": 500 * MAN}
DATED = {**AUCTION, "resident_report": "2024-03-02", "fixed_date": "2024-03-02"}
SUPPLY = {"supply_type": "newlywed", "public_supply": "no", "dual_income": "no"}


@pytest.mark.parametrize(
    ("name", "facts", "key", "expected"),
    [
        ("public_loan", {**RENTER, "age": 24}, "max_loan", 12_000 * MAN),
        ("public_loan", {**RENTER, "age": 25}, "max_loan", 15_000 * MAN),
        ("public_loan", {**RENTER, "age": 34}, "max_loan", 15_000 * MAN),
        ("public_loan", {**RENTER, "age": 35}, "max_loan", 12_000 * MAN),
        ("public_loan", {**RENTER, "age": 40, "married_months": 84}, "max_loan", 16_000 * MAN),
        ("public_loan", {**RENTER, "age": 40, "married_months": 85}, "max_loan", 12_000 * MAN),
        ("public_loan", {**RENTER, "age": 30, "owns_home": "yes"}, "max_loan", 0),
        ("public_loan", {**RENTER, "age": 30, "annual_income": 4_000 * MAN}, "rate_pct", 2.5),
        ("public_loan", {**RENTER, "age": 30, "annual_income": 4_000 * MAN + 1}, "rate_pct", 2.9),
        (
            "public_loan",
            {**RENTER, "age": 30, "move_in": "2027-01-20", "resident_report": "2027-01-15"},
            "deadline",
            "2027-04-15",
        ),
        ("public_loan", {**BUYER, "age": 29}, "max_loan", 0),
        ("public_loan", {**BUYER, "age": 30}, "max_loan", 15_000 * MAN),
        ("public_loan", {**BOGEUM, "annual_income": 7_000 * MAN}, "max_loan", 35_000 * MAN),
        ("public_loan", {**BOGEUM, "annual_income": 8_000 * MAN, "newlywed": "yes"}, "max_loan", 3 * EOK),
        ("capital_gains", {**SELLER, "held_months": 11}, "tax", 6_825 * MAN),
        ("capital_gains", {**SELLER, "held_months": 12}, "tax", 5_850 * MAN),
        ("capital_gains", {**SELLER, "held_months": 23}, "tax", 5_850 * MAN),
        ("capital_gains", {**SELLER, "held_months": 24}, "tax", 0),
        ("capital_gains", {**SELLER, "held_months": 24, "bought_regulated": "yes"}, "tax", 18_685_000),
        ("capital_gains", {**SELLER, "held_months": 6, "sale_price": 3 * EOK}, "tax", 0),
        ("gift_tax", {"gift": 50_499_999, "giver": "parent"}, "tax", 0),
        ("gift_tax", {"gift": 50_500_000, "giver": "parent"}, "tax", 48_500),
        ("gift_tax", {"gift": EOK, "giver": "grandparent"}, "tax", 6_305_000),
        ("gift_tax", {"gift": EOK, "giver": "parent", "earlier_gifts": EOK}, "tax", 14_550_000),
        ("gift_tax", {"gift": EOK, "giver": "relative", "wedding_gift": "yes"}, "tax", 8_730_000),
        ("auction_return", AUCTION, "returned", 9_500 * MAN),
        ("auction_return", AUCTION, "whole_price", 40_500 * MAN),
        ("auction_return", AUCTION, "first_won_price", 20_500 * MAN),
        ("auction_return", {**DATED, "mortgage_date": "2024-03-02"}, "returned", 9_500 * MAN),
        ("auction_return", {**DATED, "mortgage_date": "2024-03-03"}, "returned", 2 * EOK),
        ("purchase_cash", {"price": 6 * EOK, "principal": 4 * EOK, "cash": 2 * EOK}, "spare", -915 * MAN),
        ("late_interest", {"deposit": EOK, "moved_out": "no", "delay_months": 3}, "interest", 0),
        (
            "late_interest",
            {"deposit": EOK, "leave_date": "2026-10-01", "lease_end": "2026-12-24"},
            "interest",
            13_698,
        ),
        (
            "rent_credit",
            {"monthly_rent": 50 * MAN, "annual_income": 4_000 * MAN, "registered": "no"},
            "credit",
            0,
        ),
        (
            "prorated_rent",
            {"monthly_rent": 62 * MAN, "rent_due": "2026-12-05", "leave_date": "2027-01-14"},
            "rent",
            20 * MAN,
        ),
        ("notice_by", {"leave_date": "2027-05-31", "renewed": "implied"}, "notice_by", "2027-02-28"),
        ("notice_by", {"leave_date": "2027-05-31", "lease_end": "2027-05-31"}, "notice_by", "2027-03-30"),
        (
            "fee_support",
            {"guarantee_fee": 50 * MAN, "age": 30, "annual_income": 5_000 * MAN},
            "refund",
            40 * MAN,
        ),
        (
            "fee_support",
            {"guarantee_fee": 50 * MAN, "age": 30, "annual_income": 5_000 * MAN + 1},
            "refund",
            0,
        ),
        (
            "fee_support",
            {"guarantee_fee": 30 * MAN, "age": 50, "annual_income": 6_000 * MAN},
            "refund",
            27 * MAN,
        ),
        ("youth_rent", {"monthly_rent": 15 * MAN, "birth_date": "1991"}, "total", 360 * MAN),
        ("youth_rent", {"monthly_rent": 15 * MAN, "birth_date": "1990"}, "total", 0),
        ("special_supply", {**SUPPLY, "household_income": 7_533_763}, "private_stage", "priority"),
        ("special_supply", {**SUPPLY, "household_income": 7_533_764}, "private_stage", "general"),
        ("special_supply", {**SUPPLY, "household_income": 10_547_269}, "private_stage", None),
        (
            "first_rank",
            {"region": "대전", "account_months": 6, "account_balance": 250 * MAN},
            "first_rank",
            True,
        ),
        (
            "first_rank",
            {"region": "대전", "account_months": 5, "account_balance": 250 * MAN},
            "first_rank",
            False,
        ),
        (
            "first_rank",
            {"region": "서울", "account_months": 24, "account_balance": 300 * MAN},
            "first_rank",
            None,
        ),
        ("first_rank", {"region": "서울", "lives": "인천", "area_m2": 85.1}, "deposit", 400 * MAN),
    ],
)
def test_the_figure(turn, name, facts, key, expected):
    assert run(name, turn, **facts).calculations[0].results[key] == expected


@pytest.mark.parametrize(
    ("name", "facts", "needs"),
    [
        ("public_loan", RENTER, "age"),
        ("public_loan", {"deposit": 2 * EOK, "age": 40}, "region"),
        ("public_loan", {**RENTER, "age": 40, "married": "yes"}, "married_months"),
        ("public_loan", {**BUYER, "married": None, "age": 28}, "married"),
        ("auction_return", {**AUCTION, "deposit": 5_000 * MAN, "auction_price": 2 * EOK}, "region"),
        ("capital_gains", {**SELLER, "bought_date": "2024-12"}, "held_months"),
        ("capital_gains", {**SELLER, "held_months": 30, "bought_regulated": None}, "bought_regulated"),
        ("rent_credit", {"monthly_rent": 50 * MAN, "move_in": "2026-05"}, "paid_months"),
        ("late_interest", {"deposit": EOK, "lease_end": "2026-05-31"}, "leave_date"),
        ("gift_tax", {"gift": EOK}, "giver"),
        ("notice_by", {"leave_date": "2027-05-31"}, "renewed"),
    ],
)
def test_a_deciding_fact_is_asked_for(turn, name, facts, needs):
    result = run(name, turn, **{key: value for key, value in facts.items() if value is not None})
    assert (result.calculations, result.carry.pending["needs"]) == ([], needs)


@pytest.mark.parametrize(
    ("name", "facts", "named"),
    [
        ("capital_gains", {**SELLER, "homes_owned": 2, "temporary": "yes"}, "일시적 2주택"),
        ("rent_credit", {"monthly_rent": 50 * MAN, "work": "self_employed"}, "프리랜서"),
        ("auction_return", {**AUCTION, "has_fixed_date": "no"}, "확정일자"),
        ("arrears", {"property": "non_housing"}, "상가"),
        ("notice_by", {"leave_date": "2027-05-31", "renewed": "first"}, "처음 맺은 계약"),
        ("refusal_damages", {"deposit": EOK, "house_sold": "yes"}, "팔았거나"),
        ("public_loan", {**BUYER, "property": "officetel"}, "오피스텔"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(turn, name, facts, named):
    result = run(name, turn, **facts)
    assert not result.ok and named in result.summary


def test_a_lapsed_asset_limit_is_said_only_where_it_was_tested(turn):
    later, tool = replace(turn, today=date(2027, 1, 2)), calc.member("calc_public_loan")
    plain, tested = (
        " ".join(registry.invoke(tool, {**RENTER, "age": 30, **more}, later).data["lines"]["summary"])
        for more in ({}, {"net_assets": EOK})
    )
    assert "적용되던" in tested and "적용되던" not in plain


def test_the_statutes_rate_quoted_beside_a_day_of_service_starts_only_then(turn):
    facts = {"leave_date": "2026-03-31", "served_date": "2026-05-30", "repaid_date": "2026-08-28"}
    result = run("late_interest", turn, deposit=EOK, late_pct=12, **facts)
    assert result.calculations[0].results["interest"] == 3_780_821
