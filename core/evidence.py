"""What an answer may rest on, and what a tool returns."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field

Json = dict[str, Any]
Kind = Literal[
    "statute", "guide", "document", "case", "interpretation", "calculation", "query", "news", "fact"
]


class Evidence(BaseModel):
    """One piece of support. A draft may use the figures in `text` and the articles in `cites`."""

    kind: Kind
    title: str
    text: str
    law: str | None = None
    article: str | None = None
    """As in `제6조의3`, or `별표 1`."""
    number: str | None = None
    """Of a judgment or an interpretation."""
    effective: str | None = None
    """ISO date: in force from, decided on, published on or true as of."""
    url: str | None = None
    source_file: str | None = None
    page: int | None = None
    row: int | None = None
    """Set for a FAQ row, whose `page` is this same number."""
    guide: str | None = None
    """The id of a shipped guide."""
    cites: list["Evidence"] = Field(default_factory=list)
    """Statutes and judgments cited through this one. Their `text` is empty before a sync."""
    warning: str | None = None
    """A Korean sentence that code adds to every answer that relies on this."""
    score: float = 0.0

    @property
    def place(self) -> str:
        """What follows a document's name in a citation."""
        return f" {self.row}번째 항목" if self.row else f" {self.page}쪽" if self.page else ""

    def source(self) -> Json:
        """The entry for `answer["sources"]`. Articles and guides go by reference."""
        hidden = {"cites", "score"} | ({"text"} if self.kind in ("statute", "guide") else set())
        source = self.model_dump(exclude=hidden, exclude_none=True)
        if self.kind == "document":
            source.setdefault("page", None)
        return source


class Calculation(BaseModel):
    """A computed result with its working. Values are plain JSON; money is integer won."""

    name: str
    title: str
    inputs: Json
    results: Json
    working: list[str] = Field(default_factory=list)
    """Korean lines for the card: the inputs as understood, then each step."""
    basis: list[str]
    as_of: str
    warnings: list[str] = Field(default_factory=list)


class Table(BaseModel):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = False


class Download(BaseModel):
    """A file that a front door renders on request."""

    name: str
    format: Literal["ics", "docx"]
    text: str


class Action(BaseModel):
    """A next step, with the ISO date by which to take it if it has one."""

    date: str | None = None
    text: str


class Choice(BaseModel):
    label: str
    message: str
    """Sending it takes the choice."""


class Carry(BaseModel):
    """What the thread keeps for its next turn."""

    case: Json = Field(default_factory=dict)
    """A tool's own notes on the thread; a None removes one."""
    read: Json = Field(default_factory=dict)
    """Facts that a paper shows, for the case."""
    another_home: bool = False
    """The paper is of a different place from the one that the case knew."""
    pending: Json | None = None
    """A `core.case.Open`: what a later message may complete or correct."""
    last_query: Json | None = None
    """Replaces the last query when given."""


class ToolResult(BaseModel):
    """The one result type of every tool. An expected failure is a result too."""

    ok: bool = True
    summary: str
    """One short Korean line for the step list; the cause and the fix when `ok` is false."""
    evidence: list[Evidence] = Field(default_factory=list)
    missing: str | None = None
    """A Korean question for the one fact without which there is no result."""
    notices: list[str] = Field(default_factory=list)
    """Korean sentences that code adds to the answer, such as an outage."""
    calculations: list[Calculation] = Field(default_factory=list)
    sql: str | None = None
    table: Table | None = None
    chart: Json | None = None
    report: Json | None = None
    downloads: list[Download] = Field(default_factory=list)
    actions: list[Action] = Field(default_factory=list)
    understood: list[str] = Field(default_factory=list)
    """The keys of the case's facts that the result rests on."""
    aside: list[Json] = Field(default_factory=list)
    """Headlines (title, url, publisher, date) shown apart: never stored, never sent to a model."""
    data: Json = Field(default_factory=dict)
    """Structured detail for the embedded reasoner and for MCP clients, as plain JSON."""
    carry: Carry = Field(default_factory=Carry)

    @classmethod
    def failure(cls, message: str) -> Self:
        return cls(ok=False, summary=message)
