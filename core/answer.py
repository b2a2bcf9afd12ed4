"""The answer object of the public contract."""

from pydantic import BaseModel, Field

from core.evidence import Action, Calculation, Choice, Download, Json, Table
from core.reasoning import Author, Status


class Understood(BaseModel):
    key: str
    label: str
    value: str


class Answer(BaseModel):
    text: str
    status: Status
    reasoner: Author
    sources: list[Json] = Field(default_factory=list)
    steps: list[Json] = Field(default_factory=list)
    calculations: list[Calculation] = Field(default_factory=list)
    sql: str | None = None
    table: Table | None = None
    chart: Json | None = None
    report: Json | None = None
    downloads: list[Download] = Field(default_factory=list)
    choices: list[Choice] = Field(default_factory=list)
    understood: list[Understood] = Field(default_factory=list)
    """The facts of the case that it used."""
    actions: list[Action] = Field(default_factory=list)
    replies: list[str] = Field(default_factory=list)
    """What a person at the desk wrote since the user's previous message, for callers that show no thread."""
    checks: list[str] = Field(default_factory=list)
    """Korean lines that say what code held against the evidence."""
