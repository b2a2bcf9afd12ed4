"""What is read from a lease."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from housing.register.model import Read

Verdict = Literal["void", "unfavourable", "fine", "unknown"]


class Clause(BaseModel):
    text: str
    verdict: Verdict
    basis: str = ""
    """The provisions, separated by commas."""
    reason: str = ""
    better: str | None = None
    rules: list[str] = []
    """Ids of the rules that fitted."""


class Mismatch(BaseModel):
    label: str
    hangul: int
    digits: int


class Lease(BaseModel):
    read: Read = "complete"
    doubts: list[str] = []
    ocr: bool = False
    blank: bool = False
    """A form with no party, amount or date filled in."""
    commercial: bool = False
    landlord: str | None = None
    tenant: str | None = None
    agent: bool = False
    """Someone signs for the landlord."""
    payees: list[str] = []
    """The holders of the accounts that the tenant is to pay into."""
    address: str | None = None
    deposit: int | None = None
    deposit_in_digits: int | None = None
    monthly_rent: int | None = None
    instalments: int | None = None
    """계약금, 중도금 and 잔금 together."""
    amount_mismatch: bool = False
    mismatches: list[Mismatch] = []
    start: date | None = None
    end: date | None = None
    clauses: list[Clause] = []
    body_clauses: list[Clause] = []
    """Void wording among the numbered articles."""
