"""Holds the amounts that the user stated against the papers. Where they differ, the larger is used."""

from dataclasses import dataclass, replace

from housing.report.model import House
from housing.report.records import deposits_ahead


@dataclass(frozen=True)
class Difference:
    key: str
    paper: str
    said: int
    written: int


def differences(house: House) -> list[Difference]:
    return [
        Difference(key, paper, house.said[key], won)
        for key, (paper, won) in _written(house).items()
        if house.said.get(key, won) != won
    ]


def least_favourable(house: House) -> House:
    """A copy with the amounts to work on. One that is neither stated nor written is a what-if, and stays."""
    written = {key: won for key, (_, won) in _written(house).items()}

    def chosen(key: str, given: int | None) -> int | None:
        known = [amounts[key] for amounts in (house.said, written) if key in amounts]
        return max(known) if known and given in (None, *known) else given

    return replace(
        house,
        deposit=chosen("deposit", house.deposit),
        other_deposits=chosen("other_deposits", house.other_deposits),
    )


def unlisted_claims(house: House) -> int:
    """The part of the stated mortgages that the register does not show."""
    return max(0, house.said.get("senior_claims", 0) - _mortgages(house))


def _mortgages(house: House) -> int:
    live = house.register.live if house.register else []
    return sum(right.amount or 0 for right in live if right.kind in ("근저당권", "저당권"))


def _written(house: House) -> dict[str, tuple[str, int]]:
    """Each amount with the paper that gives it."""
    found: dict[str, tuple[str, int | None]] = {}
    if lease := house.lease:
        found |= {"deposit": ("계약서", lease.deposit), "monthly_rent": ("계약서", lease.monthly_rent)}
    found["other_deposits"] = "확정일자 부여현황", deposits_ahead(house)
    # Part of a register can show that a stated sum is too low, but not that it is too high.
    if house.register and (house.register.mortgage_total is not None or not unlisted_claims(house)):
        found["senior_claims"] = "등기부", _mortgages(house)
    return {key: (paper, won) for key, (paper, won) in found.items() if won is not None}
