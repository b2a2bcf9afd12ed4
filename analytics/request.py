"""What a question asks for, in the catalogue's names. The thread keeps it for follow-ups."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from core.errors import InputError

Value = str | int | float
TIME = "@"
"""Marks a group as a grain of the table's date, as in `@month`."""


class UnclearError(InputError):
    """The question cannot be answered without guessing. The message is the question to ask back."""

    def __init__(self, message: str, resume: str | None = None) -> None:
        super().__init__(message)
        self.resume = resume
        """What remains of the question if the user agrees to go on without the unclear words."""


class Period(BaseModel):
    start: datetime | None
    end: datetime | None
    """Exclusive."""
    label: str
    unit: str = ""


class Figure(BaseModel):
    measure: str
    how: Literal["", "avg", "max", "min", "sum"] = ""
    per: str | None = None
    """The group to average over."""


class Filter(BaseModel):
    dimension: str
    values: list[Value]
    negated: bool = False


class Bound(BaseModel):
    name: str
    operator: str
    number: float
    on: Literal["dimension", "rows", "totals"]


class Request(BaseModel):
    table: str
    figures: list[Figure] = Field(default_factory=list)
    groups: list[str] = Field(default_factory=list)
    filters: list[Filter] = Field(default_factory=list)
    bounds: list[Bound] = Field(default_factory=list)
    periods: list[Period] = Field(default_factory=list)
    skipped: list[Period] = Field(default_factory=list)
    merged: bool = False
    """Several periods are added up instead of set side by side."""
    previous: str | None = None
    """Compare with one such unit earlier."""
    contrast: str | None = None
    """A dimension whose two filter values are compared, the base first."""
    share: bool = False
    part: str | None = None
    """A dimension whose filter is measured against the whole."""
    cumulative: bool = False
    total: bool = False
    order: Literal["high", "low"] | None = None
    order_by: Literal["figure", "change", "rate"] = "figure"
    moved: Literal["rose", "fell"] | None = None
    limit: int | None = None
    nth: bool = False
    ranked: str | None = None
    """The group that `limit` counts."""
    within: bool = False
    """The limit holds inside each of the other groups."""
    detail: bool = False
    form: str | None = None
    decimals: int = 2

    def filter_on(self, dimension: str) -> Filter | None:
        return next((f for f in self.filters if f.dimension == dimension and not f.negated), None)

    @property
    def times(self) -> list[str]:
        return [group for group in self.groups if group.startswith(TIME)]


class Last(BaseModel):
    """The thread's last query. One that a model wrote has no request."""

    database: str
    sql: str
    request: Request | None = None
    shown: dict[str, list[Value]] = Field(default_factory=dict)
    """Each group's first values, in the order shown."""
