"""청약: the income lines of 특별공급, and the 예치금 for 1순위."""

from decimal import Decimal

from housing.rules.support import FirstRank, IncomeLine
from korean.money import round_won
from korean.places import Region

_SMALLEST_HOUSEHOLD = 3


def income_line(row: IncomeLine, household: int, percent: int | Decimal) -> int:
    step, last = max(0, household - _SMALLEST_HOUSEHOLD), len(row.by_household) - 1
    average = row.by_household[min(step, last)] + max(0, step - last) * row.each_more
    return round_won(Decimal(average) * percent / 100)


def required_savings(row: FirstRank, residence: Region, area: float) -> int:
    """By where the applicant lives, not where the home is."""
    if residence.province in row.largest_cities:
        amounts = row.deposits["largest"]
    else:
        amounts = row.deposits["metropolitan" if residence.metropolitan else "other"]
    return amounts[sum(area > edge for edge in row.areas)]
