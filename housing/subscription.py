"""청약가점: points for time without a home, dependants and the savings account."""

from datetime import date
from typing import NamedTuple

from housing.rules.rows import Subscription
from korean.dates import add_months


class Score(NamedTuple):
    homeless: int
    dependants: int
    account: int
    """Includes what the spouse's account adds."""

    @property
    def total(self) -> int:
        return sum(self)


def homeless_from(row: Subscription, birth: date, marriage: date | None, sold: date | None) -> date:
    """From 30, or from an earlier marriage, but never before the last home was sold."""
    of_age = add_months(birth, row.homeless_from_age * 12)
    return max(min(of_age, marriage or of_age), sold or birth)


def account_points(row: Subscription, months: int) -> int:
    return min(row.account_top, 1 if months < 6 else 2 + months // 12)


def score(
    row: Subscription,
    homeless_months: int | None,
    dependants: int,
    account_months: int,
    spouse_account_months: int | None = None,
) -> Score:
    """`homeless_months` is None for an owner, and for someone unmarried and under 30."""
    homeless = 0 if homeless_months is None else row.homeless_step * (homeless_months // 12 + 1)
    account = account_points(row, account_months)
    if spouse_account_months is not None:
        account += min(row.spouse_top, account_points(row, spouse_account_months // 2))
    return Score(
        min(row.homeless_top, homeless),
        min(row.dependant_top, row.dependant_step * (dependants + 1)),
        min(row.account_top, account),
    )
