"""What is read from a paper that is neither a register nor a lease."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from housing.register.model import Read

Kind = Literal[
    "building_ledger",
    "fixed_dates",
    "households",
    "sale_specification",
    "auction_notice",
    "trust_deed",
    "tax_certificate",
]


class Tenancy(BaseModel):
    """One row of a list of tenants. Their names are not kept."""

    unit: str | None = None
    deposit: int | None = None
    since: date | None = None
    """The earliest day of 전입 or 확정일자 that the row gives."""
    start: date | None = None


class Record(BaseModel):
    kind: Kind
    ocr: bool = False
    address: str | None = None
    uses: list[str] = []
    divided: bool | None = None
    """Whether each unit has an owner of its own, as in a 다세대 and unlike a 다가구."""
    violation: bool | None = None
    """Whether it is marked 위반건축물."""
    tenancies: list[Tenancy] | None = None
    """Empty only if the paper says that there are none."""
    case_number: str | None = None
    demand_deadline: date | None = None
    """배당요구 종기."""
    sale_date: date | None = None
    first_security: date | None = None
    """최선순위 설정."""

    @property
    def read(self) -> Read:
        """Never `complete`: these forms differ by office, and hold nothing to check a reading by."""
        found = self.uses or self.violation or self.case_number or self.demand_deadline
        return "needs_confirmation" if found or self.tenancies is not None else "unreadable"

    @property
    def at_auction(self) -> bool:
        return self.kind in ("sale_specification", "auction_notice")
