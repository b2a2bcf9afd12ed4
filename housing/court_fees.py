"""What is paid on filing: 인지대, 송달료 and, for 임차권등기, the tax and the registry's fee."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from housing.rules import Rules, load
from housing.rules.recovery import CourtStamp, LeaseRegistration, Route, ServiceFee


@dataclass(frozen=True)
class Fees:
    stamp: int
    served: int
    """How many parties' post is paid for."""
    rounds: int
    unit: int
    licence_tax: int = 0
    """등록면허세 with its 지방교육세."""
    registry_fee: int = 0

    @property
    def service(self) -> int:
        return self.served * self.rounds * self.unit

    @property
    def total(self) -> int:
        return self.stamp + self.service + self.licence_tax + self.registry_fee


def fees(
    route: Route,
    claim: int,
    filed: date,
    *,
    electronic: bool = False,
    parties: int = 2,
    monthly_rent: int = 0,
    rules: Rules | None = None,
) -> Fees:
    """`claim` is the principal alone, and `parties` counts the one applicant."""
    rules = rules or load()
    stamps, post = rules.on(CourtStamp, filed), rules.on(ServiceFee, filed)
    if route == "lease_registration":
        row = rules.on(LeaseRegistration, filed)
        tax = max(row.least_licence_tax, int(monthly_rent * row.licence_percent / 100) // 10 * 10)
        tax += int(tax * row.education_percent / 100) // 10 * 10
        paid = _reduced(stamps, row.stamp) if electronic else row.stamp
        return Fees(paid, parties, post.rounds[route], post.unit, tax, row.registry_fee)
    is_small = route == "suit" and claim <= stamps.small_claim_limit
    served = parties - 1 if electronic and route == "suit" else parties
    rounds = post.rounds["small_claim" if is_small else route]
    return Fees(stamp(stamps, route, claim, electronic=electronic), served, rounds, post.unit)


def stamp(row: CourtStamp, route: Route, claim: int, *, electronic: bool = False) -> int:
    band = next(band for band in row.bands if band.upper is None or claim < band.upper)
    due = max(row.least, _hundreds(claim * band.percent / 100 + band.plus))
    if route != "suit":
        due = max(row.least, _hundreds(due * row.summary_percent / 100))
    return _reduced(row, due) if electronic else due


def _reduced(row: CourtStamp, on_paper: int) -> int:
    return _hundreds(on_paper * row.electronic_percent / 100)


def _hundreds(amount: Decimal) -> int:
    return int(amount) // 100 * 100
