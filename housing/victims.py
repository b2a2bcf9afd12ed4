"""The state's top-up for recognised victims of 전세사기."""

from housing.rules.rows import VictimMinimum


def top_up(row: VictimMinimum, deposit: int, recovered: int) -> int:
    return max(0, deposit // row.divisor - recovered)
