"""A register at each stage: printed lines, table rows, and what they mean."""

import datetime
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

Read = Literal["complete", "needs_confirmation", "unreadable"]
Section = Literal["갑구", "을구"]
SECTIONS: tuple[Section, Section] = ("갑구", "을구")


class Cell(BaseModel):
    text: str = ""
    kept: str = ""
    """The part that no strike line crosses."""

    @classmethod
    def of(cls, text: str) -> "Cell":
        return cls(text=text, kept=text)

    @property
    def struck(self) -> bool:
        return 2 * len("".join(self.kept.split())) < len("".join(self.text.split()))

    def add(self, other: "Cell") -> None:
        self.text = f"{self.text}\n{other.text}".strip()
        self.kept = f"{self.kept}\n{other.kept}".strip()


class Line(BaseModel):
    """One table row, or one line of text outside the tables, as a single cell."""

    cells: list[Cell]
    page: int = 1
    ocr: bool = False
    pasted: bool = False
    """The cells were inferred from plain text."""

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells if cell.text)


@dataclass
class Row:
    """One 순위번호 of 갑구 or 을구. The summary page has no `cause`."""

    rank: str
    purpose: Cell = field(default_factory=Cell)
    receipt: Cell = field(default_factory=Cell)
    cause: Cell = field(default_factory=Cell)
    details: Cell = field(default_factory=Cell)
    ocr: bool = False
    ruled: bool = True
    """The cells are the paper's own, so no text has strayed in from another row."""

    @property
    def main(self) -> str:
        """The rank that a 부기 row hangs from."""
        return self.rank.partition("-")[0]

    @property
    def struck(self) -> bool:
        # A change of scope strikes 등기목적 alone; only a cancellation strikes 접수 as well.
        return self.purpose.struck and (self.receipt.struck or not self.receipt.text)


class Owner(BaseModel):
    name: str
    share: str

    @property
    def label(self) -> str:
        return self.name if self.share == "1/1" else f"{self.name}(지분 {self.share})"


class Right(BaseModel):
    section: Section
    rank: str
    kind: str
    amount: int | None = None
    date: datetime.date | None = None
    receipt: int | None = None
    """접수번호, which orders entries of one day."""
    holder: str | None = None
    first_amount: int | None = None
    """The amount as first registered, when a later row changed it."""
    joint: bool = False
    """Secured on other property too (공동담보)."""
    ranks_from: datetime.date | None = None
    """A registered tenant's own priority date."""

    @property
    def place(self) -> str:
        return f"{self.section} {self.rank}번"

    @property
    def order(self) -> tuple[datetime.date, int]:
        return self.date or datetime.date.min, self.receipt or 0


class Transfer(BaseModel):
    rank: str
    date: datetime.date | None
    price: int | None = None
    first: bool = False
    """소유권보존: the building's first registration."""


class Register(BaseModel):
    read: Read
    doubts: list[str] = []
    """Korean sentences: why the reading is not complete."""
    whole: bool = True
    """False when a page, a section or a row is missing."""
    ocr: bool = False
    confirmed: bool = False
    """The user held what was read against the paper."""
    corrected: bool = False
    number: str | None = None
    category: str | None = None
    address: str | None = None
    use: str | None = None
    area: float | None = None
    marks: list[str] = []
    """Notes that are no right: 별도등기, 대지권없음, 민간임대주택, 위반건축물, 처리중."""
    issued: datetime.date | None = None
    current_only: bool = False
    summary_checked: bool = False
    owners: list[Owner] = []
    past_owners: list[str] = []
    last_transfer: Transfer | None = None
    live: list[Right] = []
    cancelled: list[Right] = []

    @property
    def mortgage_total(self) -> int | None:
        """None rather than zero, unless the register was read well enough to say "none"."""
        amounts = [right.amount for right in self.live if right.kind == "근저당권"]
        if None in amounts or not self.whole or not (amounts or self.settled):
            return None
        return sum(amount or 0 for amount in amounts)

    @property
    def settled(self) -> bool:
        return self.read == "complete" or (self.confirmed and self.whole)
