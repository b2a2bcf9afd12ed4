"""What a check starts from, and the report that it ends in."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from pydantic import BaseModel

from core.evidence import Json
from housing.lease.model import Clause, Lease
from housing.records.model import Record
from housing.register.model import Register

Level = Literal["danger", "warning", "note"]
LEVELS: dict[Level, str] = {"danger": "위험", "warning": "주의", "note": "참고"}
VERDICTS = {"void": "무효", "unfavourable": "불리", "fine": "문제없음", "unknown": "판단 못 함"}


@dataclass
class House:
    """One property's papers and what the user says about the deal."""

    today: date
    files: list[str] = field(default_factory=list)
    register: Register | None = None
    earlier: Register | None = None
    land: Register | None = None
    lease: Lease | None = None
    records: list[Record] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    """특약 that came without a lease."""
    said: dict[str, int] = field(default_factory=dict)
    """Amounts that the user stated: `deposit`, `monthly_rent`, `senior_claims`, `other_deposits`."""
    deposit: int | None = None
    price: int | None = None
    price_source: str = "말씀하신 시세"
    price_note: str = ""
    """Why no price was found."""
    official_price: int | None = None
    auction_price: int | None = None
    other_deposits: int | None = None
    moved_in: date | None = None
    landlord: str | None = None


class Point(BaseModel):
    id: str
    level: Level
    title: str
    where: str = ""
    """The row that it rests on."""
    detail: str


class RightRow(BaseModel):
    place: str
    kind: str
    date: str
    amount: str
    holder: str


class PayoutRow(BaseModel):
    label: str
    price: int
    costs: int
    first: int
    ranked: int
    others: int
    tenant: int
    lost: int


class Auction(BaseModel):
    summary: str
    deposit: int | None = None
    break_even: int | None = None
    rows: list[PayoutRow] = []
    notes: list[str] = []
    """Rank and 최우선변제."""
    assumptions: list[str] = []


class Check(BaseModel):
    name: str
    outcome: Literal["통과", "미달", "확인 필요"]
    detail: str


class Guarantee(BaseModel):
    summary: str
    checks: list[Check]
    notes: list[str]


class Wording(BaseModel):
    title: str
    wording: str


class RecordView(BaseModel):
    title: str
    facts: dict[str, str]
    note: str


class Report(BaseModel):
    """All strings are plain Korean text; whoever shows them escapes them."""

    title: str
    as_of: str
    files: list[str] = []
    headline: list[str] = []
    doubts: list[str] = []
    points: list[Point] = []
    changes: list[str] = []
    property: dict[str, str] = {}
    rights: list[RightRow] = []
    rights_note: str = ""
    auction: Auction | None = None
    guarantee: Guarantee | None = None
    records: list[RecordView] = []
    lease: dict[str, str] = {}
    clauses: list[Clause] = []
    missing_clauses: list[Wording] = []
    unseen: list[str] = []
    next_steps: list[str] = []
    questions: list[str] = []
    chart: Json | None = None
