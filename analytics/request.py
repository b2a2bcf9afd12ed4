"""What a question asks for, in the catalogue's names. The thread keeps it for follow-ups."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from core.errors import InputError
from core.wordlists import beside

Value = str | int | float
Tested = Literal["dimension", "rows", "totals"]
TIME = "@"
"""Marks a group as a grain of the table's date, as in `@month`."""
GRAINS = {
    "year": "연도", "half": "반기", "quarter": "분기", "month": "월", "week": "주(시작일)", "day": "날짜",
    "weekday": "요일", "hour": "시간대",
}  # fmt: skip


class UnclearError(InputError):
    """The question cannot be answered without guessing. `key` names what to ask back, in request.toml.

    An option replaces the characters `at` in the question, or else is added to it.
    """

    def __init__(
        self, key: str, *fields: object, options: Iterable[str] = (), at: range | None = None
    ) -> None:
        self.key, self.entry, self.at = key, beside(__file__)[key], at
        self.options: list[str] = list(dict.fromkeys(options))[:8] or self.entry.get("options", [])
        super().__init__(self.entry["text"].format(*fields, options=", ".join(self.options)))


class Period(BaseModel):
    start: datetime | None
    end: datetime | None
    """Exclusive."""
    label: str
    unit: str = ""


class Cycle(BaseModel):
    """Hours of the day, or days of the week from 1 for Monday."""

    grain: str
    values: list[int]
    label: str


class Figure(BaseModel):
    measure: str
    how: str = Field(default="", pattern="^(avg|max|min|sum|)$")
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
    on: Tested


class Request(BaseModel):
    table: str
    figures: list[Figure] = Field(default_factory=list)
    groups: list[str] = Field(default_factory=list)
    filters: list[Filter] = Field(default_factory=list)
    bounds: list[Bound] = Field(default_factory=list)
    periods: list[Period] = Field(default_factory=list)
    skipped: list[Period] = Field(default_factory=list)
    cycles: list[Cycle] = Field(default_factory=list)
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
    stack: str = ""
    colour: str = ""
    decimals: int = 2

    def filter_on(self, dimension: str) -> Filter | None:
        return next((f for f in self.filters if f.dimension == dimension and not f.negated), None)

    @property
    def apart(self) -> list[Cycle]:
        """The cycles that are set side by side, as 평일 and 주말 are."""
        return [c for c in self.cycles if sum(other.grain == c.grain for other in self.cycles) > 1]

    @property
    def several(self) -> bool:
        """Whether periods are set side by side."""
        return len(self.periods) > 1 and not self.merged

    def group_by_period(self) -> None:
        """Make the periods a group, so that each has its own ranks or shares."""
        units = {period.unit for period in self.periods}
        if len(units) > 1 or "" in units:
            raise UnclearError("one_period")
        self.groups, self.merged = list(dict.fromkeys([TIME + units.pop(), *self.groups])), True

    def ungroup(self, *names: str) -> None:
        self.groups = [group for group in self.groups if group not in names]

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
