from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housing.register.model import Owner, Register, Right
from housing.report.build import build_report
from housing.report.model import House
from housing.report.payout import Claim, break_even, distribute

MAN = 10_000
won = st.integers(1, 10**10)
claims = st.lists(st.builds(Claim, won, st.booleans()), max_size=5)


def auction(*rights, deposit, price, **facts):
    live = [
        Right(
            section="을구",
            rank=str(n),
            kind=kind,
            amount=amount and amount * MAN,
            date=date.fromisoformat(day),
        )
        for n, (kind, amount, day) in enumerate(rights, 1)
    ]
    owners = [Owner(name="문해든", share="1/1")]
    register = Register(read="complete", address="서울특별시 마포구 달빛동 1", owners=owners, live=live)
    house = House(
        date(2026, 12, 25), register=register, deposit=deposit * MAN, auction_price=price * MAN, **facts
    )
    return build_report(house).auction


# In 만 원, worked on paper. Costs are 2% of the price.
@pytest.mark.parametrize(
    ("rights", "deposit", "price", "facts", "first", "total"),
    [
        # 2018's ceiling is 11,000, so nothing comes first; 19,600 - 15,000 is left.
        ([("근저당권", 15000, "2019-05-01")], 12000, 20000, {}, 0, 4600),
        # 2023's table gives 5,500 first; the mortgage takes the other 14,100.
        ([("근저당권", 15000, "2024-05-01")], 12000, 20000, {}, 5500, 5500),
        # Half of 7,840 is less than 5,500.
        ([("근저당권", 9000, "2024-05-01")], 6000, 8000, {}, 3920, 3920),
        # 19,600 shared 1 : 3 with the 가압류.
        ([("가압류", 10000, "2025-01-02")], 30000, 20000, {}, 0, 14700),
        # Each of three equal claims gets 9,800; the mortgage then takes all of the tenant's.
        ([("가압류", 20000, "2024-01-02"), ("근저당권", 20000, "2025-01-02")], 20000, 30000, {}, 0, 0),
        # A mortgage of moving day is ahead, and one of the next day is behind.
        ([("근저당권", 15000, "2024-05-01")], 18000, 20000, {"moved_in": date(2024, 5, 1)}, 0, 4600),
        ([("근저당권", 15000, "2024-05-02")], 18000, 20000, {"moved_in": date(2024, 5, 1)}, 0, 18000),
        # No 최우선변제 after a 임차권등기 or the start of an auction.
        ([("임차권", 9000, "2026-01-05")], 5000, 10000, {}, 0, 800),
        ([("근저당권", 9000, "2024-05-01"), ("경매개시결정", None, "2026-01-05")], 5000, 10000, {}, 0, 800),
        ([], 20000, 50000, {"other_deposits": 40000 * MAN}, 0, 9000),
    ],
)
def test_cases_worked_on_paper(rights, deposit, price, facts, first, total):
    row = auction(*rights, deposit=deposit, price=price, **facts).rows[0]
    assert (row.first, row.tenant) == (first * MAN, total * MAN)


def test_a_trust_gets_no_figure():
    found = auction(("신탁", None, "2024-01-02"), deposit=5000, price=30000)
    assert found.rows == [] and "신탁원부" in found.summary


@settings(derandomize=True, deadline=None)
@given(won, won, claims, claims, st.integers(0, 55_000_000))
def test_payouts_never_exceed_the_proceeds(price, deposit, ahead, behind, protected):
    paid = distribute(price, deposit, ahead, behind, protected=protected)
    assert min(paid.costs, paid.first, paid.ranked, paid.others, paid.lost) >= 0
    assert paid.costs + paid.tenant + paid.others <= price
    assert paid.tenant + paid.lost == deposit and 2 * paid.first <= price - paid.costs
    enough = break_even(deposit, ahead, behind, protected=protected)
    assert distribute(enough, deposit, ahead, behind, protected=protected).lost == 0
