"""How an auction's proceeds are shared out, as far as the tenant's part goes. Money is integer won."""

from collections.abc import Sequence
from dataclasses import dataclass

COST_PERCENT = 2
"""An assumption: the court's costs come first, and vary from case to case."""


@dataclass(frozen=True)
class Claim:
    amount: int
    secured: bool = True
    """False for a 가압류, which has no priority but is not outranked by what follows it."""


@dataclass(frozen=True)
class Payout:
    price: int
    costs: int
    first: int
    """최우선변제."""
    ranked: int
    """What the tenant gets by rank, on top of `first`."""
    others: int
    lost: int

    @property
    def tenant(self) -> int:
        return self.first + self.ranked


def distribute(
    price: int,
    deposit: int,
    ahead: Sequence[Claim],
    behind: Sequence[Claim] = (),
    *,
    protected: int = 0,
    costs: int | None = None,
) -> Payout:
    """Claims are in rank order. `protected` is the small tenant's sum before the half-value cap."""
    costs = min(price, price * COST_PERCENT // 100 if costs is None else costs)
    first = min(protected, deposit, (price - costs) // 2)
    paid = _share_out(price - costs - first, [*ahead, Claim(deposit - first), *behind])
    ranked = paid[len(ahead)]
    return Payout(price, costs, first, ranked, others=sum(paid) - ranked, lost=deposit - first - ranked)


def _share_out(fund: int, claims: Sequence[Claim]) -> list[int]:
    """In order up to the first 가압류, then pro rata, with each secured claim absorbing from later ones."""
    paid: list[int] = []
    for claim in claims:
        if not claim.secured:
            break
        paid.append(min(fund, claim.amount))
        fund -= paid[-1]
    rest = claims[len(paid) :]
    total = sum(claim.amount for claim in rest)
    shares = [min(claim.amount, fund * claim.amount // total) if total else 0 for claim in rest]
    for index, claim in enumerate(rest):
        for later in range(len(rest) - 1, index, -1) if claim.secured else ():
            taken = min(claim.amount - shares[index], shares[later])
            shares[index] += taken
            shares[later] -= taken
    return paid + shares


def break_even(deposit: int, ahead: Sequence[Claim], behind: Sequence[Claim], *, protected: int) -> int:
    """The lowest price, in whole 만 원, at which the deposit comes back in full."""
    low, high = 0, (3 * (deposit + sum(claim.amount for claim in (*ahead, *behind)))) // 10_000 + 1
    while low < high:
        middle = (low + high) // 2
        if distribute(middle * 10_000, deposit, ahead, behind, protected=protected).lost:
            low = middle + 1
        else:
            high = middle
    return low * 10_000
